package io.authcsher.lake.internal.protocol.value;

/**
 * Says what is publicly known of a vector's numbers: of each record in a block, and of the sum of
 * all slots in a total.
 */
public sealed interface Shape permits Bounds, ExactBounds {
  /** Returns the shape of the total of that many records, which lie in that many rows. */
  Shape summed(long records, long rows);
}
