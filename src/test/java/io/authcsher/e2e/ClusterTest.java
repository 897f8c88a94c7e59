package io.authcsher.e2e;

import static io.authcsher.spark.functions.he_avg;
import static io.authcsher.spark.functions.he_count;
import static io.authcsher.spark.functions.he_mul;
import static io.authcsher.spark.functions.he_sum;
import static org.apache.spark.sql.functions.avg;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.rand;
import static org.apache.spark.sql.functions.sum;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.authcsher.audit.AuditDataset;
import io.authcsher.audit.AuditKey;
import io.authcsher.audit.AuditQuery;
import io.authcsher.audit.Receipt;
import io.authcsher.audit.Totals;
import io.authcsher.lake.DeniedException;
import io.authcsher.lake.Home;
import io.authcsher.pool.Pool;
import io.authcsher.pool.PoolAnswer;
import io.authcsher.pool.PoolKey;
import io.authcsher.pool.PoolLayout;
import io.authcsher.pool.PoolQuery;
import io.authcsher.spark.Application;
import io.authcsher.spark.Audit;
import io.authcsher.spark.AuthCsher;
import io.authcsher.spark.Pools;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A real S3 server, a keeper process and two executor JVMs that get the connector as one jar. */
@Tag("heavy")
class ClusterTest {
  @TempDir static Path folder;
  static S3 s3;
  static Server keeper;
  static SparkSession spark;

  @BeforeAll
  static void start() throws Exception {
    s3 = S3.start(folder);
    Path home = folder.resolve("home");
    Home.init(home);
    Files.writeString(home.resolve("authcsher.properties"), "s3.endpoint=" + s3.url());
    keeper =
        Server.start(
            Checkout.cli("serve", "keeper", "--port", 0, "--root", s3.path("lake"), "--home", home),
            folder.resolve("keeper.log"));

    spark =
        Checkout.clusterSession("local-cluster[2,1,1024]", folder)
            .config("spark.authcsher.home", home.toString())
            .config("spark.authcsher.keeper", keeper.url())
            .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
            // The executors' own credentials are wrong, so only the session's let them into S3.
            .config("spark.executorEnv.AWS_SECRET_ACCESS_KEY", "not-the-credential")
            .config("spark.hadoop.fs.s3a.endpoint", s3.url())
            .config("spark.authcsher.seals", s3.path("results/seals"))
            .getOrCreate();
  }

