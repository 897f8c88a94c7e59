package io.authcsher.spark.generated;

import io.authcsher.spark.generated.Query.Output;
import java.math.BigDecimal;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;

/** Makes aggregates, and arithmetic on their results. */
record Aggregates(Dice dice, Terms terms, Conditions conditions, boolean ansi) {
  private enum Family {
    SUM,
    AVERAGE,
    COUNT,
    OF_ONE_COLUMN,
    OF_TWO_COLUMNS,
    ARITHMETIC
  }

  Output any() {
    return switch (dice.any(
        Family.SUM,
        Family.SUM,
        Family.AVERAGE,
        Family.COUNT,
        Family.OF_ONE_COLUMN,
        Family.OF_TWO_COLUMNS,
        Family.OF_TWO_COLUMNS,
        Family.ARITHMETIC)) {
      case SUM -> total(dice.any("sum", "sum", "try_sum"), terms.any());
      case AVERAGE -> total(dice.any("avg", "avg", "try_avg"), terms.any());
      case COUNT -> new Output(count());
      case OF_ONE_COLUMN -> ofOneColumn();
      case OF_TWO_COLUMNS -> ofTwoColumns();
      case ARITHMETIC -> new Output(arithmetic(), null, true);
    };
  }

  /** Returns an aggregate that runs only where no filter or key is protected. */
  String ofClearColumns() {
    return dice.any(
        "max(day)", "min(ward)", "count(DISTINCT units)", "sum(rate)", "median(id)", "avg(units)");
  }

  /** Returns an integer or a decimal, on which a threshold or an order leaves no room for doubt. */
  String exact() {
    Output sum = total("sum", terms.column());
    return sum.statistic() == null && !dice.oneIn(4) ? sum.sql() : count();
  }

  private String count() {
    String call =
        dice.any(
            "count(*)",
            "count(%1$s)",
            "count(born)",
            "count(woke)",
            "count(illness, seen)",
            "count_if(%2$s)",
            "regr_count(%1$s, units)");
    return call.formatted(terms.column().sql(), conditions.onProtected()) + filter();
  }

  private Output total(String function, Term given) {
    boolean inDoubles = given.isFloating() || (given.isInteger() && function.endsWith("avg"));
    boolean wraps = given.isInteger() && !ansi && function.equals("sum");
    Term term = inDoubles || wraps || overflowsInAnyOrderAlike(given) ? given : widened(given);
    String filter = filter();
    return new Output(
        "%s(%s)%s".formatted(function, term.sql(), filter),
        inDoubles || term.isFloating()
            ? new Statistic(function, term.sql(), term.sql(), filter)
            : null);
  }

  /** Spark also fails where only a running sum overflows, which depends on the records' order. */
  private static boolean overflowsInAnyOrderAlike(Term term) {
    Domain sums = term.isInteger() ? Domain.LONG : Domain.decimal(38, scaleOf(term));
    BigDecimal most = term.magnitude().multiply(BigDecimal.valueOf(TableGenerator.MOST_RECORDS));
    return term.neverNegative() || most.compareTo(sums.number(sums.most())) <= 0;
  }

  private static int scaleOf(Term decimal) {
    return ((DecimalType) decimal.type()).scale();
  }

  private static Term widened(Term term) {
    return term.castTo(term.isInteger() ? new DecimalType(20, 0) : DataTypes.DoubleType);
  }

  private Output ofOneColumn() {
    String function =
        dice.any("variance", "var_samp", "var_pop", "stddev", "stddev_samp", "stddev_pop");
    String argument = (dice.oneIn(4) ? terms.weighted() : terms.column()).sql();
    String filter = filter();
    return new Output(
        "%s(%s)%s".formatted(function, argument, filter),
        new Statistic(function, argument, argument, filter));
  }

  private Output ofTwoColumns() {
    String function =
        dice.any(
            "covar_pop",
            "covar_samp",
            "corr",
            "regr_slope",
            "regr_intercept",
            "regr_r2",
            "regr_sxx",
            "regr_sxy",
            "regr_syy",
            "regr_avgx",
            "regr_avgy");
    String column = terms.column().sql();
    String other = (dice.oneIn(2) ? terms.weight() : terms.column()).sql();
    Statistic statistic =
        dice.oneIn(2)
            ? new Statistic(function, column, other, filter())
            : new Statistic(function, other, column, filter());
    return new Output(
        "%s(%s, %s)%s".formatted(function, statistic.y(), statistic.x(), statistic.filter()),
        statistic);
  }

  private String arithmetic() {
    return dice.any(
            "%s / %s",
            "%s - %s",
            "%s * 1.5",
            "round(%s / 7, 2)",
            "abs(%s)",
            "sqrt(%s)",
            "ln(%s)",
            "exp(%s / 1000)",
            "pow(%s, 3)",
            "floor(%s / 3)",
            "ceil(%s / 3)",
            "try_divide(%s, %s)",
            "pmod(%s, 7)",
            "greatest(%s, %s)",
            "nullif(%s, 0)",
            "try_cast(%s AS SMALLINT)",
            "CAST(%s AS STRING)",
            "%s <= %s",
            "CASE WHEN %s > 0 THEN 'gain' ELSE 'loss' END")
        .formatted(exact(), exact());
  }

  private String filter() {
    return dice.oneIn(4)
        ? " FILTER (WHERE %s)"
            .formatted(dice.oneIn(3) ? conditions.onProtected() : conditions.clear())
        : "";
  }
}
