package io.authcsher.pool.internal.server;

import io.authcsher.he.Bfv;
import io.authcsher.pool.internal.record.Padding;
import io.authcsher.pool.internal.record.Upload;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Implements scenario 0, which adds up all records. One foreign record spoils the sum's padding.
 * That sum is also the result of a query for sums. Distances follow it, one for each record.
 */
record Detection(Results results, Padding padding, boolean sums) implements Fold {
  private static final UUID NO_RECORD = new UUID(0, 0);

  @Override
  public List<byte[]> of(Upload record) {
    byte[] whole = record.ciphertext().toBytes();
    return sums ? List.of(whole) : List.of(whole, results.entry(record.id(), results.of(record)));
  }

  @Override
  public List<byte[]> add(List<byte[]> first, List<byte[]> second) {
    first.set(0, Bfv.fromBytes(first.get(0)).add(Bfv.fromBytes(second.get(0))).toBytes());
    first.addAll(second.subList(1, second.size()));
    return first;
  }

  @Override
  public List<byte[]> finish(List<byte[]> total) {
    Bfv sum = total.isEmpty() ? Bfv.plain(new int[0], 1) : Bfv.fromBytes(total.get(0));
    return Stream.concat(
            Stream.of(padding.of(results.unlinked(sum)).toBytes()),
            sums ? Stream.of(results.entry(NO_RECORD, sum)) : total.stream().skip(1))
        .toList();
  }
}
