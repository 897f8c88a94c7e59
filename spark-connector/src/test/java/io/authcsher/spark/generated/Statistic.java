package io.authcsher.spark.generated;

import static java.math.MathContext.DECIMAL128;

import java.math.BigDecimal;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.Row;

/**
 * An aggregate whose result is a double. Spark rounds at every record, which can cancel all of its
 * digits, so this also computes the true value from the records themselves.
 *
 * @param y the first argument
 * @param x the second argument, or the first again
 * @param filter the FILTER clause, or nothing
 */
record Statistic(String function, String y, String x, String filter) {
  /** Returns an aggregate that lists the pairs of arguments for {@link #exactly}. */
  String pairs() {
    return "collect_list(named_struct('y', %s, 'x', %s))%s".formatted(y, x, filter);
  }

  double exactly(List<Row> listed) {
    List<Row> pairs = listed.stream().filter(pair -> !pair.anyNull()).toList();
    BigDecimal n = BigDecimal.valueOf(pairs.size());
    BigDecimal sumY = sum(pairs, pair -> number(pair, 0));
    BigDecimal sumX = sum(pairs, pair -> number(pair, 1));
    BigDecimal yy = comoment(pairs, 0, 0);
    BigDecimal xx = comoment(pairs, 1, 1);
    BigDecimal xy = comoment(pairs, 0, 1);
    BigDecimal population = n.multiply(n);
    BigDecimal sample = population.subtract(n);
    return switch (function) {
      case "sum", "try_sum" -> sumY.doubleValue();
      case "avg", "try_avg", "regr_avgy" -> ratio(sumY, n);
      case "regr_avgx" -> ratio(sumX, n);
      case "variance", "var_samp", "covar_samp" -> ratio(xy, sample);
      case "var_pop", "covar_pop" -> ratio(xy, population);
      case "stddev", "stddev_samp" -> Math.sqrt(ratio(yy, sample));
      case "stddev_pop" -> Math.sqrt(ratio(yy, population));
      case "corr" -> ratio(xy, xx.multiply(yy).sqrt(DECIMAL128));
      case "regr_r2" -> ratio(xy.multiply(xy), xx.multiply(yy));
      case "regr_slope" -> ratio(xy, xx);
      case "regr_intercept" -> ratio(sumY.multiply(xx).subtract(sumX.multiply(xy)), n.multiply(xx));
      case "regr_sxx" -> ratio(xx, n);
      case "regr_syy" -> ratio(yy, n);
      case "regr_sxy" -> ratio(xy, n);
      default -> throw new IllegalArgumentException(function);
    };
  }

  /** Returns the sum of products about the means, times the count so that it needs no division. */
  private static BigDecimal comoment(List<Row> pairs, int first, int second) {
    return sum(pairs, pair -> number(pair, first).multiply(number(pair, second)))
        .multiply(BigDecimal.valueOf(pairs.size()))
        .subtract(
            sum(pairs, pair -> number(pair, first))
                .multiply(sum(pairs, pair -> number(pair, second))));
  }

  private static BigDecimal sum(List<Row> pairs, Function<Row, BigDecimal> term) {
    return pairs.stream().map(term).reduce(BigDecimal.ZERO, BigDecimal::add);
  }

  private static BigDecimal number(Row pair, int position) {
    Object value = pair.get(position);
    return value instanceof Double || value instanceof Float
        ? new BigDecimal(((Number) value).doubleValue())
        : new BigDecimal(value.toString());
  }

  private static double ratio(BigDecimal dividend, BigDecimal divisor) {
    return dividend.divide(divisor, DECIMAL128).doubleValue();
  }
}
