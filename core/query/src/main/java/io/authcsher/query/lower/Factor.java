package io.authcsher.query.lower;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A number that every record has. Except for a comparison, it is zero where SQL would have NULL.
 *
 * @param source the position of a clear input, or the id of a protected column
 * @param bins the categories or buckets of a {@link Kind#BIN}, and empty for other kinds
 * @param bound present only for a {@link Kind#BELOW}
 */
public record Factor(Kind kind, int source, BitSet bins, @Nullable Bound bound) {
  static final Comparator<Factor> ORDER =
      Comparator.comparing(Factor::kind)
          .thenComparingInt(Factor::source)
          .thenComparing(factor -> factor.bins.toLongArray(), Arrays::compare)
          .thenComparing(Factor::bound, Comparator.nullsFirst(Bound.ORDER));

  public enum Kind {
    /** The factor is a clear number. */
    CLEAR,
    /** The factor is 1 where a clear condition holds. */
    FLAG,
    /** The factor is 1 where a protected column is in one of the bins. */
    BIN,
    /** The factor is 1 where a protected boolean is true. */
    TRUE,
    /** The factor is 1 where a protected column is not NULL. */
    PRESENT,
    /** The factor is a protected column's value. Dates count as days, and times as microseconds. */
    VALUE,
    /**
     * The factor is 1 where a protected column is below the bound. It means nothing where either is
     * NULL.
     */
    BELOW
  }

  public Factor(Kind kind, int source, BitSet bins) {
    this(kind, source, bins, null);
  }

  public static Factor of(Kind kind, int source) {
    return new Factor(kind, source, new BitSet());
  }

  public static Factor below(int column, Bound bound) {
    return new Factor(Kind.BELOW, column, new BitSet(), bound);
  }

  public boolean isProtected() {
    return kind != Kind.CLEAR && kind != Kind.FLAG;
  }

  public boolean isComparison() {
    return kind == Kind.BELOW;
  }

  /** Returns the ids of the protected columns that it reads. */
  public Stream<Integer> columns() {
    return Stream.concat(
        isProtected() ? Stream.of(source) : Stream.empty(), sourceOfBound(Bound.Kind.COLUMN));
  }

  /** Returns the positions of the clear inputs that it reads. */
  public Stream<Integer> inputs() {
    return isProtected() ? sourceOfBound(Bound.Kind.INPUT) : Stream.of(source);
  }

  /** Returns the same factor once the clear inputs have moved. */
  Factor renumbered(IntUnaryOperator position) {
    if (bound != null && bound.kind() == Bound.Kind.INPUT) {
      return below(
          source,
          Bound.input(position.applyAsInt(bound.source()), bound.orEqual(), bound.rounding()));
    }
    return isProtected() ? this : of(kind, position.applyAsInt(source));
  }

  /** Returns one factor that equals the product of the two, if there is one. */
  Optional<Factor> absorb(Factor other) {
    if (source != other.source
        || isProtected() != other.isProtected()
        || isComparison() != other.isComparison()) {
      return Optional.empty();
    }
    if (bound != null && other.bound != null) {
      return bound.lower(other.bound).map(lower -> below(source, lower));
    }
    if (kind == Kind.PRESENT || other.kind == Kind.PRESENT) {
      return Optional.of(kind == Kind.PRESENT ? other : this);
    }
    if (kind != other.kind || kind == Kind.CLEAR || kind == Kind.VALUE) {
      return Optional.empty();
    }
    BitSet both = (BitSet) bins.clone();
    both.and(other.bins);
    return Optional.of(new Factor(kind, source, both));
  }

  boolean isAlwaysZero() {
    return kind == Kind.BIN && bins.isEmpty();
  }

  private Stream<Integer> sourceOfBound(Bound.Kind wanted) {
    return bound != null && bound.kind() == wanted ? Stream.of(bound.source()) : Stream.empty();
  }
}
