package io.authcsher.lake.internal.protocol.value;

import static io.authcsher.lake.internal.common.codec.Codecs.BOOLEAN;
import static io.authcsher.lake.internal.common.codec.Codecs.DOUBLE;
import static io.authcsher.lake.internal.common.codec.Codecs.ID;
import static io.authcsher.lake.internal.common.codec.Codecs.INT;
import static io.authcsher.lake.internal.common.codec.Codecs.LONG;
import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;

import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.codec.Codecs;

/** The codecs of the fields in a value's header. */
final class ValueFields {
  static final Codec<Lineage> LINEAGE =
      Codec.object(
          (lineage, fields) ->
              fields
                  .put("application", TEXT, lineage.application())
                  .put("key", ID, lineage.key())
                  .put("exact", BOOLEAN, lineage.exact())
                  .put("seals", Codecs.set(ID), lineage.seals()),
          fields ->
              new Lineage(
                  fields.get("application", TEXT),
                  fields.get("key", ID),
                  fields.get("exact", BOOLEAN),
                  fields.get("seals", Codecs.set(ID))));

  static final Codec<Total.Kind> KIND =
      Codecs.spelled(
          Total.Kind.class,
          kind ->
              switch (kind) {
                case PARTIAL -> "PARTIAL";
                case SUM -> "SUM";
                case COUNT -> "COUNT";
                case AVERAGE -> "AVERAGE";
                case VARIANCE -> "VARIANCE";
              });

  private static final Codec<Truth> TRUTH =
      Codec.object(
          (truth, fields) ->
              fields
                  .put("miss", DOUBLE, truth.miss())
                  .optional("places", INT, truth.places())
                  .put("recorded", BOOLEAN, truth.recorded()),
          fields ->
              new Truth(
                  fields.get("miss", DOUBLE),
                  fields.optional("places", INT),
                  fields.get("recorded", BOOLEAN)));

  private static final Codec<Bounds> APPROXIMATE =
      Codec.object(
          (bounds, fields) ->
              fields
                  .put("unit", DOUBLE, bounds.unit())
                  .put("low", DOUBLE, bounds.low())
                  .put("high", DOUBLE, bounds.high())
                  .put("error", DOUBLE, bounds.error())
                  .put("noise", DOUBLE, bounds.noise())
                  .put("truth", TRUTH, bounds.truth()),
          fields ->
              new Bounds(
                  fields.get("unit", DOUBLE),
                  fields.get("low", DOUBLE),
                  fields.get("high", DOUBLE),
                  size(fields.get("error", DOUBLE)),
                  fields.get("noise", DOUBLE),
                  fields.getOrDefault("truth", TRUTH, Truth.UNRECORDED)));

  private static final Codec<ExactBounds> EXACT =
      Codec.object(
          (bounds, fields) ->
              fields
                  .put("scale", INT, bounds.scale())
                  .put("magnitude", DOUBLE, bounds.magnitude())
                  .put("noise", DOUBLE, bounds.noise())
                  .put("factors", Codecs.list(LONG), bounds.factors()),
          fields ->
              new ExactBounds(
                  fields.get("scale", INT),
                  fields.get("magnitude", DOUBLE),
                  fields.get("noise", DOUBLE),
                  fields.get("factors", Codecs.list(LONG))));

  static final Codec<Shape> SHAPE =
      Codec.object(
          (shape, fields) -> {
            if (shape instanceof ExactBounds exact) {
              fields.put("exact", EXACT, exact);
            } else {
              fields.put("approximate", APPROXIMATE, (Bounds) shape);
            }
          },
          fields -> {
            ExactBounds exact = fields.optional("exact", EXACT);
            return exact != null ? exact : fields.get("approximate", APPROXIMATE);
          });

  private ValueFields() {}

  /**
   * Refuses an error bound that is negative, which would pass for certainty, or so large that
   * rounding to it would overflow.
   */
  private static double size(double error) {
    if (error < 0 || Double.isInfinite(2 * error)) {
      throw new IllegalArgumentException("no such error");
    }
    return error;
  }
}
