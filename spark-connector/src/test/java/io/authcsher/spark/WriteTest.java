package io.authcsher.spark;

import static io.authcsher.spark.LocalSpark.SPARK;
import static io.authcsher.spark.LocalSpark.clear;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.udf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.InvalidInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WriteTest {
  private static final CountDownLatch FIRST_TASK_DONE = new CountDownLatch(1);

  final String table = "t" + UUID.randomUUID();

  static DataFrameWriter<Row> writer(String query) {
    return SPARK.sql(query).write().format("authcsher");
  }

  List<Path> storedFiles() throws IOException {
    try (Stream<Path> files = Files.walk(LocalSpark.HOME.resolve("lake").resolve(table))) {
      return files.filter(Files::isRegularFile).sorted().toList();
    }
  }

  @Test
  void theClearViewGivesEveryTypeAndNameBack() {
    Dataset<Row> data =
        SPARK.sql(
            """
            SELECT * FROM VALUES
              (true, 1Y, 2S, 3, 4L, 17.99F, 0.001D, 12.345BD, DATE '1500-03-01', TIMESTAMP '1850-01-01 01:02:03.000004', TIMESTAMP_NTZ '2020-01-01 00:00:00', 'a,b', X'00ff', DATE '2020-02-29'),
              (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)
            AS t(flag, b, s, `a.b`, `x y`, `f[0]`, `d``d`, dec, day, time, local, `p,q`, bytes, `part.day`)
            """);
    data.write()
        .format("authcsher")
        .option("Clear", "`p,q`, bytes")
        .partitionBy("part.day")
        .save(table);
    assertThat(clear(table).schema().catalogString()).isEqualTo(data.schema().catalogString());
    assertThat(clear(table).exceptAll(data).union(data.exceptAll(clear(table))).count()).isZero();
  }

  @Test
  void theFourSaveModes() {
    writer("SELECT 1 AS a, 'x' AS p").partitionBy("p").save(table);
    assertThatThrownBy(() -> writer("SELECT 0 AS a").save(table)).hasMessageContaining("exists");
    writer("SELECT 0 AS a").mode("ignore").save(table);
    writer("SELECT 'y' AS P, 2 AS A").mode("append").save(table);
    assertThat(clear(table).collectAsList())
        .containsExactly(RowFactory.create(1, "x"), RowFactory.create(2, "y"));
    clear(table)
        .selectExpr("a * 100 AS b")
        .write()
        .format("authcsher")
        .mode("overwrite")
        .save(table);
    assertThat(clear(table).collectAsList())
        .containsExactly(RowFactory.create(100), RowFactory.create(200));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          append    | SELECT if(id = 9, 1e6D, 1D) AS x FROM range(0, 10, 1, 1) | outside its bounds
          append    | SELECT double('NaN') AS x                                | NaN
          overwrite | SELECT double('NaN') AS x                                | NaN
          overwrite | SELECT 1D AS x, 'secret' AS name                         | option 'clear'
          overwrite | SELECT array(1) AS x                                     | Flatten it
          overwrite | SELECT 1 AS x, 2 AS X                                    | Two columns
          append    | SELECT 1L AS x                                           | Cast it
          append    | SELECT 1D AS x, 2 AS y                                   | no column 'y'
          """)
  void badInputLeavesTheTableAsItWas(String mode, String query, String cause) throws IOException {
    writer("SELECT 1D AS x").option("bounds.x", "0..9").save(table);
    List<Path> before = storedFiles();
    assertThatThrownBy(() -> writer(query).mode(mode).save(table))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining(cause);
    assertThat(storedFiles()).isEqualTo(before);
  }

  @Test
  void aFailedJobRemovesTheFilesOfItsFinishedTasks() throws Exception {
    writer("SELECT 1L AS x").option("bounds.x", "0..9").save(table);
    List<Path> before = storedFiles();
    UDF1<Long, Long> late =
        id -> {
          if (id > 0) {
            assertThat(FIRST_TASK_DONE.await(5, TimeUnit.MINUTES)).isTrue();
          }
          return id * 1000;
        };
    Dataset<Row> data =
        SPARK.range(0, 2, 1, 2).select(udf(late, DataTypes.LongType).apply(col("id")).as("x"));
    SparkListener listener =
        new SparkListener() {
          @Override
          public void onTaskEnd(SparkListenerTaskEnd task) {
            if (task.taskInfo().successful()) {
              FIRST_TASK_DONE.countDown();
            }
          }
        };
    // The tasks of earlier jobs must not reach the listener.
    SPARK.sparkContext().listenerBus().waitUntilEmpty();
    SPARK.sparkContext().addSparkListener(listener);
    try {
      assertThatThrownBy(() -> data.write().format("authcsher").mode("append").save(table))
          .hasMessageContaining("outside its bounds");
    } finally {
      SPARK.sparkContext().removeSparkListener(listener);
    }
    assertThat(storedFiles()).isEqualTo(before);
  }

  @Test
  void aRetriedTaskCommitsItsRecordsOnce() {
    MapFunction<Long, Long> failsOnce =
        id -> {
          if (id == 1_100_000 && TaskContext.get().attemptNumber() == 0) {
            throw new IllegalStateException("after one whole file");
          }
          return id;
        };
    SPARK
        .range(0, 1_200_000, 1, 1)
        .map(failsOnce, Encoders.LONG())
        .write()
        .format("authcsher")
        .option("bounds.value", "0..2000000")
        .option("nullable.value", false)
        .save(table);
    assertThat(clear(table).selectExpr("count(*)", "sum(value)").first())
        .isEqualTo(RowFactory.create(1_200_000L, 1_199_999L * 600_000));
  }

  @Test
  void mistakesInOptionsAreNamed() {
    assertThatThrownBy(() -> writer("SELECT 1 AS x").option("bound.x", "0..1").save(table))
        .hasMessageContaining("Unknown option 'bound.x'");
    assertThatThrownBy(() -> writer("SELECT 1 AS x").save())
        .hasMessageContaining("No table was named");
    assertThatThrownBy(() -> clear(table)).hasMessageContaining("knows no table");
    writer("SELECT 1 AS x").save(table);
    assertThatThrownBy(() -> LocalSpark.reader().option("veiw", "clear").load(table))
        .hasMessageContaining("Unknown option 'veiw'");
    assertThatThrownBy(() -> LocalSpark.reader().schema("x int").load(table).count())
        .hasMessageContaining("own schema");
  }
}
