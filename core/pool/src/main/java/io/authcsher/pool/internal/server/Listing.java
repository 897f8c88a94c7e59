package io.authcsher.pool.internal.server;

import io.authcsher.pool.internal.record.Padding;
import io.authcsher.pool.internal.record.Upload;
import java.util.List;
import org.bouncycastle.util.Arrays;

/**
 * Implements scenarios 1 and 2, which list every record's padding and result for the requester to
 * sift.
 */
record Listing(Results results, Padding padding) implements Fold {
  @Override
  public List<byte[]> of(Upload record) {
    return List.of(
        Arrays.concatenate(
            padding.of(results.unlinked(record.ciphertext())).toBytes(),
            results.entry(record.id(), results.of(record))));
  }

  @Override
  public List<byte[]> add(List<byte[]> first, List<byte[]> second) {
    first.addAll(second);
    return first;
  }

  @Override
  public List<byte[]> finish(List<byte[]> total) {
    return total;
  }
}