  @AfterAll
  static void stop() throws Exception {
    for (AutoCloseable part : Arrays.asList(spark, keeper, s3)) {
      if (part != null) {
        part.close();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void generatedData(boolean batched) {
    Dataset<Row> plain =
        spark
            .range(0, batched ? 2_500_000 : 30_000, 1, 2)
            .selectExpr(
                "int(id % 2) AS site",
                "hash(id) AS wide", "if(id % 9 = 0, NULL, sin(id) * 40) AS level");
    String table = s3.path("lake/generated-" + batched).replace("s3:", "s3a:");
    plain.write().format("authcsher").option("batched", batched).partitionBy("site").save(table);
    List<String> seals = s3.store("results").list("seals");
    assertMatches(
        plain, spark.read().format("authcsher").load(table), "site", List.of("wide", "level"));

    Row squares =
        Application.named("default")
            .openWithBounds(
                spark
                    .read()
                    .format("authcsher")
                    .load(table)
                    .agg(he_sum(he_mul(col("level"), col("level")))))
            .first();
    assertThat(squares.getDouble(0))
        .isCloseTo(
            plain.selectExpr("sum(level * level)").first().getDouble(0),
            within(squares.getDouble(1)));
    assertThat(s3.store("results").list("seals")).isEqualTo(seals);

    // A result that is collected may be opened later, so its seals stay in the shared store.
    spark
        .read()
        .format("authcsher")
        .options(Map.of("view", "sums", "precision", "approximate"))
        .load(table)
        .agg(he_sum(col("wide")))
        .collectAsList();
    assertThat(s3.store("results").list("seals")).hasSizeGreaterThan(seals.size());
  }

  @Test
  void sqlAndAuditSumsCrossExecutorsUnderKryo() {
    Dataset<Row> plain = spark.range(0, 100, 1, 2).selectExpr("id % 2 AS site", "id AS x");
    String table = s3.path("lake/sql");
    plain.write().format("authcsher").option("clear", "site").save(table);
    Dataset<Row> compiled =
        AuthCsher.sql(spark, "SELECT sum(x) FROM `" + table + "` GROUP BY site ORDER BY site");
    assertThat(Application.only().open(compiled).collectAsList()).hasToString("[[2450], [2500]]");

    AuditKey key = AuditKey.generate(2048);
    key.save(folder.resolve("home/audit/default.key"));
    String dataset = s3.path("lake/audited");
    Audit.write(plain, dataset, Map.of("clear", "site"));
    Receipt receipt = Audit.sum(spark, dataset, AuditQuery.TOTAL);
    Totals totals =
        AuditDataset.at(dataset, folder.resolve("home"), Map.of())
            .open(key, AuditQuery.TOTAL, receipt);
    assertThat(totals.groups().get(0).sums().get("x")).isEqualByComparingTo("4950");
  }

  @Test
  void taxiTrips() {
    Dataset<Row> plain =
        spark
            .range(0, 10_000, 1, 1)
            .selectExpr(
                "if(id % 97 = 0, NULL, int(id % 2)) AS vendor_id",
                "timestamp_seconds(1577836800 + id * 251) AS pickup_datetime",
                "if(id % 97 = 0, NULL, int(id % 7)) AS passenger_count",
                "pmod(hash(id), 3000) / 100 AS trip_distance",
                "if(id % 50 = 0, 'Y', 'N') AS store_and_fwd_flag",
                "int(id % 5 + 1) AS payment_type",
                "pmod(hash(id, 1), 1500) / 100 AS tip_amount",
                "CAST(pmod(hash(id, 2), 9000) / 100 - 5 AS DECIMAL(10, 2)) AS total_amount");
    plain
        .write()
        .format("authcsher")
        .option("clear", "store_and_fwd_flag,payment_type")
        .partitionBy("vendor_id")
        .save(s3.path("lake/taxi"));
    Dataset<Row> sums =
        spark
            .read()
            .format("authcsher")
            .option("view", "sums")
            .option("groupBy", "payment_type")
            .load(s3.path("lake/taxi"));
    assertMatches(
        plain,
        sums,
        "payment_type",
        List.of("passenger_count", "trip_distance", "tip_amount", "total_amount"));
    Dataset<Row> exact =
        spark.read().format("authcsher").option("precision", "exact").load(s3.path("lake/taxi"));
    assertThat(
            Application.named("default")
                .open(exact.agg(he_sum(col("total_amount"))))
                .first()
                .getDecimal(0))
        .isEqualTo(plain.agg(sum("total_amount")).first().getDecimal(0));
    Dataset<Row> clear =
        spark.read().format("authcsher").option("view", "clear").load(s3.path("lake/taxi"));
    assertThat(clear.collectAsList()).containsExactlyInAnyOrderElementsOf(plain.collectAsList());
  }

  @Test
  void featuresOfManyMagnitudes() {
    Dataset<Row> plain =
        spark
            .range(0, 569, 1, 1)
            .selectExpr("id AS patient", "if(id % 3 = 0, 'M', 'B') AS diagnosis");
    for (int digits = -4; digits < 4; digits++) {
      plain = plain.withColumn("f" + (digits + 4), rand(digits).multiply(Math.pow(10, digits)));
    }
    plain
        .write()
        .format("authcsher")
        .option("clear", "patient")
        .partitionBy("diagnosis")
        .save(s3.path("lake/features"));
    assertMatches(
        plain,
        spark.read().format("authcsher").load(s3.path("lake/features")),
        "diagnosis",
        List.of(plain.columns()).subList(2, 10));
  }

  @Test
  void aClusterNeedsASealStoreAndATableWithinTheRoots() {
    spark.range(3).write().format("authcsher").save(s3.path("results/outside"));
    assertThatThrownBy(() -> spark.read().format("authcsher").load(s3.path("results/outside")))
        .isInstanceOf(DeniedException.class);
    SparkSession bare = spark.newSession();
    bare.conf().set("spark.authcsher.seals", "");
    SparkSession.setActiveSession(bare);
    try {
      assertThatThrownBy(
              () ->
                  bare.read()
                      .format("authcsher")
                      .option("view", "blocks")
                      .load(s3.path("lake/any")))
          .hasMessageContaining("spark.authcsher.seals");
    } finally {
      SparkSession.setActiveSession(spark);
    }
  }

  private static void assertMatches(
      Dataset<Row> plain, Dataset<Row> encrypted, String key, List<String> columns) {
    List<Row> expected =
        aggregate(
                plain,
                key,
                columns,
                column ->
                    Stream.of(
                        sum(column.cast("double")), count(column), avg(column.cast("double"))))
            .orderBy(key)
            .collectAsList();
    Dataset<Row> compiled =
        aggregate(
            encrypted,
            key,
            columns,
            column -> Stream.of(he_sum(column), he_count(column), he_avg(column)));
    List<Row> actual =
        Application.named("default").openWithBounds(compiled).orderBy(key).collectAsList();
    assertThat(actual).hasSameSizeAs(expected).hasSizeGreaterThan(1);
    for (int row = 0; row < actual.size(); row++) {
      assertThat(actual.get(row).get(0)).isEqualTo(expected.get(row).get(0));
      for (int cell = 1; cell < expected.get(row).size(); cell++) {
        Object answer = actual.get(row).get(2 * cell - 1);
        if (answer instanceof Double number) {
          // The answer is exact, and Spark's own sum of doubles is not.
          double sparks = expected.get(row).getDouble(cell);
          assertThat(number).isCloseTo(sparks, within(1e-9 * Math.abs(sparks)));
          assertThat(actual.get(row).getDouble(2 * cell)).isLessThanOrEqualTo(Math.ulp(number));
        } else {
          assertThat(answer).isEqualTo(expected.get(row).get(cell));
        }
      }
    }
  }

  private static Dataset<Row> aggregate(
      Dataset<Row> rows,
      String key,
      List<String> columns,
      Function<Column, Stream<Column>> aggregates) {
    Column[] all =
        columns.stream().flatMap(name -> aggregates.apply(col(name))).toArray(Column[]::new);
    return rows.groupBy(key).agg(all[0], Arrays.copyOfRange(all, 1, all.length));
  }

  @Test
  void aPoolInS3IsSearchedByBothExecutors() {
    PoolKey ours = PoolKey.generate();
    Pool pool =
        Pool.at(s3.path("lake/pool"), folder.resolve("home"), Map.of())
            .create(PoolLayout.numbers(List.of(PoolLayout.Column.of("cases", 0, 7))));
    pool.contributeNumbers(ours.publicKey(pool), List.of(List.of(7), List.of(2), List.of(5)));
    pool.contributeNumbers(PoolKey.generate().publicKey(pool), List.of(List.of(1), List.of(6)));

    assertThat(
            ours.open(Pools.search(spark, s3.path("lake/pool"), pool.ask(ours, PoolQuery.sum()))))
        .isEqualTo(new PoolAnswer.Sum(3, Map.of("cases", BigDecimal.valueOf(14))));
  }
}
