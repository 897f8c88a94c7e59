package io.authcsher.lake.internal.table.schema;

import static io.authcsher.lake.internal.common.codec.Codecs.INT;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.scheme.shares.Stripe;

/** The shape of a full stripe. A depth of 1 means unbatched. */
public record Geometry(int depth, int lanes) {
  public static final Geometry DEFAULT = new Geometry(Stripe.MAX_DEPTH, 8192);

  public static final Codec<Geometry> CODEC =
      Codec.object(
          (geometry, out) ->
              out.put("depth", INT, geometry.depth).put("lanes", INT, geometry.lanes),
          in -> new Geometry(in.get("depth", INT), in.get("lanes", INT)));

  public Geometry {
    if (depth < 1 || depth > Stripe.MAX_DEPTH || lanes < 1 || lanes > Stripe.MAX_LANES) {
      throw new InvalidInputException(
          "stripe.depth must be from 1 to 128, and stripe.lanes from 1 to 32768.");
    }
  }

  public boolean isBatched() {
    return depth > 1;
  }

  public int stripeRecords() {
    return depth * lanes;
  }

  public int stripeCount(int records) {
    return ceilDivide(records, stripeRecords());
  }

  /** A short stripe is made shallower, which is faster to read, and then narrower. */
  public Stripe stripe(int index, int fileRecords) {
    int first = index * stripeRecords();
    int records = Math.min(stripeRecords(), fileRecords - first);
    int shallowest = Math.min(depth, 2);
    int width = Math.min(lanes, ceilDivide(records, shallowest));
    return new Stripe(
        index, first, records, Math.max(shallowest, ceilDivide(records, width)), width);
  }

  private static int ceilDivide(int dividend, int divisor) {
    return -Math.floorDiv(-dividend, divisor);
  }
}
