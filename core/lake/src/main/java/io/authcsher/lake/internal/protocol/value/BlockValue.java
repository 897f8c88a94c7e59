package io.authcsher.lake.internal.protocol.value;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * One number for each record of a block. A NULL, and a slot without a record, hold zero.
 *
 * @param records names the record in each slot
 * @param live the slots whose records are in the block
 * @param presence 1 for each record that is not NULL; absent if none can be
 */
public record BlockValue(
    Lineage lineage,
    String records,
    BitSet live,
    EncryptedVector values,
    @Nullable EncryptedVector presence)
    implements Value {}
