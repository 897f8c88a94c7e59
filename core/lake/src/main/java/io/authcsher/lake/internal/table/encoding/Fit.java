package io.authcsher.lake.internal.table.encoding;

import static io.authcsher.lake.internal.text.Text.quote;
import static java.util.Objects.requireNonNull;

import io.authcsher.lake.Field;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.ValueType;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** A protected column's encoding in one write, and how far it may grow to hold the values. */
public record Fit(Field field, Policy policy, Encoding encoding) {
  // Floats fill whole digits, so their scale shows little of how many places they need.
  static final int LEAST_FLOAT_BITS = 64;

  /** The number of a column's bins, and of the protected bits that stand for them. */
  record Counts(int bins, int indicators) {
    static Counts of(@Nullable Bins bins) {
      return bins == null ? new Counts(0, 0) : new Counts(bins.count(), bins.indicators());
    }
  }

  /**
   * Returns the fit of those bounds.
   *
   * @param places the scale of floats that are rounded, and otherwise the least that they need
   */
  static Fit of(
      Field field, Policy policy, NumberRange bounds, int places, boolean nullable, Counts counts) {
    ValueType type = field.type();
    int scale = type.isFloatingPoint() ? floatScale(field, policy, bounds, places) : type.scale();
    NumberRange range =
        type.isNumeric()
            ? bounds.within(type).outwardTo(scale)
            : new NumberRange(BigDecimal.ZERO, BigDecimal.valueOf(counts.bins() - 1L));
    return new Fit(
        field,
        policy,
        new Encoding(
            scale,
            range.min().setScale(scale).unscaledValue(),
            range.max().setScale(scale).unscaledValue(),
            nullable,
            counts.indicators()));
  }

  /** Returns the fit that holds what an encoding does, in a column's present type and bins. */
  public static Fit like(Field field, Policy policy, Encoding stored, @Nullable Bins bins) {
    return of(field, policy, stored.range(), stored.scale(), stored.nullable(), Counts.of(bins));
  }

  /** Returns the fit whose bounds are a whole number of bytes. */
  public Fit coarse() {
    return of(
        field,
        policy,
        encoding.range().inWholeBytes(field.type()),
        encoding.scale(),
        encoding.nullable(),
        counts());
  }

  /** Returns the fit that stores floats as they are, whatever the table does with new ones. */
  public Fit unrounded() {
    return new Fit(field, new Policy(policy.bounds(), false, policy.refusesNulls()), encoding);
  }

  public boolean canSpan(Encoding other) {
    return canHold(encoding.range().span(other.range()), Math.max(encoding.scale(), other.scale()));
  }

  /** Returns a fit that also holds all that the other encoding does. */
  public Fit spanning(Encoding other) {
    return of(
        field,
        policy,
        encoding.range().span(other.range()),
        policy.rounds() ? encoding.scale() : Math.max(encoding.scale(), other.scale()),
        encoding.nullable() || other.nullable(),
        counts());
  }

  /** Grows to hold a value that the encoding refused, or throws if the user has ruled that out. */
  public Fit holding(@Nullable Object value) {
    if (value == null) {
      if (policy.refusesNulls()) {
        throw new InvalidInputException(
            "Column %s holds a NULL, but was declared without them. Write with the option %s set to true."
                .formatted(quote(field.name()), quote("nullable." + field.name())));
      }
      return of(field, policy, encoding.range(), encoding.scale(), true, counts());
    }
    Profile one = new Profile.Builder(field.name()).add(value).build();
    NumberRange range = encoding.range();
    NumberRange needed = range.span(requireNonNull(one.range()));
    if (needed.equals(range)) {
      int finer = Math.max(encoding.scale() + 1, one.places());
      return of(field, policy, range, finer, encoding.nullable(), counts());
    }
    if (policy.bounds() == Policy.Bounds.DECLARED) {
      throw new InvalidInputException(
          "Column %s holds a value outside its bounds, which are declared as %s. Write with wider ones in the option %s, as LOW..HIGH."
              .formatted(
                  quote(field.name()),
                  range.toText(field.type()),
                  quote("bounds." + field.name())));
    }
    // Tight bounds grow by bytes here too, or rising values would each encode a file again.
    return of(
        field,
        policy,
        needed.inWholeBytes(field.type()),
        encoding.scale(),
        encoding.nullable(),
        counts());
  }

  static boolean canHold(NumberRange bounds, int places) {
    return places <= bounds.finestScale(Encoding.MAX_BITS);
  }

  /** Text is stored as the number of its bin, so its bounds count the bins. */
  private Counts counts() {
    return new Counts(
        field.type().isNumeric() ? encoding.indicators() : encoding.max().intValueExact() + 1,
        encoding.indicators());
  }

  private static int floatScale(Field field, Policy policy, NumberRange bounds, int places) {
    String name = quote(field.name());
    String option = quote("scale." + field.name());
    if (bounds.magnitude().compareTo(NumberRange.powerOfTwo(NumberRange.MAX_EXPONENT + 1)) > 0) {
      throw new InvalidInputException(
          "Column %s reaches beyond 2^959 in size, which no value of the option %s can store. Rescale the column."
              .formatted(name, option));
    }
    int most = Math.min(Encoding.MAX_SCALE, bounds.finestScale(Encoding.MAX_BITS));
    if (places > most) {
      throw new InvalidInputException(
          "Column %s needs more than %s bits to hold its largest and its finest values. To round them, set the option %s to the decimal places to keep, at most %s."
              .formatted(name, Encoding.MAX_BITS, option, most));
    }
    if (policy.rounds()) {
      return places;
    }
    int bits = LEAST_FLOAT_BITS;
    while (bounds.finestScale(bits) < places) {
      bits += Encoding.DIGIT_BITS;
    }
    return Math.min(most, bounds.finestScale(bits));
  }
}
