package io.authcsher.spark;

import static io.authcsher.spark.LocalSpark.SPARK;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

/** Clear columns on their way from Parquet into Spark, and into a query's bounds. */
class ClearColumnsTest {
  private static final List<String> TYPES =
      List.of(
          "BOOLEAN",
          "SHORT",
          "INT",
          "LONG",
          "FLOAT",
          "DOUBLE",
          "DECIMAL(9, 2)",
          "DECIMAL(38, 20)",
          "STRING",
          "TIMESTAMP");

  /** The records fill more than one of Spark's batches, and the texts outgrow a dictionary. */
  @Test
  void everyTypeReadsBackAsItWasWritten() {
    Dataset<Row> plain =
        SPARK
            .range(0, 9000, 1, 1)
            .selectExpr(
                "id",
                "if(id % 7 = 0, NULL, id % 200 - 100) AS n",
                "concat(repeat('é', 99), id) AS text",
                "int(id / 8500) AS part")
            .selectExpr(
                "*",
                "date_add(DATE'1500-01-01', int(n)) AS day",
                "CAST(text AS BINARY) AS bytes",
                "CAST(n AS BYTE) AS tiny");
    for (int at = 0; at < TYPES.size(); at++) {
      plain = plain.withColumn("c" + at, plain.col("n").cast(TYPES.get(at)));
    }
    String clear = String.join(",", plain.drop("part").columns());
    plain
        .selectExpr("*", "1 AS x")
        .write()
        .format("authcsher")
        .option("clear", clear)
        .partitionBy("part")
        .save("every_clear_type");
    for (boolean columnar : List.of(true, false)) {
      SparkSession session = SPARK.newSession();
      session.conf().set("spark.sql.parquet.enableVectorizedReader", columnar);
      Dataset<Row> read = AuthCsher.table(session, "every_clear_type").selectExpr(plain.columns());

      assertThat(read.exceptAll(plain).unionAll(plain.exceptAll(read)).collectAsList()).isEmpty();
      assertThat(read.queryExecution().executedPlan().collectLeaves().head().supportsColumnar())
          .isEqualTo(columnar);
    }
  }

  @Test
  void aStoredColumnsRangeSparesTheSurveyUnlessAFilterCouldNarrowIt() throws TimeoutException {
    Queries.store(
        "weighted",
        SPARK.range(100).selectExpr("int(id) AS x", "if(id = 7, NULL, -1000000 * id + 5) AS w"),
        Map.of("clear", "w"));
    String sum = "SELECT sum(x * w) FROM weighted";
    assertThat(jobsOf(sum + " WHERE w % 2 <> 0")).isEqualTo(jobsOf(sum) + 1);
    Queries.assertAgrees("weighted", sum);
  }

  private static int jobsOf(String sql) throws TimeoutException {
    AtomicInteger jobs = new AtomicInteger();
    SparkListener counter =
        new SparkListener() {
          @Override
          public void onJobStart(SparkListenerJobStart job) {
            jobs.incrementAndGet();
          }
        };
    SPARK.sparkContext().listenerBus().waitUntilEmpty();
    SPARK.sparkContext().addSparkListener(counter);
    LocalSpark.APPLICATION.open(AuthCsher.sql(SPARK, sql, Queries.DEFAULT));
    SPARK.sparkContext().listenerBus().waitUntilEmpty();
    SPARK.sparkContext().removeSparkListener(counter);
    return jobs.get();
  }
}
