package io.authcsher.spark;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Writes random statements for a table {@code @} that has a clear k and a partition column p. */
final class RandomCommands {
  private static final List<String> TYPES = List.of("INT", "BIGINT", "DECIMAL(12, 2)", "DOUBLE");
  private final Random random;
  private StructType schema;

  RandomCommands(Random random) {
    this.random = random;
  }

  static String create() {
    return "CREATE TABLE @ (k INT, p STRING, a INT, b DOUBLE) USING $ PARTITIONED BY (p)"
        + " TBLPROPERTIES (clear = 'k')";
  }

  /** Every key that it writes or tests passes through the function, which may fail. */
  String next(StructType columns, String function) {
    schema = columns;
    String rows = rows(function);
    String where = " WHERE " + condition() + " AND " + function + "(k) >= 0";
    StructField target = pick(numbers());
    return switch (random.nextInt(function.equals("abs") ? 18 : 10)) {
      case 0, 1 -> "INSERT INTO @ " + rows;
      case 2 -> "INSERT OVERWRITE @ " + rows;
      case 3 -> "INSERT OVERWRITE @ PARTITION (p = 'x') SELECT * EXCEPT (p) FROM (" + rows + ")";
      case 4 -> "INSERT INTO @ REPLACE WHERE p = 'y' SELECT * FROM (" + rows + ") WHERE p = 'y'";
      case 5 -> "DELETE FROM @" + where;
      case 6 ->
          "UPDATE @ SET %s = %s, p = %s%s"
              .formatted(target.name(), value(target), partition(), where);
      case 7, 8 ->
          "MERGE INTO @ t USING (%s) s ON t.k = s.k WHEN MATCHED AND t.%s > 0 THEN DELETE WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *"
              .formatted(rows, target.name());
      case 9 ->
          "CREATE OR REPLACE TABLE @ USING $ PARTITIONED BY (p) TBLPROPERTIES (clear = 'k') AS "
              + rows;
      case 10, 11 -> "ALTER TABLE @ ADD COLUMNS (%s %s)".formatted(name(), pick(TYPES));
      case 12 ->
          numbers().size() > 1 ? "ALTER TABLE @ DROP COLUMN " + target.name() : "TRUNCATE TABLE @";
      case 13 -> "ALTER TABLE @ RENAME COLUMN %s TO %s".formatted(target.name(), name());
      case 14 -> "ALTER TABLE @ ALTER COLUMN %s TYPE %s".formatted(target.name(), wider(target));
      case 15 -> "TRUNCATE TABLE @";
      case 16 -> "UPDATE @ SET %1$s = -%1$s%2$s".formatted(target.name(), where);
      default -> "INSERT INTO @ " + rows;
    };
  }

  private String rows(String function) {
    int first = random.nextInt(8);
    String values =
        IntStream.range(first, first + 1 + random.nextInt(5))
            .mapToObj(
                key ->
                    Arrays.stream(schema.fields())
                        .map(
                            column ->
                                column.name().equals("k")
                                    ? String.valueOf(key)
                                    : column.name().equals("p") ? partition() : value(column))
                        .collect(Collectors.joining(", ", "(", ")")))
            .collect(Collectors.joining(", "));
    String names = String.join(", ", schema.fieldNames());
    // The shuffle keeps Spark from calling the function while it plans.
    return "SELECT %s(k) AS %s FROM (SELECT /*+ REPARTITION(2) */ * FROM VALUES %s AS v(%s))"
        .formatted(function, names, values, names);
  }

  private String value(StructField column) {
    double size = Math.pow(10, random.nextInt(-3, 9));
    return "CAST(%s AS %s)"
        .formatted(
            random.nextInt(6) == 0 ? "NULL" : random.nextGaussian() * size + "D",
            column.dataType().sql());
  }

  private String condition() {
    String number = pick(numbers()).name();
    return pick(
        List.of(
            number + " > 0",
            "(" + number + " IS NULL OR k < 3)",
            "p = 'x'",
            "k % 2 = 0",
            "NOT " + number + " < 10"));
  }

  private static String wider(StructField column) {
    return column.dataType() instanceof DecimalType
        ? "DECIMAL(20, 2)"
        : column.dataType().equals(DataTypes.IntegerType) ? "BIGINT" : column.dataType().sql();
  }

  private String partition() {
    return pick(List.of("'x'", "'y'", "CAST(NULL AS STRING)"));
  }

  /** The names are few, so that one is often taken or was dropped before. */
  private String name() {
    return pick(List.of("a", "b", "c", "d"));
  }

  private List<StructField> numbers() {
    return Arrays.stream(schema.fields()).filter(column -> !column.name().matches("[kp]")).toList();
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
