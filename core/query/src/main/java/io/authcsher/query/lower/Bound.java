package io.authcsher.query.lower;

import io.authcsher.query.plan.Type;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.Optional;

/**
 * The value that a protected column is compared with.
 *
 * @param constant the number of a {@link Kind#CONSTANT}, and zero for other kinds
 * @param source the position of a clear input, or the id of a protected column
 * @param orEqual true if a value that equals the bound counts as below it
 */
public record Bound(
    Kind kind, BigDecimal constant, int source, boolean orEqual, Rounding rounding) {
  static final Comparator<Bound> ORDER =
      Comparator.comparing(Bound::kind)
          .thenComparingInt(Bound::source)
          .thenComparing(Bound::rounding)
          .thenComparing(bound -> bound.constant)
          .thenComparing(Bound::orEqual);

  public enum Kind {
    CONSTANT,
    INPUT,
    COLUMN
  }

  /**
   * Every column is stored as a decimal. This says which type the query rounds it to before
   * comparing.
   */
  public enum Rounding {
    NONE,
    TO_FLOAT,
    TO_DOUBLE;

    static Rounding of(Type type) {
      return switch (type.kind()) {
        case FLOAT -> TO_FLOAT;
        case DOUBLE -> TO_DOUBLE;
        default -> NONE;
      };
    }
  }

  public Bound {
    constant = constant.stripTrailingZeros();
  }

  /** For a column that is rounded, the number stands for the double that is nearest to it. */
  public static Bound constant(BigDecimal number, Rounding rounding) {
    return new Bound(Kind.CONSTANT, number, 0, false, rounding);
  }

  public static Bound input(int position, boolean orEqual, Rounding rounding) {
    return new Bound(Kind.INPUT, BigDecimal.ZERO, position, orEqual, rounding);
  }

  public static Bound column(int id, boolean orEqual) {
    return new Bound(Kind.COLUMN, BigDecimal.ZERO, id, orEqual, Rounding.NONE);
  }

  /** Returns the lower of two bounds, if that is the same one for every record. */
  Optional<Bound> lower(Bound other) {
    return kind == other.kind && source == other.source && rounding == other.rounding
        ? Optional.of(ORDER.compare(this, other) <= 0 ? this : other)
        : Optional.empty();
  }
}
