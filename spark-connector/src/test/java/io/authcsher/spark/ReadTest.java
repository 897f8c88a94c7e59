package io.authcsher.spark;

import static io.authcsher.spark.LocalSpark.APPLICATION;
import static io.authcsher.spark.LocalSpark.SPARK;
import static io.authcsher.spark.LocalSpark.assertOpensTo;
import static io.authcsher.spark.LocalSpark.reader;
import static io.authcsher.spark.functions.he_add;
import static io.authcsher.spark.functions.he_avg;
import static io.authcsher.spark.functions.he_count;
import static io.authcsher.spark.functions.he_mul;
import static io.authcsher.spark.functions.he_sub;
import static io.authcsher.spark.functions.he_sum;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.InvalidInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("heavy")
class ReadTest {
  static final Dataset<Row> PLAIN =
      SPARK
          .range(0, 30_000, 1, 2)
          .selectExpr(
              "if(id % 3 = 0, NULL, int(id % 3)) AS key",
              "id",
              "int(id % 2) AS day",
              "sin(id) * 100 AS x",
              "if(id % 7 = 0, NULL, decimal(id % 500)) AS y");

  @BeforeAll
  static void write() {
    PLAIN
        .write()
        .format("authcsher")
        .option("clear", "id,day")
        .option("stripe.lanes", 2000)
        .partitionBy("key")
        .save("read");
  }

  static Dataset<Row> blocks() {
    return reader().load("read");
  }

  @ParameterizedTest
  @ValueSource(strings = {"blocks", "sums"})
  void aggregatesMatchSpark(String view) {
    assertOpensTo(
        reader()
            .option("view", view)
            .load("read")
            .groupBy("key")
            .agg(he_sum(col("x")).as("s"), he_count(col("y")).as("n"), he_avg(col("y")).as("m")),
        PLAIN
            .groupBy("key")
            .agg(expr("sum(x) AS s"), expr("count(y) AS n"), expr("avg(double(y)) AS m")));
  }

  @Test
  void arithmeticMatchesSpark() {
    assertOpensTo(
        blocks()
            .agg(
                he_sum(he_mul(col("x"), col("y"))).as("a"),
                he_avg(he_add(col("x"), col("y"))).as("b"),
                he_sub(he_sum(col("y")), he_sum(col("x"))).as("c")),
        PLAIN.selectExpr("sum(x * y) AS a", "avg(x + y) AS b", "sum(y) - sum(x) AS c"));
  }

  @Test
  void aGroupedClearColumnIsAScalar() {
    assertOpensTo(
        reader()
            .option("groupBy", "day")
            .load("read")
            .where("day = 1")
            .agg(he_sum(col("y")).as("s")),
        PLAIN.where("day = 1").selectExpr("sum(y) AS s"));
  }

  @Test
  void aBlockOpensToArraysThatLineUpWithItsClearColumns() {
    Dataset<Row> records =
        APPLICATION.open(blocks().select("id", "y")).selectExpr("inline(arrays_zip(id, y))");
    assertThat(records.collectAsList())
        .hasSize(30_000)
        .allMatch(
            row ->
                row.getLong(0) % 7 == 0
                    ? row.isNullAt(1)
                    : row.getDouble(1) == (double) (row.getLong(0) % 500));
    assertThat(APPLICATION.open(blocks().agg(he_count(col("x")))).columns())
        .containsExactly("he_count(x)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "key = 1|2",
        "key IS NULL|2",
        "key <> 1|2",
        "key IN (1, 2)|4",
        "key > 1 OR key IS NULL|4",
        "NOT (key <= 1 AND key IS NOT NULL)|4",
        "key % 2 = 0|4",
        "key = 9|0"
      })
  void partitionFiltersPruneFiles(String filter, int files) {
    Dataset<Row> compiled =
        blocks().where(filter).agg(he_sum(col("y")).as("s"), he_count(col("x")).as("n"));
    assertThat(compiled.queryExecution().executedPlan().toString()).contains(files + " of 6 files");
    assertOpensTo(compiled, PLAIN.where(filter).selectExpr("sum(y) AS s", "count(x) AS n"));
  }

  @Test
  void columnsThatAreNotSelectedAreNotRetrieved() throws IOException {
    SPARK.sql("SELECT 1 AS a, 2 AS b").write().format("authcsher").save("pruned");
    try (Stream<Path> files = Files.list(LocalSpark.HOME.resolve("lake/pruned/data/default"))) {
      Path shares = files.findFirst().orElseThrow();
      Files.write(shares, Arrays.copyOf(Files.readAllBytes(shares), (int) Files.size(shares) - 1));
    }
    assertThat(APPLICATION.open(reader().load("pruned").agg(he_sum(col("a")))).first().getDouble(0))
        .isEqualTo(1);
    assertThat(reader().load("pruned").count()).isEqualTo(1);
    assertThatThrownBy(() -> APPLICATION.open(reader().load("pruned")))
        .isInstanceOf(IntegrityException.class)
        .hasMessageContaining("cut short");
  }

