package io.authcsher.bench;

import java.math.BigDecimal;

/** A limit that the project holds a figure to. */
record Target(boolean isUpperLimit, double limit) {
  static final Target NONE = atMost(Double.NaN);

  static Target atMost(double limit) {
    return new Target(true, limit);
  }

  static Target atLeast(double limit) {
    return new Target(false, limit);
  }

  /** A target says nothing of a run at another size than its own. */
  Target onlyIf(boolean applies) {
    return applies ? this : NONE;
  }

  String text() {
    return Double.isNaN(limit)
        ? ""
        : (isUpperLimit ? "at most " : "at least ")
            + BigDecimal.valueOf(limit).stripTrailingZeros().toPlainString();
  }

  String verdictOn(double measured) {
    if (Double.isNaN(limit)) {
      return "";
    }
    return (isUpperLimit ? measured <= limit : measured >= limit) ? "met" : "missed";
  }
}
