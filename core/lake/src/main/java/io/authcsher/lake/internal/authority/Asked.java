package io.authcsher.lake.internal.authority;

import static io.authcsher.lake.internal.common.codec.Codecs.DECIMAL;
import static io.authcsher.lake.internal.common.codec.Codecs.ID;
import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;
import static io.authcsher.lake.internal.common.codec.Codecs.list;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.Rule;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.codec.PublicCodecs;
import io.authcsher.lake.internal.common.crypto.Sha256;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A query, as a consumer tells the key authority of it.
 *
 * @param charge the id under which it is charged, and charged only once
 * @param query its text, of which a long one keeps its start and its hash
 * @param released a sentence on what its answer discloses, or on why it gets none
 * @param epsilon what it spends of each budget that it uses
 */
public record Asked(
    UUID charge,
    UUID request,
    String application,
    String query,
    String released,
    @Nullable BigDecimal epsilon,
    List<Use> uses) {
  // The consumer's service takes no longer query, so an application cannot hide the end of one.
  private static final int MAX_QUERY = 70_000;
  private static final int MAX_SENTENCE = 1000;
  private static final int MAX_USES = 20_000;

  // This is room for the note that ends a shortened text, which is thus never shortened again.
  private static final int NOTE_LENGTH = 120;

  public static final Codec<Asked> CODEC =
      Codec.object(
          (asked, out) ->
              out.put("charge", ID, asked.charge)
                  .put("request", ID, asked.request)
                  .put("application", TEXT, asked.application)
                  .put("query", TEXT, asked.query)
                  .put("released", TEXT, asked.released)
                  .optional("epsilon", DECIMAL, asked.epsilon)
                  .put("uses", list(Use.CODEC), asked.uses),
          in ->
              new Asked(
                  in.get("charge", ID),
                  in.get("request", ID),
                  in.get("application", TEXT),
                  in.get("query", TEXT),
                  in.get("released", TEXT),
                  in.optional("epsilon", DECIMAL),
                  in.get("uses", list(Use.CODEC))));

  /**
   * One producer's records in one table.
   *
   * @param table as {@link Registry#nameOf} names it
   * @param rule the one that the consumer applied, or absent if it found no grant
   * @param columns the protected ones, by their stored names
   */
  public record Use(String table, String producer, @Nullable Rule rule, List<String> columns) {
    static final Codec<Use> CODEC =
        Codec.object(
            (use, out) ->
                out.put("table", TEXT, use.table)
                    .put("producer", TEXT, use.producer)
                    .optional("rule", PublicCodecs.RULE, use.rule)
                    .put("columns", list(TEXT), use.columns),
            in ->
                new Use(
                    in.get("table", TEXT),
                    in.get("producer", TEXT),
                    in.optional("rule", PublicCodecs.RULE),
                    in.get("columns", list(TEXT))));

    public Use {
      requireNonNull(table);
      Names.require(producer);
      columns = columns.stream().distinct().sorted().toList();
    }

    /** Returns the whole budget if the rule has one. */
    public @Nullable BigDecimal budget() {
      Rule.Privacy privacy = rule == null ? null : rule.privacy();
      return privacy == null ? null : privacy.epsilon();
    }
  }

  public Asked {
    requireNonNull(charge);
    requireNonNull(request);
    Names.require(application);
    query = shortened(query, MAX_QUERY);
    released = shortened(released, MAX_SENTENCE);
    epsilon = epsilon == null ? null : Rule.Privacy.requireEpsilon(epsilon);
    uses = uses.stream().distinct().toList();
    if (uses.size() > MAX_USES) {
      throw new InvalidInputException(
          "A query reads at most 20,000 producers' parts of tables. Ask of fewer tables.");
    }
  }

  /** Returns a hash of what must be the same for a repeated charge to be free. */
  public String fingerprint() {
    List<String> terms = new ArrayList<>(List.of(query, String.valueOf(epsilon)));
    // The budget's size is left out, so that a query which is repeated after a raise is not charged
    // again.
    uses.stream()
        .map(
            use ->
                list(TEXT)
                    .toText(List.of(use.table, use.producer, String.valueOf(use.budget() != null))))
        .sorted()
        .forEach(terms::add);
    return Sha256.hex(list(TEXT).toBytes(terms));
  }

  public Asked only(Predicate<Use> kept) {
    return new Asked(
        charge,
        request,
        application,
        query,
        released,
        epsilon,
        uses.stream().filter(kept).toList());
  }

  /** Returns the query with the reason for its refusal in place of what it would have released. */
  public Asked refusedBecause(String why) {
    return new Asked(charge, request, application, query, why, epsilon, uses);
  }

  /** The text stays out of access logs, since its literals may name a person. */
  @Override
  public String toString() {
    return "request %s of application %s".formatted(request, application);
  }

  private static String shortened(String text, int most) {
    if (text.length() <= most) {
      return text;
    }
    int end = most - NOTE_LENGTH;
    return "%s... [%s characters, SHA-256 %s]"
        .formatted(
            text.substring(0, Character.isHighSurrogate(text.charAt(end - 1)) ? end - 1 : end),
            text.length(),
            Sha256.hex(text.getBytes(UTF_8)));
  }
}
