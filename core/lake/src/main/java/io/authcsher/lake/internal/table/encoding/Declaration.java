package io.authcsher.lake.internal.table.encoding;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.Field;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.text.Text;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The user's options for a protected column in one write. Whatever is null was not given.
 *
 * @param zone the time zone of bounds that name none
 */
public record Declaration(
    Field field,
    @Nullable String bounds,
    @Nullable Integer scale,
    @Nullable Boolean nullable,
    @Nullable Bins bins,
    ZoneId zone) {
  private static final NumberRange ZERO = new NumberRange(BigDecimal.ZERO, BigDecimal.ZERO);

  /**
   * The table's own description of a column that it has already.
   *
   * @param usual the encoding in its schema
   * @param latest the encoding of its newest file, if it has any
   */
  public record Earlier(Policy policy, Encoding usual, @Nullable Encoding latest) {}

  public static Declaration none(Field field) {
    return new Declaration(field, null, null, null, null, ZoneOffset.UTC);
  }

  /** Returns the same for a column whose type may be wider than the data's. */
  public Declaration about(Field column) {
    return new Declaration(column, bounds, scale, nullable, bins, zone);
  }

  public boolean isEmpty() {
    return bins == null && bounds == null && scale == null && nullable == null;
  }

  /** Returns the table's policy with what is declared here in its place. */
  public Policy over(Policy table) {
    if (!field.type().isNumeric() && (bounds != null || scale != null)) {
      throw invalid("Column %s is text, so it takes no bounds or scale. Remove that option.");
    }
    if (scale != null && (!field.type().isFloatingPoint() || scale < -Encoding.MAX_SCALE)) {
      throw invalid(
          "scale.%s applies only to floats and doubles, and is at least -400. Remove it, or cast"
              + " the column.");
    }
    return new Policy(
        bounds == null
            ? table.bounds()
            : switch (bounds.strip().toLowerCase(Locale.ROOT)) {
              case "inferred" -> Policy.Bounds.INFERRED;
              case "tight" -> Policy.Bounds.TIGHT;
              default -> Policy.Bounds.DECLARED;
            },
        scale != null || table.rounds(),
        nullable == null ? table.refusesNulls() : !nullable);
  }

  /** Returns true if the bounds depend on the values. */
  public boolean infersBounds(Policy table) {
    return field.type().isNumeric()
        && !field.type().equals(ValueType.BOOLEAN)
        && over(table).bounds() != Policy.Bounds.DECLARED;
  }

  /**
   * Settles the encoding that a write starts with.
   *
   * @param mayBeNull what the data's schema says, since the values themselves must not show
   * @param all the column's bins, of which this write may have declared only some
   */
  public Fit fit(@Nullable Earlier table, Profile data, boolean mayBeNull, @Nullable Bins all) {
    Policy policy = over(table == null ? Policy.INFERRED : table.policy());
    int places =
        scale != null
            ? scale
            : policy.rounds() ? requireNonNull(table).usual().scale() : data.places();
    NumberRange range;
    if (policy.bounds() == Policy.Bounds.DECLARED) {
      range = bounds != null ? parse(bounds) : requireNonNull(table).usual().range();
    } else {
      range = infer(policy, table == null ? null : table.latest(), data, places);
    }
    return Fit.of(
        field,
        policy,
        range,
        places,
        nullable != null ? nullable : mayBeNull && !policy.refusesNulls(),
        Fit.Counts.of(all));
  }

  /** Bounds start from those of the newest file, so a small write shows nothing of its values. */
  private NumberRange infer(Policy policy, @Nullable Encoding latest, Profile data, int places) {
    NumberRange own = data.range();
    NumberRange before = latest == null ? null : latest.range();
    boolean tight = policy.bounds() == Policy.Bounds.TIGHT && (own != null || before != null);
    UnaryOperator<NumberRange> shaped = range -> tight ? range : range.inWholeBytes(field.type());
    if (before != null && (bounds == null || !tight || own == null)) {
      NumberRange both = shaped.apply(own == null ? before : before.span(own));
      if (!field.type().isFloatingPoint() || Fit.canHold(both, places)) {
        return both;
      }
    }
    return shaped.apply(own == null ? ZERO : own);
  }

  private NumberRange parse(String text) {
    String[] ends = text.split("\\.\\.", -1);
    try {
      if (ends.length == 2) {
        NumberRange range =
            new NumberRange(parseEnd(ends[0].strip(), false), parseEnd(ends[1].strip(), true));
        if (range.min().compareTo(range.max()) <= 0) {
          return range;
        }
      }
    } catch (NumberFormatException | DateTimeException | ArithmeticException e) {
      // The message below covers every way to be malformed.
    }
    throw invalid(
        "bounds.%s must be tight, inferred, or LOW..HIGH with LOW at most HIGH, such as 0..500 or"
            + " 2020-01-01..2030-01-01.");
  }

  /** A day that ends a range of times is included up to its last microsecond. */
  private BigDecimal parseEnd(String text, boolean upper) {
    ValueType type = field.type();
    if (!Temporal.class.isAssignableFrom(type.kind().valueClass()) || text.indexOf('-', 1) < 0) {
      return Values.parseDecimal(text);
    }
    if (upper && type.kind() != ValueType.Kind.DATE && !text.contains(":")) {
      String nextDay = LocalDate.parse(text).plusDays(1).toString();
      return Values.toDecimal(Values.fromUser(type, nextDay, zone)).subtract(BigDecimal.ONE);
    }
    return Values.toDecimal(Values.fromUser(type, text, zone));
  }

  private InvalidInputException invalid(String message) {
    return new InvalidInputException(message.formatted(Text.printable(field.name(), 200)));
  }
}
