package io.authcsher.spark;

import io.authcsher.lake.Home;
import io.authcsher.lake.Producer;
import io.authcsher.lake.Rule;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.spark.internal.session.Sessions;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** A home whose two producers give no grant but those that a test asks for. */
final class RuledLake {
  private static final Path FOLDER = Path.of(LocalSpark.HOME + "-ruled");
  static final SparkSession SPARK = sessionOf("default");

  /** Wards of 400, 188, 10 and 2 patients. Five have a risk of 15, and three have a bonus. */
  static final String PATIENTS =
      """
      SELECT CAST(id AS INT) AS id,
        CASE WHEN id < 400 THEN 'big' WHEN id < 588 THEN 'mid' WHEN id < 598 THEN 'ten' ELSE 'two' END AS ward,
        CAST(CASE WHEN id BETWEEN 400 AND 404 THEN 15 ELSE id % 15 END AS INT) AS risk,
        CAST(id * 37 % 1000 AS INT) AS pay,
        CAST(CASE WHEN id < 200 OR id BETWEEN 400 AND 402 THEN id % 50 END AS INT) AS bonus
      FROM range(600)\
      """;

  static {
    Home.init(FOLDER).addProducer("other");
    Stream.of("default", "other")
        .forEach(name -> producer(name).grantsOnAllTables().revokeReading("default"));
  }

  private RuledLake() {}

  static Producer producer(String name) {
    return Home.open(FOLDER).with("producer", name).producer();
  }

  private static SparkSession sessionOf(String producer) {
    SparkSession session = LocalSpark.SPARK.newSession();
    session.conf().set("spark.authcsher.home", FOLDER.toString());
    session.conf().set("spark.authcsher.producer", producer);
    return session;
  }

  /** Adds a producer's records to a table, and makes them the view plain_TABLE. */
  static void store(String table, String producer, String records, Rule rule) {
    sessionOf(producer)
        .sql(records)
        .coalesce(1)
        .write()
        .format("authcsher")
        .options(
            Map.of(
                "clear", "id,ward",
                "bounds.risk", "0..15",
                "bounds.pay", "0..1000",
                "bounds.bonus", "0..50",
                "nullable.risk", "false",
                "nullable.pay", "false"))
        .mode("append")
        .save(table);
    grant(table, producer, rule);
    SPARK.sql(records).createOrReplaceTempView("plain_" + table);
  }

  static void grant(String table, String producer, Rule rule) {
    producer(producer).grants(table).withRule(rule).allowReading("default");
  }

  static Dataset<Row> compiled(String sql, String... epsilon) {
    return AuthCsher.sql(
        SPARK, sql, epsilon.length == 0 ? Map.of() : Map.of("epsilon", epsilon[0]));
  }

  static List<Row> ask(String sql) {
    return LocalSpark.APPLICATION.open(compiled(sql)).collectAsList();
  }

  static List<Row> plain(String sql) {
    return SPARK.sql(sql).collectAsList();
  }

  static Wiring wiring() {
    return new Wiring(Sessions.settings(SPARK));
  }
}
