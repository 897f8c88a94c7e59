package io.authcsher.lake.internal.protocol.value;

import org.jspecify.annotations.Nullable;

/**
 * An aggregate. Its vectors are read as the sum of all slots.
 *
 * @param knownCount the records that the table's metadata shows not to be NULL
 * @param encryptedCount the other records that are not NULL
 * @param squares only for a variance
 */
public record Total(
    @Nullable Lineage lineage,
    Kind kind,
    long knownCount,
    @Nullable EncryptedVector sum,
    @Nullable EncryptedVector encryptedCount,
    @Nullable EncryptedVector squares)
    implements Value {
  public enum Kind {
    /**
     * This is part of an aggregate. It still shows each slot's share of the sum, so it is never
     * opened.
     */
    PARTIAL,
    SUM,
    COUNT,
    AVERAGE,
    VARIANCE
  }

  public static final Total EMPTY = new Total(null, Kind.PARTIAL, 0, null, null, null);
}
