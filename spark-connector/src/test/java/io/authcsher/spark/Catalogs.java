package io.authcsher.spark;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The ways in which a session can find tables by name. All share the tests' home. */
enum Catalogs {
  NONE,
  SESSION,
  NAMED;

  private static final Map<Catalogs, SparkSession> SESSIONS = new EnumMap<>(Catalogs.class);

  /** Returns this kind's session, which becomes the thread's active one. */
  SparkSession session() {
    SparkSession session = SESSIONS.computeIfAbsent(this, Catalogs::start);
    SparkSession.setActiveSession(session);
    return session;
  }

  Table newTable() {
    return new Table(
        session(),
        (this == NAMED ? "lake." : "")
            + "t"
            + Long.toHexString(UUID.randomUUID().getLeastSignificantBits()));
  }

  private SparkSession start() {
    SparkSession usual = LocalSpark.SPARK;
    if (this == NONE) {
      return usual.newSession();
    }
    SparkSession.clearActiveSession();
    SparkSession.clearDefaultSession();
    try {
      return SparkSession.builder()
          .withExtensions(new AuthCsherExtensions())
          .config(
              "spark.sql.catalog." + (this == NAMED ? "lake" : "spark_catalog"),
              AuthCsherCatalog.class.getName())
          .getOrCreate();
    } finally {
      SparkSession.setDefaultSession(usual);
    }
  }

  /** A table that statements refer to as {@code @}. */
  record Table(SparkSession spark, String name) {
    /** Runs statements, and returns the rows of the last. */
    List<String> sql(String... statements) {
      Dataset<Row> last = null;
      for (String statement : statements) {
        last = spark.sql(statement.replace("@", name));
      }
      return textOf(last);
    }

    /** Answers a query through the keeper, on ciphertexts. */
    List<String> ask(String query) {
      return textOf(
          LocalSpark.APPLICATION.open(
              AuthCsher.sql(spark, query.replace("@", name), Queries.DEFAULT)));
    }

    /** Returns all records as their producer reads them. */
    List<String> stored() {
      return textOf(spark.read().format("authcsher").option("view", "clear").load(location()));
    }

    String location() {
      return spark
          .sql("DESCRIBE EXTENDED " + name)
          .where("col_name = 'Location'")
          .first()
          .getString(1);
    }

    DataFrameWriter<Row> writer(String query) {
      return spark.sql(query).write().format("authcsher");
    }

    /** Creates the table with a clear k and a protected x, and one record. */
    Table created() {
      sql(
          "CREATE TABLE @ (k STRING, x INT) USING authcsher OPTIONS (clear 'k')",
          "INSERT INTO @ VALUES ('a', 17)");
      return this;
    }

    static List<String> textOf(Dataset<Row> rows) {
      return rows.collectAsList().stream().map(row -> row.mkString(",")).toList();
    }
  }
}