  static Stream<Named<UnaryOperator<Dataset<Row>>>> detours() {
    FilterFunction<Row> failsOnce =
        row -> {
          if (TaskContext.get().attemptNumber() == 0) {
            throw new IllegalStateException("first attempt");
          }
          return true;
        };
    return Stream.of(
        Named.of("limit", rows -> rows.limit(1)),
        Named.of("cache", rows -> rows.cache()),
        Named.of("shuffle", rows -> rows.repartition(3)),
        Named.of("join", rows -> rows.join(SPARK.range(3).selectExpr("int(id) AS key"), "key")),
        Named.of("retry", rows -> rows.filter(failsOnce)),
        Named.of(
            "parquet",
            rows -> {
              String path = LocalSpark.HOME.resolve("parquet-" + UUID.randomUUID()).toString();
              rows.write().parquet(path);
              return SPARK.read().parquet(path);
            }));
  }

  @ParameterizedTest
  @MethodSource("detours")
  void sealsFollowAValueThroughAnyOperation(
      UnaryOperator<Dataset<Row>> detour, @TempDir Path empty) {
    Dataset<Row> rows = detour.apply(blocks().where("key = 2").select("key", "id", "y"));
    Dataset<Row> compiled =
        rows.agg(he_sum(col("y")).as("s"), expr("flatten(collect_list(id)) AS ids"));
    Row answer = APPLICATION.allowingUnsigned().openWithBounds(compiled).first();
    double expected =
        answer.<Long>getList(2).stream().filter(id -> id % 7 != 0).mapToLong(id -> id % 500).sum();
    assertThat(answer.getDouble(0)).isPositive().isCloseTo(expected, within(answer.getDouble(1)));

    Dataset<Row> collected = SPARK.createDataFrame(compiled.collectAsList(), compiled.schema());
    SPARK.conf().set("spark.authcsher.seals", empty.toString());
    try {
      assertThatThrownBy(() -> APPLICATION.allowingUnsigned().open(collected))
          .hasMessageContaining("is missing");
    } finally {
      SPARK.conf().unset("spark.authcsher.seals");
      rows.unpersist();
    }
  }

  @Test
  void everyAttemptDealsBlocksToTheSamePartitions() {
    Supplier<List<Row>> dealt =
        () ->
            blocks()
                .select("id", "x")
                .repartition(3)
                .selectExpr("spark_partition_id()", "id[0]", "length(x.encrypted) > 0")
                .collectAsList();
    List<Row> first = dealt.get();
    assertThat(first).hasSize(18).containsExactlyInAnyOrderElementsOf(dealt.get());
    assertThat(first.stream().map(row -> row.getInt(0)).distinct()).hasSizeGreaterThan(1);
  }

  @Test
  void tooLittleDepthIsNamed() {
    assertThatThrownBy(() -> reader().option("depth", 20).load("read").explain())
        .hasMessageContaining("--depth 20");
    assertThatThrownBy(
            () ->
                APPLICATION.open(
                    reader().option("depth", 0).load("read").select(he_mul(col("x"), col("x")))))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("'depth'");
  }

  @Test
  void aFrameThatIsUsedTwiceIsRetrievedOnce() {
    Dataset<Row> total = blocks().where("key = 1").agg(he_sum(col("y")));
    Dataset<Row> twice = total.union(total);
    Dataset<Row> different = total.union(blocks().where("key = 2").agg(he_sum(col("y"))));
    Stream.of(twice, different).forEach(Dataset::collectAsList);
    assertThat(twice.queryExecution().executedPlan().toString()).contains("ReusedExchange");
    assertThat(different.queryExecution().executedPlan().toString())
        .doesNotContain("ReusedExchange");
  }

  @Test
  void metricsAddUpOverTheReadersOfOneTask() {
    SPARK
        .range(0, 655_001, 1, 2)
        .selectExpr("int(id % 9) AS x")
        .write()
        .format("authcsher")
        .option("nullable.x", false)
        .save("metered");
    Dataset<Row> sums =
        reader().option("view", "sums").option("precision", "approximate").load("metered");
    assertThat(sums.rdd().getNumPartitions()).isEqualTo(2);
    Dataset<Row> coalesced = sums.coalesce(1);
    coalesced.collectAsList();
    assertThat(
            coalesced
                .queryExecution()
                .executedPlan()
                .collectLeaves()
                .head()
                .longMetric("values folded into seals")
                .value())
        .isEqualTo(655_001);
  }
}
