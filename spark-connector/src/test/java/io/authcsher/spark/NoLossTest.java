package io.authcsher.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.authcsher.lake.Home;
import io.authcsher.spark.Catalogs.Table;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.assertj.core.api.ThrowableAssert;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** With a catalog of ours each command here works. Without one, it may also be refused whole. */
@Tag("heavy")
class NoLossTest {
  static final String FAILING =
      "SELECT 'b' AS k, if(id = 1, cast(raise_error('broken') AS INT), 1) AS x FROM range(0, 2, 1,"
          + " 2)";

  @AfterEach
  void leaveTheUsualSessionActive() {
    SparkSession.setActiveSession(LocalSpark.SPARK);
  }

  /** Returns true if the command worked. */
  static boolean worksOrLosesNothing(
      Catalogs kind, Table table, ThrowableAssert.ThrowingCallable command) {
    List<String> before = table.stored();
    Throwable refusal = catchThrowable(command);
    if (refusal != null) {
      assertThat(kind).as("%s", refusal).isEqualTo(Catalogs.NONE);
      assertThat(table.stored()).isEqualTo(before);
    }
    return refusal == null;
  }

  @ParameterizedTest
  @EnumSource(Catalogs.class)
  void saveAsTableReplacesATable(Catalogs kind) {
    Table table = kind.newTable().created();
    assertThatThrownBy(
        () ->
            table.writer(FAILING).option("clear", "k").mode("overwrite").saveAsTable(table.name()));
    assertThat(table.stored()).containsExactly("a,17");
    if (worksOrLosesNothing(
        kind,
        table,
        () ->
            table
                .writer("SELECT 'b' AS k, 1 AS x")
                .option("clear", "k")
                .mode("overwrite")
                .saveAsTable(table.name()))) {
      assertThat(table.stored()).containsExactly("b,1");
    }
  }

  @ParameterizedTest
  @EnumSource(Catalogs.class)
  void aReplacementThatFailsLeavesTheTable(Catalogs kind) {
    Table table = kind.newTable().created();
    String replace = "CREATE OR REPLACE TABLE @ USING authcsher OPTIONS (clear 'k') AS ";
    for (String statement :
        List.of(
            replace + FAILING,
            replace + "SELECT 'b' AS k, 'text' AS x",
            "CREATE OR REPLACE TABLE @ USING parquet AS " + FAILING)) {
      assertThatThrownBy(() -> table.sql(statement));
      assertThat(table.stored()).containsExactly("a,17");
    }
    if (worksOrLosesNothing(kind, table, () -> table.sql(replace + "SELECT k, 2L AS y FROM @"))) {
      assertThat(table.ask("SELECT k, y FROM @")).containsExactly("a,2");
    }
  }

  @ParameterizedTest
  @EnumSource(Catalogs.class)
  void aWriterOfAnotherFormatDoesNotTakeTheTablesPlace(Catalogs kind) {
    Table table = kind.newTable().created();
    assertThatThrownBy(
        () ->
            table
                .spark()
                .sql(FAILING)
                .write()
                .format("parquet")
                .mode("overwrite")
                .saveAsTable(table.name()));
    assertThat(table.stored()).containsExactly("a,17");
  }

  @ParameterizedTest
  @EnumSource(Catalogs.class)
  void insertIntoReplacesOnlyWhatItsConditionSays(Catalogs kind) {
    Table table = kind.newTable().created();
    table.sql("INSERT INTO @ VALUES ('b', 1)");
    if (worksOrLosesNothing(
        kind,
        table,
        () ->
            table
                .writer("SELECT 'b', 2")
                .mode("overwrite")
                .option("replaceWhere", "k = 'b'")
                .insertInto(table.name()))) {
      assertThat(table.stored()).containsExactlyInAnyOrder("a,17", "b,2");
    }
    // Without a format, Spark itself may drop the option.
    worksOrLosesNothing(
        Catalogs.NONE,
        table,
        () ->
            table
                .spark()
                .sql("SELECT 'b', 3")
                .write()
                .mode("overwrite")
                .option("replaceWhere", "k = 'b'")
                .insertInto(table.name()));
    assertThat(table.stored()).contains("a,17").hasSize(2);
  }

  @ParameterizedTest
  @EnumSource(Catalogs.class)
  void aRenamedTableKeepsItsRecordsAndFreesItsName(Catalogs kind) {
    Table table = kind.newTable().created();
    Table renamed = new Table(table.spark(), table.name() + "u");
    table.sql("ALTER TABLE @ RENAME TO " + renamed.name().replace("lake.", ""));
    assertThat(renamed.ask("SELECT count(*), sum(x) FROM @")).containsExactly("1,17");
    assertThat(table.spark().catalog().tableExists(table.name())).isFalse();

    table.created().sql("INSERT INTO @ VALUES ('b', 1)", "DROP TABLE @");
    assertThat(renamed.stored()).containsExactly("a,17");
  }

