package io.authcsher.spark;

import static org.apache.spark.sql.functions.expr;

import io.authcsher.lake.Erasure;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.kernel.Kernel;
import io.authcsher.lake.internal.kernel.scan.Condition;
import io.authcsher.lake.internal.kernel.write.OwnTable;
import io.authcsher.lake.internal.table.schema.Schema;
import io.authcsher.spark.internal.catalog.BareNames;
import io.authcsher.spark.internal.catalog.HistoryRows;
import io.authcsher.spark.internal.catalog.MetastoreNames;
import io.authcsher.spark.internal.compile.QueryCompiler;
import io.authcsher.spark.internal.read.RecordCondition;
import io.authcsher.spark.internal.rules.Origins;
import io.authcsher.spark.internal.session.Sessions;
import io.authcsher.spark.internal.write.SparkWorkers;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Plain SQL and DataFrames over a table's records, compiled to run on ciphertexts. */
public final class AuthCsher {
  private AuthCsher() {}

  /** Does what {@link #sql(SparkSession, String, Map)} does, for the only application. */
  public static Dataset<Row> sql(SparkSession spark, String query) {
    return sql(spark, query, Map.of());
  }

  /**
   * Returns a compiled frame, which {@link Application#open} turns into Spark's exact answer to the
   * query. A table is one of Spark's catalog, a bare name in the home's lake, or a path in
   * backticks. Compiling runs no job.
   *
   * @param options {@code application}, and {@code release} set to {@code groups} or {@code
   *     records} to let a result leave the consumer although it shows the application groups or
   *     records that the query leaves out. Under the rule {@code private}, also {@code epsilon} and
   *     {@code personRecords}.
   * @throws InvalidInputException naming what cannot run on protected data, and a way around it
   */
  public static Dataset<Row> sql(SparkSession spark, String query, Map<String, String> options) {
    return compile(Origins.asSql(BareNames.analyse(spark, query), query), options);
  }

  /**
   * Makes keys for every party in the session's home folder, as {@code authcsher init} does. Losing
   * them loses the data.
   */
  public static void init(SparkSession spark) {
    Kernel.createHome(Sessions.settings(spark));
  }

  /**
   * Returns a table's records. Without {@link AuthCsherExtensions}, Spark itself can use only the
   * clear columns, and {@link #compile} can use all.
   */
  public static Dataset<Row> table(SparkSession spark, String table) {
    return Sessions.read(spark, table, Map.of());
  }

  /** Does what {@link #compile(Dataset, Map)} does, for the only application. */
  public static Dataset<Row> compile(Dataset<Row> query) {
    return compile(query, Map.of());
  }

  /**
   * Does what {@link #sql} does, for a DataFrame over {@link #table} or a catalog table. A frame of
   * column functions is signed as it is, so that it can be stored.
   */
  public static Dataset<Row> compile(Dataset<Row> query, Map<String, String> options) {
    return new QueryCompiler(options).compile(query);
  }

  /** This is another name for {@link #compile(Dataset)}. */
  public static Dataset<Row> seal(Dataset<Row> query) {
    return compile(query);
  }

  /** This is another name for {@link #compile(Dataset, Map)}. */
  public static Dataset<Row> seal(Dataset<Row> query, Map<String, String> options) {
    return compile(query, options);
  }

  /** Does what {@link #explain(SparkSession, String, Map)} does, without options. */
  public static String explain(SparkSession spark, String query) {
    return explain(spark, query, Map.of());
  }

  /**
   * Returns, in plain sentences, what keeper, consumer and application would each learn from a
   * query. It runs nothing, and takes and refuses what {@link #sql} does.
   */
  public static String explain(SparkSession spark, String query, Map<String, String> options) {
    return explain(BareNames.analyse(spark, query), options);
  }

  /** Does what {@link #explain(Dataset, Map)} does, without options. */
  public static String explain(Dataset<Row> query) {
    return explain(query, Map.of());
  }

  /**
   * Explains a DataFrame that is yet to be compiled, as {@link #explain(SparkSession, String, Map)}
   * explains SQL.
   */
  public static String explain(Dataset<Row> query, Map<String, String> options) {
    return new QueryCompiler(options).explain(query);
  }

  /**
   * Deletes the producer's own records that meet a condition, and returns how many. Earlier
   * versions keep them until a vacuum. The table's owner is refused if another producer's record
   * may meet the condition, unless the setting {@code otherProducers} is {@code keep}.
   */
  public static long delete(SparkSession spark, String table, String where) {
    return ownTable(spark, table).delete(conditionOf(spark, where), new SparkWorkers(spark));
  }

  /**
   * Deletes as {@link #delete} does, but leaves such a record in no version. If there was one, the
   * versions before now can no longer be read.
   */
  public static Erasure erase(SparkSession spark, String table, String where) {
    return ownTable(spark, table).erase(conditionOf(spark, where), new SparkWorkers(spark));
  }

  /** Returns a row for each version of a table that can be read, newest first. */
  public static Dataset<Row> history(SparkSession spark, String table) {
    return HistoryRows.of(spark, locate(spark, Kernel.of(Sessions.settings(spark)), table).text());
  }

  private static OwnTable ownTable(SparkSession spark, String table) {
    Kernel kernel = Kernel.of(Sessions.settings(spark));
    return kernel.ownTable(locate(spark, kernel, table));
  }

  private static Function<Schema, Condition> conditionOf(SparkSession spark, String where) {
    return schema -> RecordCondition.of(spark, schema, expr(where));
  }

  /** A name means the lake's table, or else that of Spark's own catalog. */
  private static Location locate(SparkSession spark, Kernel kernel, String table) {
    Location inLake = kernel.locate(table);
    return Kernel.isBareName(table) && !kernel.exists(inLake)
        ? MetastoreNames.locate(spark, table).orElse(inLake)
        : inLake;
  }
}
