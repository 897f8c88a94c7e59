package io.authcsher.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.spark.Catalogs.Table;
import io.authcsher.spark.internal.catalyst.Trees;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.file.PathUtils;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Checks that what release 0.1.0 stored takes all that a table can do today. */
@Tag("heavy")
class FirstReleaseTablesTest {
  @AfterEach
  void leaveTheUsualSessionActive() {
    SparkSession.setActiveSession(LocalSpark.SPARK);
  }

  @Test
  void aStoredTableGrowsAndChanges(@TempDir Path folder) throws IOException {
    PathUtils.copyDirectory(Path.of("../compatibility/v1"), folder);
    SparkSession spark = Catalogs.SESSION.session().newSession();
    spark.conf().set("spark.sql.catalog.spark_catalog", AuthCsherCatalog.class.getName());
    spark.conf().set("spark.authcsher.home", folder.resolve("home").toString());
    spark.conf().set("spark.authcsher.otherProducers", "keep");
    Table visits = new Table(spark, "visits");
    visits.sql(
        "ALTER TABLE @ RENAME COLUMN cost TO price",
        "ALTER TABLE @ ALTER COLUMN age TYPE DECIMAL(21, 1)",
        "ALTER TABLE @ DROP COLUMN seen",
        "ALTER TABLE @ SET TBLPROPERTIES (categories.illness = 'asthma')",
        "INSERT INTO @ (clinic, illness, age, price) VALUES ('east', 'asthma', 100000.5, NULL)",
        "UPDATE @ SET price = 1 WHERE age = 7",
        "ALTER TABLE @ RENAME TO calls");
    Table calls = new Table(spark, "calls");
    assertThat(calls.ask("SELECT illness, sum(age), sum(price) FROM @ GROUP BY 1 ORDER BY 1"))
        .containsExactly("asthma,100000.5,null", "cold,97.0,7.00", "flu,61.0,-0.25");
    assertThat(calls.ask("SELECT sum(cost) FROM @ VERSION AS OF 0")).containsExactly("10.25");
    assertThatThrownBy(() -> calls.sql("INSERT INTO @ (weight) VALUES (301)"))
        .hasMessageContaining("outside its bounds");
  }

  @Test
  @Tag("slow")
  void aStoredColumnIsCompared(@TempDir Path folder) throws IOException {
    PathUtils.copyDirectory(Path.of("../compatibility/v1"), folder);
    SparkSession spark = Catalogs.SESSION.session().newSession();
    spark.conf().set("spark.sql.catalog.spark_catalog", AuthCsherCatalog.class.getName());
    spark.conf().set("spark.authcsher.home", folder.resolve("home").toString());
    Table visits = new Table(spark, "visits");
    List<Integer> ages = visits.ask("SELECT age FROM @").stream().map(Integer::valueOf).toList();

    assertThat(ages).contains(7).anyMatch(age -> age > 7);
    assertThat(visits.ask("SELECT sum(age) FROM @ WHERE age > 7"))
        .containsExactly("" + ages.stream().filter(age -> age > 7).mapToInt(age -> age).sum());
    // The costs are NULL, -0.25 and twice 3.00, in files of two producers.
    assertThat(
            visits.ask(
                "SELECT count_if(cost < 0), count_if(cost <= 3), count_if(NOT cost < 3) FROM @"))
        .containsExactly("1,3,2");
  }

  @ParameterizedTest
  @EnumSource(names = {"NONE", "SESSION"})
  void aTableThatSparkManagesIsRenamedAlteredAndDropped(Catalogs kind) throws Exception {
    Table table = kind.newTable();
    // That release left the entry to Spark's own catalog, and started the log at the first insert.
    table.sql(
        "CREATE TABLE @ (k STRING, x INT) USING parquet OPTIONS (clear 'k', bounds.x '0..99')"
            + " TBLPROPERTIES (clear 'k', bounds.x '0..99')");
    SessionCatalog sparks = table.spark().sessionState().catalog();
    sparks.alterTable(
        Trees.copyOf(
            sparks.getTableMetadata(new TableIdentifier(table.name())),
            field ->
                scala.Option.apply("parquet").equals(field)
                    ? scala.Option.apply("authcsher")
                    : field));
    table.sql("INSERT INTO @ VALUES ('a', 17)", "ALTER TABLE @ RENAME TO @u");
    Table renamed = new Table(table.spark(), table.name() + "u");
    renamed.sql("ALTER TABLE @ ADD COLUMNS (y INT)", "INSERT INTO @ VALUES ('b', 1, 2)");
    assertThat(renamed.ask("SELECT count(*), sum(x), sum(y) FROM @")).containsExactly("2,18,2");
    assertThatThrownBy(() -> renamed.sql("INSERT INTO @ VALUES ('b', 100, 2)"))
        .hasMessageContaining("outside its bounds");
    renamed.sql(
        "ALTER TABLE @ SET TBLPROPERTIES (bounds.x '0..999')",
        "INSERT INTO @ VALUES ('b', 100, 2)",
        "DROP TABLE @");
    assertThat(renamed.created().stored()).containsExactly("a,17");
  }
}
