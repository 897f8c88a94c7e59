package io.authcsher.pool.internal.message;

import static io.authcsher.lake.internal.common.codec.Codecs.BOOLEAN;
import static io.authcsher.lake.internal.common.codec.Codecs.ID;
import static io.authcsher.lake.internal.common.codec.Codecs.INT;
import static io.authcsher.lake.internal.common.codec.Codecs.spelled;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.pool.PoolLayout;
import io.authcsher.pool.Scenario;
import io.authcsher.pool.internal.record.NumberCode;
import io.authcsher.pool.internal.record.Padding;
import io.authcsher.pool.internal.record.PoolCodecs;
import io.authcsher.pool.internal.record.TemplateCode;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Holds what the server may know of a request.
 *
 * @param keyPerPool false for a pool of 0.1.0
 */
public record Question(
    UUID id,
    UUID pool,
    boolean keyPerPool,
    PoolLayout layout,
    Kind kind,
    Scenario scenario,
    int boundBits) {
  private static final int MAX_BOUND_BITS = 64;

  public static final Codec<Question> CODEC =
      Codec.object(
          (question, out) ->
              out.put("id", ID, question.id)
                  .put("pool", ID, question.pool)
                  .optional("keyPerPool", BOOLEAN, question.keyPerPool ? true : null)
                  .put("layout", PoolCodecs.LAYOUT, question.layout)
                  .put("kind", Kind.CODEC, question.kind)
                  .put("scenario", PoolCodecs.SCENARIO, question.scenario)
                  .put("boundBits", INT, question.boundBits),
          in ->
              new Question(
                  in.get("id", ID),
                  in.get("pool", ID),
                  in.getOrDefault("keyPerPool", BOOLEAN, false),
                  in.get("layout", PoolCodecs.LAYOUT),
                  in.get("kind", Kind.CODEC),
                  in.get("scenario", PoolCodecs.SCENARIO),
                  in.get("boundBits", INT)));

  public enum Kind {
    DISTANCE,
    MATCH,
    SUM;

    private static final Codec<Kind> CODEC =
        spelled(
            Kind.class,
            kind ->
                switch (kind) {
                  case DISTANCE -> "DISTANCE";
                  case MATCH -> "MATCH";
                  case SUM -> "SUM";
                });
  }

  public Question {
    Stream.of(id, pool, layout, kind, scenario).forEach(Objects::requireNonNull);
    requireBound(boundBits);
    Object unusedCode = kind == Kind.SUM ? NumberCode.of(layout) : TemplateCode.of(layout);
    if (kind != Kind.SUM && scenario == Scenario.KEY_PER_RECORD && !layout.recordKeys()) {
      throw new InvalidInputException(
          "This pool's records carry no keys. Choose another scenario, or create a pool with record"
              + " keys.");
    }
  }

  public static void requireBound(int bits) {
    if (bits < 1 || bits > MAX_BOUND_BITS) {
      throw new InvalidInputException(
          "The bound on false acceptance is out of range. Give 1 to %s bits."
              .formatted(MAX_BOUND_BITS));
    }
  }

  /** Detection checks once, and the other scenarios check each record. */
  public Padding padding(int records) {
    return Padding.forChecks(boundBits, scenario == Scenario.DETECT ? 1 : records);
  }

  /** Returns how many coefficients a record's result has. */
  public int resultSize() {
    return kind == Kind.SUM ? NumberCode.of(layout).size(0) : 1;
  }
}
