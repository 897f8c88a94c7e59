package io.authcsher.pool.internal.server;

import io.authcsher.he.GateKey;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.pool.PoolLayout;
import io.authcsher.pool.Scenario;
import io.authcsher.pool.internal.gates.Adder;
import io.authcsher.pool.internal.gates.AnyMatch;
import io.authcsher.pool.internal.gates.Circuit;
import io.authcsher.pool.internal.gates.Gates;
import io.authcsher.pool.internal.gates.Nearest;
import io.authcsher.pool.internal.gates.ZeroTest;
import io.authcsher.pool.internal.message.Question;
import io.authcsher.pool.internal.message.Request;
import io.authcsher.pool.internal.message.Response;
import io.authcsher.pool.internal.record.Messages;
import io.authcsher.pool.internal.record.NumberCode;
import io.authcsher.pool.internal.record.Padding;
import io.authcsher.pool.internal.record.StoredPool;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers one request at the server. It is thread-safe. */
public final class Search implements AutoCloseable {
  /** Each record adds 16 kB to a response that lists records. */
  private static final int MAX_LISTED = 10_000;

  private final StoredPool pool;
  private final Response.Header header;
  private final byte[] note;
  private final @Nullable Gates gates;
  private final Fold fold;

  /** Prepares the search of a pool in which that many records were listed. */
  public Search(StoredPool pool, Request request, int records) {
    Question question = request.question();
    requireAnswerable(question, pool, records);
    this.pool = pool;
    this.header = new Response.Header(question.id(), records);
    this.note = request.note();
    Results results = Messages.parse(Format.POOL_REQUEST, () -> new Results(request));
    Padding padding = question.padding(records);
    this.gates =
        question.scenario() == Scenario.COMPACT
            ? Messages.parse(Format.POOL_REQUEST, () -> new Gates(new GateKey(request.gateKey())))
            : null;
    if (gates != null) {
      this.fold = new Compaction(results, circuitFor(question, gates, records));
    } else if (question.scenario() == Scenario.DETECT) {
      this.fold = new Detection(results, padding, question.kind() == Question.Kind.SUM);
    } else {
      this.fold = new Listing(results, padding);
    }
  }

  /** Returns the partial result of those records, which is empty for none. */
  public List<byte[]> over(Stream<UUID> records) {
    return records
        .map(pool::read)
        .flatMap(Optional::stream)
        .<List<byte[]>>map(record -> new ArrayList<>(fold.of(record)))
        .reduce(this::add)
        .orElseGet(ArrayList::new);
  }

  /** Combines two partial results. It may change the first. */
  public List<byte[]> add(List<byte[]> first, List<byte[]> second) {
    if (first.isEmpty() || second.isEmpty()) {
      return first.isEmpty() ? second : first;
    }
    return fold.add(first, second);
  }

  public Response respond(List<byte[]> total) {
    return new Response(header, note, fold.finish(total));
  }

  @Override
  public void close() {
    if (gates != null) {
      gates.close();
    }
  }

  private static Circuit circuitFor(Question question, Gates gates, int records) {
    ZeroTest test = new ZeroTest(gates, question.padding(records));
    PoolLayout layout = question.layout();
    return switch (question.kind()) {
      case MATCH -> new AnyMatch(gates, test, layout.templateBits());
      case DISTANCE -> new Nearest(gates, test, layout.templateBits());
      case SUM -> new Adder(gates, test, NumberCode.of(layout), Padding.bitLength(records));
    };
  }

  private static void requireAnswerable(Question question, StoredPool pool, int records) {
    if (!question.pool().equals(pool.id()) || !question.layout().equals(pool.layout())) {
      throw new InvalidInputException(
          "This request was made for another pool. Search that one, or ask again for this one.");
    }
    boolean oneResult =
        question.scenario() == Scenario.COMPACT
            || (question.scenario() == Scenario.DETECT && question.kind() == Question.Kind.SUM);
    if (!oneResult && records > MAX_LISTED) {
      throw new InvalidInputException(
          "A response lists at most %s records, and this pool has %s. Ask in the compact scenario, or split the pool."
              .formatted(MAX_LISTED, records));
    }
  }
}
