package io.authcsher.query.lower;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Optional;

/**
 * A number that every record has. It is zero where SQL would have NULL.
 *
 * @param source the position of a clear input, or the id of a protected column
 * @param levels the categories or buckets of a {@link Kind#LEVEL}, and empty for other kinds
 */
public record Factor(Kind kind, int source, BitSet levels) {
  static final Comparator<Factor> ORDER =
      Comparator.comparing(Factor::kind)
          .thenComparingInt(Factor::source)
          .thenComparing(factor -> factor.levels.toLongArray(), Arrays::compare);

  public enum Kind {
    /** A clear number. */
    CLEAR,
    /** 1 where a clear condition holds. */
    FLAG,
    /** 1 where a protected column is in one of the levels. */
    LEVEL,
    /** 1 where a protected boolean is true. */
    TRUE,
    /** 1 where a protected column is not NULL. */
    PRESENT,
    /** A protected column's value. Dates count as days, and times as microseconds. */
    VALUE
  }

  public static Factor of(Kind kind, int source) {
    return new Factor(kind, source, new BitSet());
  }

  public boolean isProtected() {
    return kind != Kind.CLEAR && kind != Kind.FLAG;
  }

  /** Returns one factor that equals the product of the two, if there is one. */
  Optional<Factor> absorb(Factor other) {
    if (source != other.source || isProtected() != other.isProtected()) {
      return Optional.empty();
    }
    if (kind == Kind.PRESENT || other.kind == Kind.PRESENT) {
      return Optional.of(kind == Kind.PRESENT ? other : this);
    }
    if (kind != other.kind || kind == Kind.CLEAR || kind == Kind.VALUE) {
      return Optional.empty();
    }
    BitSet both = (BitSet) levels.clone();
    both.and(other.levels);
    return Optional.of(new Factor(kind, source, both));
  }

  boolean isAlwaysZero() {
    return kind == Kind.LEVEL && levels.isEmpty();
  }
}
