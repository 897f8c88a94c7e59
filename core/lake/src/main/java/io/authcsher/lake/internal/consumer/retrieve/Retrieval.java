package io.authcsher.lake.internal.consumer.retrieve;

import io.authcsher.he.Context;
import io.authcsher.lake.internal.protocol.wire.Keeper;
import io.authcsher.lake.internal.protocol.wire.Request;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One request's reply as it arrives. Every pair is folded into its seal before anyone sees it. */
final class Retrieval implements AutoCloseable {
  private final List<Check> checks;
  private final Request request;
  private final PairStream stream;
  private final ScanMeter meter;
  private final Map<Integer, Pairs.Pair> kept = new HashMap<>();
  private int folded;
  private int keptRow = -1;

  /** Takes a check for each pair of a row that holds records, in their order. */
  Retrieval(Request request, List<Check> checks, Keeper keeper, Context context, ScanMeter meter) {
    this.checks = checks;
    this.request = request;
    this.meter = meter;
    this.stream = new PairStream(keeper, request, 2 * context.wireBytes(request.target().limbs()));
  }

  Pairs.Pair receive(int row, int position, boolean again) {
    if (row != keptRow) {
      kept.clear();
      keptRow = row;
    }
    Pairs.Pair pair = kept.get(position);
    if (pair == null) {
      foldUpTo(row * checks.size() + position);
      byte[] bytes = foldNext();
      Check check = checks.get(position);
      pair = new Pairs.Pair(again ? bytes.clone() : bytes, check.masks(row), check.seal());
      if (again) {
        kept.put(position, pair);
      }
    }
    return pair;
  }

  /** Folds all that is left, without which the pass must not be sealed. */
  void finish() {
    foldUpTo(request.pairs());
    stream.requireEnd();
  }

  @Override
  public void close() {
    stream.close();
  }

  private void foldUpTo(int pair) {
    if (folded > pair) {
      throw new IllegalStateException("a pair was asked for out of order");
    }
    while (folded < pair) {
      foldNext();
    }
  }

  private byte[] foldNext() {
    long start = System.nanoTime();
    byte[] pair = stream.next();
    Request.Position position = request.positionOf(folded);
    int row = position.row();
    Check check = checks.get(position.channel());
    meter.count(check.records(row), pair.length, System.nanoTime() - start);
    check.add(row, pair);
    folded++;
    return pair;
  }
}
