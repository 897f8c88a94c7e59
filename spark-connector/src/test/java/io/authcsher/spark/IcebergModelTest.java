package io.authcsher.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.authcsher.lake.Home;
import io.authcsher.lake.Upkeep;
import io.authcsher.spark.Catalogs.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the same random commands on a table of ours and on one of Iceberg's, and compares them. */
class IcebergModelTest {
  static final AtomicReference<Path> LOG = new AtomicReference<>();

  Table ours = Catalogs.SESSION.newTable();
  final SparkSession spark = ours.spark();
  Table iceberg = new Table(spark, "iceberg.db." + ours.name());
  final List<String> steps = new ArrayList<>();

  @BeforeEach
  void startIceberg() {
    spark.conf().set("spark.sql.catalog.iceberg", "org.apache.iceberg.spark.SparkCatalog");
    spark
        .conf()
        .set(
            "spark.sql.catalog.iceberg.catalog-impl",
            "org.apache.iceberg.inmemory.InMemoryCatalog");
    spark.conf().set("spark.sql.catalog.iceberg.cache-enabled", false);
    spark.sql("CREATE NAMESPACE IF NOT EXISTS iceberg.db");
    spark
        .udf()
        .register(
            "failing",
            (UDF1<Integer, Integer>) IcebergModelTest::failForSome,
            DataTypes.IntegerType);
    spark
        .udf()
        .register(
            "losing_log",
            (UDF1<Integer, Integer>) IcebergModelTest::loseLog,
            DataTypes.IntegerType);
  }

  @AfterEach
  void restore() {
    spark.conf().unset("spark.sql.sources.partitionOverwriteMode");
    SparkSession.setActiveSession(LocalSpark.SPARK);
  }

  @Test
  @Tag("heavy")
  void theContentsAgreeAfterEachStep() throws IOException {
    run(1, 40);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 4, 5})
  @Tag("slow")
  void theyAgreeOverLongerRuns(int seed) throws IOException {
    run(seed, 80);
  }

  void run(int seed, int count) throws IOException {
    Random random = new Random(seed);
    RandomCommands commands = new RandomCommands(random);
    both(RandomCommands.create());
    for (int step = 0; step < count; step++) {
      spark
          .conf()
          .set(
              "spark.sql.sources.partitionOverwriteMode",
              random.nextBoolean() ? "static" : "dynamic");
      StructType columns = spark.table(iceberg.name()).schema();
      switch (random.nextInt(16)) {
        case 0, 1 -> withLostLog(commands.next(columns, "losing_log"));
        case 2, 3 -> withFailingTask(commands.next(columns, "failing"));
        case 4 -> keepUp(random);
        case 5 -> renameOrStartAgain(random);
        default -> both(commands.next(columns, "abs"));
      }
      assertThat(spark.table(ours.name()).dtypes())
          .as("%s", steps)
          .isEqualTo(spark.table(iceberg.name()).dtypes());
      assertThat(ours.stored())
          .as("%s", steps)
          .containsExactlyInAnyOrderElementsOf(contents(iceberg.sql("SELECT * FROM @")));
      if (step % 10 == 9) {
        String query =
            "SELECT p, count(*), count(%s) FROM @ GROUP BY p"
                .formatted(spark.table(ours.name()).drop("k", "p").columns()[0]);
        assertThat(ours.ask(query))
            .as("%s", steps)
            .containsExactlyInAnyOrderElementsOf(iceberg.sql(query));
      }
    }
  }

  void both(String statement) {
    Throwable refusal = attempt(iceberg, statement);
    Throwable own = attempt(ours, statement);
    assertThat(own == null)
        .as("%s gave %s here, and %s in Iceberg", steps, own, refusal)
        .isEqualTo(refusal == null);
  }

  /** The two may test different records, so the function can fail for one alone. */
  void withFailingTask(String statement) {
    Throwable failure = attempt(ours, statement);
    if (failure == null) {
      assertThat(attempt(iceberg, statement.replace("failing(", "abs("))).isNull();
    } else {
      assertThat(failure).hasStackTraceContaining("injected");
    }
  }

  /**
   * The table's log goes once tasks run, so that their files are stored and their commit is not.
   */
  void withLostLog(String statement) throws IOException {
    Path log = Path.of(ours.location(), "_log");
    LOG.set(log);
    Throwable failure = attempt(ours, statement);
    if (LOG.getAndSet(null) == null) {
      Files.delete(log);
      Files.move(log.resolveSibling("_aside"), log);
    }
    if (failure == null) {
      assertThat(attempt(iceberg, statement.replace("losing_log(", "abs("))).isNull();
    }
  }

  void keepUp(Random random) {
    steps.add("upkeep");
    Upkeep upkeep = Home.open(LocalSpark.HOME).producer().upkeep(ours.name());
    if (random.nextBoolean()) {
      upkeep.rewrite();
    }
    upkeep.checkpoint();
    upkeep.vacuum(Duration.ZERO);
    upkeep.scrub();
  }

  void renameOrStartAgain(Random random) {
    if (random.nextInt(3) == 0) {
      both("DROP TABLE @");
      both(RandomCommands.create());
      return;
    }
    String name = ours.name() + "r";
    ours.sql("ALTER TABLE @ RENAME TO " + name);
    iceberg.sql("ALTER TABLE @ RENAME TO db." + name);
    ours = new Table(spark, name);
    iceberg = new Table(spark, "iceberg.db." + name);
  }

  Throwable attempt(Table table, String statement) {
    if (table.equals(ours)) {
      steps.add(statement);
    }
    return catchThrowable(
        () -> table.sql(statement.replace("$", table.equals(ours) ? "authcsher" : "iceberg")));
  }

  /** A protected zero has no sign. */
  static List<String> contents(List<String> rows) {
    return rows.stream().map(row -> row.replaceAll("-0\\.0\\b", "0.0")).toList();
  }

  static Integer failForSome(Integer key) {
    if (key % 3 == 0) {
      throw new IllegalStateException("injected");
    }
    return key;
  }

  static Integer loseLog(Integer key) throws IOException {
    Path log = LOG.getAndSet(null);
    if (log != null) {
      Files.move(log, log.resolveSibling("_aside"));
      Files.createFile(log);
    }
    return key;
  }
}
