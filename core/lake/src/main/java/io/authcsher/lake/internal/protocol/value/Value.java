package io.authcsher.lake.internal.protocol.value;

import org.jspecify.annotations.Nullable;

/** An encrypted value as it travels through a job. */
public sealed interface Value permits BlockValue, Total, Twins {
  /** Returns null only for an aggregate of no rows, which holds no ciphertext. */
  @Nullable Lineage lineage();
}
