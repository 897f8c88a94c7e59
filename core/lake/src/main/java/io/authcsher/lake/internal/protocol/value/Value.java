package io.authcsher.lake.internal.protocol.value;

import io.authcsher.lake.internal.common.codec.Format;
import org.jspecify.annotations.Nullable;

/** An encrypted value as it travels through a job. */
public sealed interface Value permits BlockValue, Total, Twins {
  /** Returns null only for an aggregate of no rows, which holds no ciphertext. */
  @Nullable Lineage lineage();

  static Value read(byte[] bytes) {
    return ValueCodec.read(bytes);
  }

  /**
   * Returns a hash of which records a block holds, and 0 for any other bytes. It is the same in
   * every attempt of a task.
   */
  static int hashOfRecords(byte[] bytes) {
    if (!Format.VALUE.starts(bytes)) {
      return 0;
    }
    Value value = read(bytes);
    return (value instanceof Twins twins ? twins.exact() : value) instanceof BlockValue block
        ? block.records().hashCode()
        : 0;
  }

  default byte[] toBytes() {
    return ValueCodec.write(this);
  }

  /** Returns no more of the value than opening it needs. */
  default Value toOpen() {
    return this instanceof Twins twins ? new Twins(twins.exact(), null) : this;
  }
}
