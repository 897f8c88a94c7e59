package io.authcsher.lake.internal.table.encoding;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.InvalidInputException;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * Holds what is known of a column's values.
 *
 * @param range absent if the column has no number
 * @param places the decimal places that its floats need in order to read back equal
 */
public record Profile(@Nullable NumberRange range, int places, boolean hasNulls) {
  // This is fewer decimal places than even the largest double needs.
  private static final int NO_PLACES = -400;

  public static final Profile EMPTY = new Profile(null, NO_PLACES, false);

  public Profile and(Profile other) {
    return new Profile(
        range == null ? other.range : other.range == null ? range : range.span(other.range),
        Math.max(places, other.places),
        hasNulls || other.hasNulls);
  }

  /** Collects the profile of many values without arithmetic on decimals for each. */
  public static final class Builder {
    private final String column;
    private @Nullable Object min;
    private @Nullable Object max;
    private FloatGrid grid = new FloatGrid(NO_PLACES);
    private boolean hasNulls;

    public Builder(String column) {
      this.column = column;
    }

    public Builder add(@Nullable Object value) {
      hasNulls |= value == null;
      if (value == null || value instanceof String) {
        return this;
      }
      if (value instanceof Double || value instanceof Float) {
        double number = requireFinite(column, ((Number) value).doubleValue());
        if (!grid.surelyHolds(number)) {
          grid = new FloatGrid(Math.max(grid.places(), numberOf(value).scale()));
        }
      }
      min = min == null || ValueRange.compare(value, min) < 0 ? value : min;
      max = max == null || ValueRange.compare(value, max) > 0 ? value : max;
      return this;
    }

    public Profile build() {
      return new Profile(
          min == null || max == null ? null : new NumberRange(numberOf(min), numberOf(max)),
          grid.places(),
          hasNulls);
    }

    /** A float counts as the double that it equals, so that its column can be widened. */
    private static BigDecimal numberOf(Object value) {
      return value instanceof Double || value instanceof Float
          ? BigDecimal.valueOf(((Number) value).doubleValue()).stripTrailingZeros()
          : Values.toDecimal(value);
    }
  }

  static double requireFinite(String column, double value) {
    if (!Double.isFinite(value)) {
      throw new InvalidInputException(
          "Column %s holds NaN or infinity, which cannot be protected. Replace such values with NULL, or filter them out."
              .formatted(quote(column)));
    }
    return value;
  }
}
