package io.authcsher.spark.generated;

/** Makes filters and keys over the columns of a {@link TableGenerator}. */
record Conditions(Dice dice) {
  String clear() {
    return dice.any(
        "units > 0",
        "units IS NULL",
        "id % 4 <> 1 AND site < 3",
        "site = 1",
        "(day >= DATE '2024-02-29' OR ward LIKE '%st')",
        "factor < share",
        "site IS DISTINCT FROM 0",
        "id < 0");
  }

  /** Returns a condition that tests one protected column. */
  String onProtected() {
    return dice.any(
        "smoker",
        "NOT insured",
        "smoker IS NOT TRUE",
        "illness <> 'flu'",
        "illness IN ('cold', 'a, b')",
        "illness = 'rare'",
        "(illness LIKE '%l%' OR site = 0)",
        "grade % 2 = 0",
        "dose > 0.45",
        "age >= 30",
        "age BETWEEN 18 AND 59",
        "level < 0.5",
        "born < DATE '1970-02-01'",
        "amount IS NULL",
        "seen IS NOT NULL");
  }

  String onProtectedTwice() {
    return "(%s %s %s)".formatted(onProtected(), dice.any("AND", "OR"), onProtected());
  }

  String clearKey() {
    return dice.any(
        "site", "day", "ward", "id % 7", "id", "units > 0", "month(day)", "rate", "sign(factor)");
  }

  String protectedKey() {
    return dice.any(
        "smoker",
        "illness",
        "length(illness)",
        "grade",
        "dose",
        "age >= 60",
        "CASE WHEN age < 18 THEN 'child' WHEN age < 60 THEN 'adult' END",
        "born >= DATE '1970-01-01'");
  }
}
