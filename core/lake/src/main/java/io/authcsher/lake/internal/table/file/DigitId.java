package io.authcsher.lake.internal.table.file;

import static io.authcsher.lake.internal.common.codec.Codecs.INT;

import io.authcsher.lake.internal.common.codec.Codec;
import java.util.function.IntUnaryOperator;

/** A digit of a column, whose id is its position in the schema. */
public record DigitId(int column, int digit) {
  public static final Codec<DigitId> CODEC =
      Codec.object(
          (id, out) -> out.put("column", INT, id.column).put("digit", INT, id.digit),
          in -> new DigitId(in.get("column", INT), in.get("digit", INT)));

  public DigitId renumbered(IntUnaryOperator columns) {
    return new DigitId(columns.applyAsInt(column), digit);
  }
}
