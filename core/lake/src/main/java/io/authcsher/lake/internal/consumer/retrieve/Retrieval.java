package io.authcsher.lake.internal.consumer.retrieve;

import io.authcsher.he.Engine;
import io.authcsher.he.PublicKey;
import io.authcsher.lake.internal.common.store.Clock;
import io.authcsher.lake.internal.protocol.wire.Keeper;
import io.authcsher.lake.internal.protocol.wire.Request;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One request's reply as it arrives. Every pair is folded into its seal before anyone sees it. */
final class Retrieval implements AutoCloseable {
  // A couple of bits can span two pairs.
  private static final int RECENT_PAIRS = 2;

  private final List<Check> checks;
  private final Request request;
  private final PublicKey key;
  private final Engine engine;
  private final PairStream stream;
  private final ScanMeter meter;
  private final Map<Integer, Pairs.Pair> kept = new HashMap<>();
  private final Deque<WirePair> recent = new ArrayDeque<>();
  private int folded;
  private int keptRow = -1;

  /** Takes a check for each pair of a row that holds records, in their order. */
  Retrieval(
      Request request,
      List<Check> checks,
      Keeper keeper,
      PublicKey key,
      Engine engine,
      ScanMeter meter,
      Clock clock) {
    this.checks = checks;
    this.request = request;
    this.meter = meter;
    this.key = key;
    this.engine = engine;
    this.stream = new PairStream(keeper, request, key.context(), clock);
  }

  Pairs.Pair receive(int row, int position, boolean again) {
    if (row != keptRow) {
      closeKept();
      keptRow = row;
    }
    Pairs.Pair pair = kept.get(position);
    if (pair == null) {
      foldUpTo(row * checks.size() + position);
      WirePair wire = foldNext();
      Check check = checks.get(position);
      pair = new Pairs.Pair(wire, check.masks(row), check.seal());
      if (again) {
        recent.removeLast().keep();
        kept.put(position, pair);
      }
    }
    return pair;
  }

  /** Folds all that is left. The seal must not be written without that. */
  void finish() {
    foldUpTo(request.pairs());
    stream.requireEnd();
  }

  @Override
  public void close() {
    stream.close();
    closeKept();
    recent.forEach(WirePair::close);
  }

  private void closeKept() {
    kept.values().forEach(pair -> pair.wire().close());
    kept.clear();
  }

  private void foldUpTo(int pair) {
    if (folded > pair) {
      throw new IllegalStateException("a pair was asked for out of order");
    }
    while (folded < pair) {
      foldNext();
    }
  }

  private WirePair foldNext() {
    if (recent.size() == RECENT_PAIRS) {
      recent.remove().close();
    }
    long start = System.nanoTime();
    WirePair pair = new WirePair(stream.next(), key, request.targetOf(folded), engine);
    recent.add(pair);
    Request.Position position = request.positionOf(folded);
    int row = position.row();
    Check check = checks.get(position.channel());
    meter.count(
        check.records(row), request.pairBytes(folded, key.context()), System.nanoTime() - start);
    check.add(row, pair);
    folded++;
    return pair;
  }
}
