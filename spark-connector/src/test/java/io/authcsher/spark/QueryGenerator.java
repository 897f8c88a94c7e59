package io.authcsher.spark;

import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes random aggregates over the table of {@link SqlTest}. */
final class QueryGenerator {
  private final Random random;

  QueryGenerator(long seed) {
    this.random = new Random(seed);
  }

  String next() {
    String key = any("", "", "site", "day % 2", "illness", "age >= 30", "site, smoker");
    String aggregates =
        Stream.generate(() -> aggregate())
            .limit(1 + random.nextInt(2))
            .collect(Collectors.joining(", "));
    return "SELECT "
        + (key.isEmpty() ? "" : key + ", ")
        + aggregates
        + " FROM visits"
        + any("", " WHERE " + clearCondition(), " WHERE " + hiddenCondition())
        + (key.isEmpty()
            ? ""
            : " GROUP BY "
                + key
                + any("", " HAVING count(*) > 20")
                + " ORDER BY "
                + (key.contains(",") ? "1, 2" : "1"));
  }

  private String aggregate() {
    String call =
        switch (random.nextInt(4)) {
          case 0 -> any("variance", "var_pop", "stddev", "stddev_pop") + "(" + column() + ")";
          case 1 ->
              any(
                      "covar_pop",
                      "covar_samp",
                      "corr",
                      "regr_slope",
                      "regr_intercept",
                      "regr_r2",
                      "regr_sxx",
                      "regr_sxy",
                      "regr_syy",
                      "regr_avgy",
                      "regr_count")
                  + "("
                  + column()
                  + ", "
                  + any("age", "id")
                  + ")";
          default -> any("sum", "avg", "count") + "(" + arithmetic() + ")";
        };
    return call + any("", "", " FILTER (WHERE " + clearCondition() + ")");
  }

  private String arithmetic() {
    String other = any(column(), "day", "2.5", "-3", "(id - 300)");
    return any(
        column() + any(" + ", " - ", " * ") + other,
        "coalesce(" + column() + ", " + other + ")",
        "CASE WHEN " + clearCondition() + " THEN " + column() + any("", " ELSE " + other) + " END");
  }

  private String column() {
    return any("age", "cost", "level");
  }

  private String clearCondition() {
    return any(
        "day > 0",
        "day IS NULL",
        "id % 4 <> 1 AND site < 2",
        "length(string(id)) = 2 OR day = -1",
        "id < 0");
  }

  private String hiddenCondition() {
    return any("smoker", "illness <> 'flu'", "age < 60 AND day < 3", "illness IS NULL OR site = 0");
  }

  private String any(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
