package io.authcsher.pool.internal.server;

import io.authcsher.he.Sample;
import io.authcsher.pool.internal.gates.Circuit;
import io.authcsher.pool.internal.record.Upload;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * Implements scenario 3, in which a circuit of gates drops foreign records and combines the rest
 * into one result.
 */
record Compaction(Results results, Circuit circuit) implements Fold {
  @Override
  public List<byte[]> of(Upload record) {
    return write(circuit.of(record.ciphertext(), results.of(record)));
  }

  @Override
  public List<byte[]> add(List<byte[]> first, List<byte[]> second) {
    return write(circuit.add(read(first), read(second)));
  }

  @Override
  public List<byte[]> finish(List<byte[]> total) {
    return write(circuit.finish(total.isEmpty() ? circuit.none() : read(total)));
  }

  private static List<byte[]> write(List<Sample> bits) {
    return bits.stream().map(Sample::toBytes).toList();
  }

  private static List<Sample> read(List<byte[]> bits) {
    return bits.stream().map(ByteBuffer::wrap).map(Sample::read).toList();
  }
}
