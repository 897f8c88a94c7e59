package io.authcsher.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.Home;
import io.authcsher.spark.Catalogs.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("heavy")
class CatalogTest {

  @AfterEach
  void leaveTheUsualSessionActive() {
    SparkSession.setActiveSession(LocalSpark.SPARK);
  }

  @ParameterizedTest
  @EnumSource(names = {"SESSION", "NAMED"})
  void aTableIsCreatedWholeOrNotAtAllAndCanBeDroppedAndCreatedAgain(Catalogs kind)
      throws IOException {
    Table table = kind.newTable();
    String create = "CREATE TABLE @ USING authcsher TBLPROPERTIES (clear = 'k', team = 'pay') AS ";
    assertThatThrownBy(() -> table.sql(create + NoLossTest.FAILING))
        .hasStackTraceContaining("broken");
    assertThat(table.spark().catalog().tableExists(table.name())).isFalse();
    table.sql(create + "SELECT 'b' AS k, 1 AS x");
    assertThat(table.sql("SHOW TBLPROPERTIES @")).contains("clear,k", "team,pay");
    assertThat(table.sql("SHOW TABLES" + (kind == Catalogs.NAMED ? " IN lake" : "")))
        .anyMatch(row -> row.contains(table.name().replace("lake.", "")));
    assertThat(LocalSpark.clear(table.name().replace("lake.", "")).count()).isEqualTo(1);

    Path folder = Path.of(table.location());
    table.sql("DROP TABLE @");
    try (Stream<Path> files = Files.walk(folder)) {
      assertThat(files).noneMatch(file -> file.toString().matches(".*[.](shares|parquet)"));
    }
    assertThat(table.created().ask("SELECT * FROM @")).containsExactly("a,17");
    assertThatThrownBy(() -> table.sql("SELECT k FROM @ VERSION AS OF 0"))
        .hasMessageContaining("only versions");
  }

  @ParameterizedTest
  @EnumSource(names = {"SESSION", "NAMED"})
  void historyLeadsToEarlierVersions(Catalogs kind) {
    Table table = kind.newTable().created();
    table.sql("ALTER TABLE @ SET TBLPROPERTIES (team = 'pay')", "TRUNCATE TABLE @");
    List<Row> history =
        table
            .spark()
            .sql("DESCRIBE HISTORY " + table.name())
            .selectExpr("operation", "string(timestamp)")
            .collectAsList();
    assertThat(history)
        .extracting(row -> row.get(0))
        .containsExactly("overwrite", "alter", "append", "create");
    assertThat(table.sql("SELECT count(*) FROM @")).containsExactly("0");
    assertThat(table.ask("SELECT sum(x) FROM @ VERSION AS OF 1")).containsExactly("17");
    assertThat(table.sql("SELECT k FROM @ TIMESTAMP AS OF '" + history.get(2).get(1) + "'"))
        .containsExactly("a");
    assertThat(table.sql("DESCRIBE @")).containsExactly("k,string,null", "x,int,null");
  }

  @ParameterizedTest
  @EnumSource(names = {"SESSION", "NAMED"})
  void everyKindOfInsertWorks(Catalogs kind) {
    Table table = kind.newTable();
    table.sql(
        "CREATE TABLE @ (x INT DEFAULT 7, y INT, `home town` STRING) USING authcsher PARTITIONED BY"
            + " (`home town`)",
        "INSERT INTO @ (`home town`) VALUES ('a'), ('b')",
        "INSERT INTO @ VALUES (DEFAULT, 1, 'c')");
    assertThat(table.stored()).containsExactlyInAnyOrder("7,null,a", "7,null,b", "7,1,c");
    table.sql(
        "INSERT INTO @ REPLACE WHERE `home town` = 'a' OR y = 1 VALUES (1, 1, 'd')",
        "INSERT OVERWRITE @ PARTITION (`home town` = 'b') VALUES (2, 2)");
    assertThat(table.stored()).containsExactlyInAnyOrder("1,1,d", "2,2,b");
    table.spark().conf().set("spark.sql.sources.partitionOverwriteMode", "dynamic");
    try {
      table.sql("INSERT OVERWRITE @ VALUES (300, 3, 'b'), (4, 4, 'e')");
    } finally {
      table.spark().conf().unset("spark.sql.sources.partitionOverwriteMode");
    }
    assertThat(table.stored()).containsExactlyInAnyOrder("1,1,d", "300,3,b", "4,4,e");
    assertThatThrownBy(() -> table.sql("ALTER TABLE @ ALTER COLUMN x SET DEFAULT abs(-1)"))
        .hasMessageContaining("must be a constant");
    table.sql("INSERT OVERWRITE @ VALUES (5, 5, 'b')");
    assertThat(table.stored()).containsExactly("5,5,b");
  }

