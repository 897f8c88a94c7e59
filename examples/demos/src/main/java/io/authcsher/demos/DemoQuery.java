package io.authcsher.demos;

import static io.authcsher.spark.functions.he_avg;
import static java.util.Objects.requireNonNull;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;

import io.authcsher.cli.input.text.CsvRecords;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.common.codec.Iterators;
import io.authcsher.lake.internal.common.codec.Options;
import io.authcsher.lake.internal.home.Setup;
import io.authcsher.lake.internal.table.schema.Column.Role;
import io.authcsher.lake.internal.table.schema.Schema;
import io.authcsher.spark.Application;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * Computes the average of each protected number, by the first text column with few values.
 *
 * @param plain by group, the same columns' statistics from the file itself
 */
record DemoQuery(
    Schema schema,
    List<Integer> columns,
    @Nullable String groupBy,
    Map<Optional<Object>, List<DoubleSummaryStatistics>> plain) {
  private static final int MAX_GROUPS = 12;
  private static final int MAX_COLUMNS = 32;
  private static final MathContext SHOWN_DIGITS = new MathContext(12);

  record Average(
      @Nullable Object group,
      String column,
      @Nullable Double opened,
      @Nullable Double plain,
      double plainError) {
    boolean isRight() {
      return (opened == null || plain == null)
          ? Objects.equals(opened, plain)
          : Math.abs(opened - plain) <= plainError;
    }

    @Nullable Object[] cells() {
      return new Object[] {group, column, shortest(opened), shortest(plain)};
    }

    private static @Nullable BigDecimal shortest(@Nullable Double number) {
      return number == null
          ? null
          : BigDecimal.valueOf(number).round(SHOWN_DIGITS).stripTrailingZeros();
    }
  }

  static DemoQuery over(Schema schema, CsvRecords records) {
    List<Integer> columns =
        schema.ids(Role.PROTECTED).stream()
            .filter(
                id -> Number.class.isAssignableFrom(schema.column(id).type().kind().valueClass()))
            .limit(MAX_COLUMNS)
            .toList();
    if (columns.isEmpty() || records.count() == 0) {
      throw new InvalidInputException(
          "The file has no numbers to average. Give one with a numeric column.");
    }
    Integer group =
        schema.ids().stream()
            .mapToInt(Integer::intValue)
            .filter(id -> schema.column(id).type().equals(ValueType.STRING))
            .filter(
                id ->
                    Iterators.stream(records.iterator())
                            .map(record -> record[id])
                            .distinct()
                            .limit(MAX_GROUPS + 1)
                            .count()
                        <= MAX_GROUPS)
            .boxed()
            .findFirst()
            .orElse(null);
    Map<Optional<Object>, List<DoubleSummaryStatistics>> plain = new LinkedHashMap<>();
    for (@Nullable Object[] record : records) {
      List<DoubleSummaryStatistics> statistics =
          plain.computeIfAbsent(
              Optional.ofNullable(group == null ? "all" : record[group]),
              absent -> columns.stream().map(id -> new DoubleSummaryStatistics()).toList());
      for (int i = 0; i < columns.size(); i++) {
        if (record[columns.get(i)] instanceof Number number) {
          statistics.get(i).accept(number.doubleValue());
        }
      }
    }
    return new DemoQuery(
        schema, columns, group == null ? null : schema.column(group).name(), plain);
  }

  List<String> headings() {
    return List.of(
        groupBy == null ? "records" : groupBy, "column", "verified average", "plain average");
  }

  List<Average> run(SparkSession spark, String table) {
    Dataset<Row> sums =
        spark
            .read()
            .format("authcsher")
            .option("view", "sums")
            .option("groupBy", Options.join(groupBy == null ? List.of() : List.of(groupBy)))
            .load(table);
    Column[] averages =
        columns.stream().map(id -> he_avg(column(schema.column(id).name()))).toArray(Column[]::new);
    Dataset<Row> averaged =
        sums.groupBy(groupBy == null ? lit("all") : column(groupBy))
            .agg(averages[0], Arrays.copyOfRange(averages, 1, averages.length));
    Map<Optional<Object>, Row> rows = new HashMap<>();
    Application.named(Setup.DEFAULT_APPLICATION)
        .open(averaged)
        .collectAsList()
        .forEach(row -> rows.put(Optional.ofNullable(row.get(0)), row));
    List<Average> answers = new ArrayList<>();
    plain.forEach(
        (group, statistics) -> {
          Row row = requireNonNull(rows.get(group));
          for (int i = 0; i < columns.size(); i++) {
            Double expected =
                statistics.get(i).getCount() == 0 ? null : statistics.get(i).getAverage();
            answers.add(
                new Average(
                    group.orElse(null),
                    schema.column(columns.get(i)).name(),
                    (Double) row.get(1 + i),
                    expected,
                    plainError(columns.get(i), statistics.get(i))));
          }
        });
    return answers;
  }

  /**
   * The plain average is computed in doubles, and from floats that were not rounded for storage.
   */
  private double plainError(int id, DoubleSummaryStatistics values) {
    double size = Math.max(Math.abs(values.getMin()), Math.abs(values.getMax()));
    int places = requireNonNull(schema.column(id).encoding()).scale();
    return 1e-12 * size + (schema.column(id).type().isFloatingPoint() ? Math.pow(10, -places) : 0);
  }

  private static Column column(String name) {
    return col(Options.join(List.of(name)));
  }
}
