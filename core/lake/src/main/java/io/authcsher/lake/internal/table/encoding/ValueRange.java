package io.authcsher.lake.internal.table.encoding;

import static io.authcsher.lake.internal.common.codec.Codecs.BOOLEAN;
import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;

import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.common.codec.Codec;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The least and greatest value of a clear column in a file, as text. Both are absent if all are
 * NULL.
 */
public record ValueRange(@Nullable String min, @Nullable String max, boolean hasNulls) {
  private static final int MAX_TEXT = 128;

  public static final Codec<ValueRange> CODEC =
      Codec.object(
          (range, out) ->
              out.optional("min", TEXT, range.min)
                  .optional("max", TEXT, range.max)
                  .put("hasNulls", BOOLEAN, range.hasNulls),
          in ->
              new ValueRange(
                  in.optional("min", TEXT), in.optional("max", TEXT), in.get("hasNulls", BOOLEAN)));

  /** Floats and bytes have no order that Java and Spark agree on. */
  public static boolean isOrdered(ValueType type) {
    return !type.isFloatingPoint() && type.kind() != ValueType.Kind.BINARY;
  }

  @SuppressWarnings("unchecked") // Both values are of one ordered type.
  public static int compare(Object a, Object b) {
    return ((Comparable<Object>) a).compareTo(b);
  }

  /** Takes values of an ordered type. */
  public static final class Builder {
    private @Nullable Object min;
    private @Nullable Object max;
    private boolean hasNulls;
    private boolean unknown;

    public void add(@Nullable Object value) {
      if (value == null) {
        hasNulls = true;
        return;
      }
      // Java and Spark order surrogate pairs differently.
      unknown |=
          value instanceof String text
              && (text.length() > MAX_TEXT
                  || text.codePointCount(0, text.length()) < text.length());
      min = (min == null || compare(value, min) < 0) ? value : min;
      max = (max == null || compare(value, max) > 0) ? value : max;
    }

    public Optional<ValueRange> build() {
      return unknown
          ? Optional.empty()
          : Optional.of(new ValueRange(textOf(min), textOf(max), hasNulls));
    }

    private static @Nullable String textOf(@Nullable Object value) {
      return value == null ? null : Values.toText(value);
    }
  }
}