  @ParameterizedTest
  @EnumSource(Catalogs.class)
  void columnsAreAddedRenamedAndDropped(Catalogs kind) {
    Table table = kind.newTable().created();
    if (worksOrLosesNothing(kind, table, () -> table.sql("ALTER TABLE @ ADD COLUMNS (y INT)"))) {
      table.sql(
          "INSERT INTO @ VALUES ('b', 1, 5)",
          "ALTER TABLE @ RENAME COLUMN x TO z",
          "ALTER TABLE @ RENAME COLUMN k TO x");
      assertThat(table.stored()).containsExactly("a,17,null", "b,1,5");
      table.sql("ALTER TABLE @ DROP COLUMN y", "ALTER TABLE @ ADD COLUMNS (y INT)");
      assertThat(table.ask("SELECT x, sum(z), sum(y) FROM @ GROUP BY x ORDER BY x"))
          .containsExactly("a,17,null", "b,1,null");
    }
  }

  @ParameterizedTest
  @EnumSource(Catalogs.class)
  void aWritersOptionsHold(Catalogs kind) throws Exception {
    Table saved = kind.newTable();
    saved
        .writer("SELECT 'a' AS k, 17 AS x")
        .option("clear", "k")
        .option("bounds.x", "0..20")
        .saveAsTable(saved.name());
    Table created = kind.newTable();
    created
        .spark()
        .sql("SELECT 'a' AS k, 17 AS x")
        .writeTo(created.name())
        .using("authcsher")
        .option("clear", "k")
        .option("bounds.x", "0..20")
        .create();
    for (Table table : List.of(saved, created)) {
      assertThat(table.sql("SELECT k FROM @")).containsExactly("a");
      assertThatThrownBy(() -> table.sql("INSERT INTO @ VALUES ('b', 21)"))
          .hasMessageContaining("outside its bounds");
    }
    if (worksOrLosesNothing(
        kind,
        saved,
        () ->
            saved
                .spark()
                .sql("SELECT 'b' AS k, 21 AS x")
                .writeTo(saved.name())
                .option("bounds.x", "0..99")
                .append())) {
      assertThat(saved.stored()).containsExactly("a,17", "b,21");
    }
  }

  @ParameterizedTest
  @EnumSource(Catalogs.class)
  void plainFilesAreNotLeftBesideATable(Catalogs kind, @TempDir Path folder) {
    Table table = kind.newTable();
    String path = folder.resolve("plain").toString();
    table.spark().sql("SELECT 'a' AS k, 17 AS x").write().partitionBy("k").parquet(path);
    for (String mode : List.of("overwrite", "append", "error")) {
      assertThatThrownBy(
              () ->
                  table
                      .writer("SELECT 'a' AS k, 17 AS x")
                      .option("clear", "k")
                      .mode(mode)
                      .save(path))
          .hasMessageContaining("would stay readable");
    }
    assertThat(table.spark().read().parquet(path).count()).isEqualTo(1);
  }

  @ParameterizedTest
  @EnumSource(Catalogs.class)
  void theOwnerDoesNotChangeAnotherProducersRecordsUnawares(Catalogs kind) {
    Table table = kind.newTable().created();
    String location = table.location();
    String name = "p" + table.name().replace("lake.", "");
    Home.open(LocalSpark.HOME)
        .addProducer(name)
        .appender(location, Map.of("clear", "k"))
        .append("b", 1);
    List<Runnable> changes =
        List.of(
            () -> table.sql("INSERT OVERWRITE @ VALUES ('c', 2)"),
            () ->
                table
                    .writer("SELECT 'c' AS k, 2 AS x")
                    .option("clear", "k")
                    .mode("overwrite")
                    .save(location),
            () ->
                table
                    .writer("SELECT 'b' AS k, 2 AS x")
                    .option("replaceWhere", "k = 'b'")
                    .mode("overwrite")
                    .save(location),
            () -> AuthCsher.delete(table.spark(), location, "k = 'b'"),
            () -> AuthCsher.delete(table.spark(), location, "x = 1"),
            () -> table.sql("DROP TABLE @"));
    for (Runnable change : changes) {
      assertThatThrownBy(change::run).hasMessageContaining("producer '" + name + "'");
    }
    assertThat(AuthCsher.delete(table.spark(), location, "k = 'a' AND x = 17")).isEqualTo(1);
    assertThat(table.ask("SELECT k, x FROM @")).containsExactly("b,1");
  }

  @ParameterizedTest
  @EnumSource(names = {"NONE", "SESSION"})
  void droppingADatabaseDropsItsTablesAsDropTableDoes(Catalogs kind) {
    Table database = kind.newTable();
    database.sql("CREATE DATABASE @");
    Table table = new Table(database.spark(), database.name() + ".t").created();
    Home.open(LocalSpark.HOME)
        .addProducer("p" + database.name())
        .appender(table.location(), Map.of("clear", "k"))
        .append("b", 1);
    assertThatThrownBy(() -> database.sql("DROP DATABASE @ CASCADE"))
        .hasMessageContaining("producer 'p" + database.name());
    assertThat(table.stored()).containsExactly("a,17");
  }
}
