package io.authcsher.spark.internal.rules;

import static org.apache.spark.sql.functions.abs;
import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.isnan;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.max;
import static org.apache.spark.sql.functions.min;
import static org.apache.spark.sql.functions.not;
import static org.apache.spark.sql.functions.sum;
import static org.apache.spark.sql.functions.when;

import io.authcsher.query.lower.Polynomial;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * Drops the groups that clear values alone show to be too small, so that they are never retrieved.
 */
record ClearSizes(RowLayout layout, int leastGroup) {
  // Equal weights must give their number, although doubles round.
  private static final double ROUNDING = 1 - 0x1p-30;

  /**
   * Records or persons, of which a group should have enough.
   *
   * @param id tells one from another
   * @param required true if a group with some must have enough, and false if another unit may
   * @param weights polynomials of clear inputs, none of which may rest on too few
   */
  record Unit(int side, List<Column> id, boolean required, List<Polynomial> weights) {}

  Dataset<Row> keepLarge(Dataset<Row> rows, List<Unit> units) {
    List<Column> keys = layout.keyColumns();
    Dataset<Row> large =
        units.stream()
            .map(unit -> verdicts(rows, unit))
            .reduce(Dataset::union)
            .orElseThrow()
            .groupBy(numbered("key", keys.size()))
            .agg(min("allows").as("allows"), max("suffices").as("suffices"))
            .where(col("allows").and(col("suffices")));
    return rows.join(
        large,
        IntStream.range(0, keys.size())
            .mapToObj(at -> keys.get(at).eqNullSafe(col("key" + at)))
            .reduce(lit(true), Column::and),
        "left_semi");
  }

  private Dataset<Row> verdicts(Dataset<Row> rows, Unit unit) {
    List<Column> keys = layout.keyColumns();
    Column[] weights =
        named(
                "weight",
                unit.weights.stream().map(weight -> sum(abs(layout.valueOf(weight)))).toList())
            .toArray(Column[]::new);
    Dataset<Row> each =
        rows.where(layout.file(unit.side).isNotNull())
            .groupBy(
                Stream.concat(named("key", keys).stream(), unit.id.stream()).toArray(Column[]::new))
            .agg(count(lit(1)), weights);
    Column enough =
        Stream.of(numbered("weight", weights.length))
            .map(this::isSpread)
            .reduce(count(lit(1)).geq(leastGroup), Column::and);
    // Without keys, Spark gives a row even for no records.
    Column allows = unit.required ? enough.or(count(lit(1)).equalTo(0)) : lit(true);
    return each.groupBy(numbered("key", keys.size()))
        .agg(allows.as("allows"), enough.as("suffices"));
  }

  /** Kish's effective sample size is the number of records, less where a few outweigh the rest. */
  private Column isSpread(Column weight) {
    Column total = sum(weight);
    Column squares = sum(weight.multiply(weight));
    Column effective = when(squares.gt(0), total.multiply(total).divide(squares));
    return coalesce(
        total.equalTo(0).or(not(isnan(effective)).and(effective.geq(leastGroup * ROUNDING))),
        lit(false));
  }

  private static List<Column> named(String prefix, List<Column> columns) {
    return IntStream.range(0, columns.size())
        .mapToObj(at -> columns.get(at).as(prefix + at))
        .toList();
  }

  private static Column[] numbered(String prefix, int count) {
    return IntStream.range(0, count).mapToObj(at -> col(prefix + at)).toArray(Column[]::new);
  }
}
