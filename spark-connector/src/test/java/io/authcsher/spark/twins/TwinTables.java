package io.authcsher.spark.twins;

import io.authcsher.spark.AuthCsher;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Two sessions with the same tables, of which one has them protected and the other in Parquet. The
 * benchmarks compile this package too.
 */
public record TwinTables(SparkSession guarded, SparkSession plain, Path folder) {
  public static TwinTables in(SparkSession spark, Path folder) {
    return new TwinTables(spark.newSession(), spark.newSession(), folder);
  }

  public boolean has(String name) {
    return !plain.sessionState().catalog().getRawTempView(name).isEmpty();
  }

  /** Declares nothing but the clear columns. A table with no protected column stays in Parquet. */
  public void store(String name, Dataset<Row> records, Set<String> protectedColumns) {
    store(name, records, protectedColumns, Map.of());
  }

  public void store(
      String name,
      Dataset<Row> records,
      Set<String> protectedColumns,
      Map<String, String> options) {
    String stored = name + "_" + UUID.randomUUID().toString().replace("-", "");
    String parquet = folder.resolve(stored).toString();
    records.write().parquet(parquet);
    plain.read().parquet(parquet).createOrReplaceTempView(name);
    Dataset<Row> twin = guarded.read().parquet(parquet);
    if (Stream.of(twin.columns()).anyMatch(protectedColumns::contains)) {
      String clear =
          Stream.of(twin.columns())
              .filter(column -> !protectedColumns.contains(column))
              .collect(Collectors.joining(","));
      twin.write().format("authcsher").option("clear", clear).options(options).save(stored);
      twin = AuthCsher.table(guarded, stored);
    }
    twin.createOrReplaceTempView(name);
  }
}
