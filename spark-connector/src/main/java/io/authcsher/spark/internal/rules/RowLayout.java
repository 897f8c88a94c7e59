package io.authcsher.spark.internal.rules;

import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.when;

import io.authcsher.query.lower.Factor;
import io.authcsher.query.lower.Monomial;
import io.authcsher.query.lower.Polynomial;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * Names the columns of an input's rows: two for each side, the keys, the clear inputs, and the
 * persons.
 *
 * @param personCounts how many person columns each side has
 */
record RowLayout(int keys, List<Integer> personCounts, int width) {
  Dataset<Row> named(Dataset<Row> rows) {
    return rows.toDF(IntStream.range(0, width).mapToObj(at -> "c" + at).toArray(String[]::new));
  }

  Column file(int side) {
    return record(side).get(0);
  }

  /** Returns what tells one side's records apart. */
  List<Column> record(int side) {
    return range(2 * side, 2);
  }

  List<Column> keyColumns() {
    return range(firstKey(), keys);
  }

  int inputs() {
    return firstPerson(0) - firstKey() - keys;
  }

  /** Returns a polynomial of the clear inputs as a double, up to a constant factor. */
  Column valueOf(Polynomial clear) {
    BigDecimal largest =
        clear.terms().stream()
            .map(term -> term.coefficient().abs())
            .reduce(BigDecimal.ZERO, BigDecimal::max);
    Column value = lit(0.0);
    for (Monomial term : clear.terms()) {
      Column product = lit(term.coefficient().divide(largest, MathContext.DECIMAL64).doubleValue());
      Column present = lit(true);
      for (Factor factor : term.factors()) {
        Column number = coalesce(input(factor.source()).cast("double"), lit(0.0));
        product = product.multiply(number);
        present = present.and(number.notEqual(0));
      }
      // The sums are exact, so a weight that is too small for a double is still a weight.
      value =
          value.plus(when(present.and(product.equalTo(0)), Double.MIN_VALUE).otherwise(product));
    }
    return value;
  }

  private Column input(int position) {
    return range(firstKey() + keys + position, 1).get(0);
  }

  List<Column> persons(int side) {
    return range(firstPerson(side), personCounts.get(side));
  }

  List<Column> withoutPersons() {
    return range(0, firstPerson(0));
  }

  private int firstKey() {
    return 2 * personCounts.size();
  }

  private int firstPerson(int side) {
    return width - personCounts.stream().skip(side).mapToInt(Integer::intValue).sum();
  }

  private static List<Column> range(int first, int count) {
    return IntStream.range(first, first + count).mapToObj(at -> col("c" + at)).toList();
  }
}