  @ParameterizedTest
  @EnumSource(names = {"SESSION", "NAMED"})
  void recordsAreDeletedUpdatedAndMergedByAnyColumn(Catalogs kind) {
    Table table = kind.newTable().created();
    table.sql(
        "INSERT INTO @ VALUES ('b', 1), ('c', NULL), ('d', 4)",
        "DELETE FROM @ WHERE x < 2",
        "UPDATE @ SET x = x * 1000 WHERE x > 10");
    assertThat(table.stored()).containsExactlyInAnyOrder("a,17000", "c,null", "d,4");
    table.sql(
        """
        MERGE INTO @ t USING (SELECT * FROM VALUES ('a', 1), ('d', 4), ('e', 5) AS v(k, x)) s ON t.k = s.k
        WHEN MATCHED AND t.x = s.x THEN DELETE WHEN MATCHED THEN UPDATE SET x = t.x + s.x WHEN NOT MATCHED THEN INSERT *
        """);
    assertThat(table.ask("SELECT k, x FROM @ ORDER BY k"))
        .containsExactly("a,17001", "c,null", "e,5");
    assertThatThrownBy(() -> table.sql("INSERT INTO @ SELECT k, x FROM @"))
        .hasMessageContaining("protected");
  }

  @Test
  void aChangeToRecordsNamesAnotherProducerWhoseRecordsItMayMeet() {
    Table table = Catalogs.SESSION.newTable().created();
    String name = "p" + table.name();
    Home.open(LocalSpark.HOME)
        .addProducer(name)
        .appender(table.name(), Map.of("clear", "k"))
        .append("b", 1);
    for (String change :
        List.of(
            "DELETE FROM @ WHERE k = 'b'",
            "UPDATE @ SET x = 0 WHERE x = 1",
            "TRUNCATE TABLE @",
            "MERGE INTO @ t USING (SELECT 'b' AS k, 2 AS x) s ON t.k = s.k WHEN MATCHED THEN UPDATE"
                + " SET * WHEN NOT MATCHED THEN INSERT *")) {
      assertThatThrownBy(() -> table.sql(change))
          .as(change)
          .hasStackTraceContaining("producer '" + name + "'");
    }
    table.sql(
        "UPDATE @ SET x = x + 1 WHERE k = 'a'",
        "MERGE INTO @ t USING (SELECT 'b' AS k, 2 AS x) s ON t.k = s.k WHEN NOT MATCHED THEN INSERT"
            + " *");
    assertThat(table.ask("SELECT k, x FROM @ ORDER BY k")).containsExactly("a,18", "b,1");
    assertThat(table.sql("DESCRIBE HISTORY @").get(0)).contains(",merge,");
  }

  @ParameterizedTest
  @EnumSource(Catalogs.class)
  void aStreamCreatesATableAndFillsIt(Catalogs kind, @TempDir Path folder) throws Exception {
    Table table = kind.newTable();
    Path in = Files.createDirectory(folder.resolve("in"));
    for (String line : List.of("a,17", "b,70000")) {
      Files.writeString(in.resolve(line), line);
      table
          .spark()
          .readStream()
          .schema("k string, x int")
          .csv(in.toString())
          .writeStream()
          .format("authcsher")
          .option("clear", "k")
          .option("checkpointLocation", folder.resolve("checkpoint").toString())
          .trigger(Trigger.AvailableNow())
          .toTable(table.name())
          .awaitTermination();
    }
    assertThat(table.stored()).containsExactly("a,17", "b,70000");
  }

  @Test
  void sparksOtherTablesWorkAsEver() {
    Table table = Catalogs.SESSION.newTable();
    table.sql(
        "CREATE TABLE @ USING parquet AS SELECT 1 AS a",
        "INSERT INTO @ VALUES (2)",
        "ALTER TABLE @ ADD COLUMNS (b INT)",
        "CREATE VIEW @v AS SELECT sum(a) AS a FROM @");
    assertThat(table.sql("SELECT * FROM @v")).containsExactly("3");
    table.spark().range(1).write().mode("overwrite").saveAsTable(table.name());
    assertThat(table.sql("SELECT * FROM @")).containsExactly("0");
    table.sql("DROP VIEW @v", "DROP TABLE @");
    assertThat(table.spark().catalog().tableExists(table.name())).isFalse();
  }

  @Test
  void aTableAtAGivenLocationOutlivesItsName(@TempDir Path folder) {
    for (Catalogs kind : Catalogs.values()) {
      Table table = kind.newTable();
      String path =
          (kind == Catalogs.NAMED ? LocalSpark.HOME.resolve("lake") : folder)
              .resolve(kind.name())
              .toString();
      table.writer("SELECT 17 AS x").save(path);
      table.sql(
          "CREATE TABLE @ USING authcsher LOCATION '" + path + "'",
          "INSERT INTO @ VALUES (1)",
          "DROP TABLE @");
      assertThat(LocalSpark.clear(path).count()).isEqualTo(2);
    }
  }
}
