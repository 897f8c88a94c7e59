package io.authcsher.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.Home;
import io.authcsher.lake.Producer;
import io.authcsher.spark.Catalogs.Table;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Checks that a table takes what nobody foresaw when it was first written. */
@Tag("heavy")
class GrowthTest {
  final Table table = Catalogs.SESSION.newTable();

  @AfterEach
  void leaveTheUsualSessionActive() {
    SparkSession.setActiveSession(LocalSpark.SPARK);
  }

  @Test
  void undeclaredBoundsFailNoInsert() {
    table
        .created()
        .sql(
            "INSERT INTO @ VALUES ('b', 100)",
            "INSERT INTO @ VALUES ('c', NULL)",
            "INSERT INTO @ VALUES ('d', -2000000000)");
    assertThat(table.ask("SELECT sum(x), count(x), count(*) FROM @"))
        .containsExactly("-1999999883,3,4");
  }

  @Test
  void typesWidenAndNeverNarrow() {
    table.sql(
        "CREATE TABLE @ (k INT, x INT, f FLOAT) USING authcsher OPTIONS (clear 'k')",
        "INSERT INTO @ VALUES (1, 17, 0.1)",
        "ALTER TABLE @ ALTER COLUMN x TYPE BIGINT",
        "INSERT INTO @ VALUES (1, 5000000000, 0)",
        "ALTER TABLE @ ALTER COLUMN x TYPE DECIMAL(22, 2)",
        "ALTER TABLE @ ALTER COLUMN k TYPE BIGINT",
        "ALTER TABLE @ ALTER COLUMN f TYPE DOUBLE",
        "INSERT INTO @ VALUES (5000000000, 0.25, 0.1)");
    assertThat(table.stored())
        .containsExactly("1,17.00," + (double) 0.1f, "1,5000000000.00,0.0", "5000000000,0.25,0.1");
    assertThat(table.ask("SELECT k, sum(x) FROM @ GROUP BY k ORDER BY k"))
        .containsExactly("1,5000000017.00", "5000000000,0.25");
    assertThatThrownBy(() -> table.sql("ALTER TABLE @ ALTER COLUMN k TYPE DOUBLE"))
        .hasMessageContaining("cannot change");
  }

  @Test
  void mergeSchemaAddsAndWidensByPathAndByName() throws Exception {
    table
        .created()
        .writer("SELECT 'b' AS k, 5000000000 AS x, 1 AS y")
        .mode("append")
        .option("mergeSchema", true)
        .save(table.name());
    assertThatThrownBy(
            () ->
                table
                    .spark()
                    .sql("SELECT 'c' AS k, 1 AS x, 1 AS y, 2 AS z")
                    .writeTo(table.name())
                    .append())
        .hasMessageContaining("TOO_MANY_DATA_COLUMNS");
    table
        .spark()
        .sql("SELECT 2 AS z, 'c' AS k, 0.5 AS y")
        .writeTo(table.name())
        .option("mergeSchema", true)
        .append();
    assertThat(table.stored())
        .containsExactly("a,17,null,null", "b,5000000000,1.0,null", "c,null,0.5,2");
  }

  @Test
  void categoriesAndEdgesAreAdded() {
    table.sql(
        "CREATE TABLE @ (illness STRING, age INT) USING authcsher OPTIONS (categories.illness"
            + " 'flu,cold', buckets.age '65')",
        "INSERT INTO @ VALUES ('flu', 10), ('cold', 30), ('flu', 70)");
    assertThatThrownBy(() -> table.sql("INSERT INTO @ VALUES ('asthma', 20)"))
        .hasMessageContaining("'categories.illness'");
    table.sql(
        "ALTER TABLE @ SET TBLPROPERTIES (categories.illness = 'asthma')",
        "INSERT INTO @ VALUES ('asthma', 20)");
    assertThat(table.ask("SELECT illness, sum(age) FROM @ GROUP BY illness ORDER BY 1"))
        .containsExactly("asthma,20", "cold,30", "flu,80");
    table.sql("ALTER TABLE @ SET TBLPROPERTIES (buckets.age = '18')");
    assertThat(
            table.ask(
                "SELECT count_if(age < 18), count_if(age >= 18 AND age < 65), count_if(age >= 65)"
                    + " FROM @"))
        .containsExactly("1,2,1");
  }

  @Test
  void anotherProducersFilesAnswerForANewEdgeOnlyOnceTheyAreRewritten() {
    table.sql("CREATE TABLE @ (age INT) USING authcsher OPTIONS (buckets.age '65')");
    Producer other = Home.open(LocalSpark.HOME).addProducer("p" + table.name());
    other.appender(table.name()).append(30);
    table.sql(
        "ALTER TABLE @ SET TBLPROPERTIES (buckets.age = '18')", "INSERT INTO @ VALUES (10), (70)");
    assertThat(table.ask("SELECT count_if(age < 65) FROM @")).containsExactly("2");
    assertThatThrownBy(() -> table.ask("SELECT count_if(age < 18) FROM @"))
        .hasMessageContaining("authcsher rewrite");
    other.upkeep(table.name()).rewrite();
    assertThat(table.ask("SELECT count_if(age < 18) FROM @")).containsExactly("1");
  }

  @Test
  void aCharTakesItsCategoriesAndKeepsItsWidthByPath() {
    table.sql(
        "CREATE TABLE @ (k CHAR(3), illness CHAR(5), x INT) USING authcsher OPTIONS (clear 'k',"
            + " categories.illness 'flu,cold')",
        "INSERT INTO @ VALUES ('a', 'flu', 1)");
    table.writer("SELECT 'a' AS k, 'flu' AS illness, 2 AS x").mode("append").save(table.name());
    assertThatThrownBy(
            () ->
                table
                    .writer("SELECT 'abcd' AS k, 'flu' AS illness, 2 AS x")
                    .mode("append")
                    .save(table.name()))
        .hasMessageContaining("3 characters");
    assertThat(table.ask("SELECT k, sum(x) FROM @ WHERE illness = 'flu' AND k = 'a' GROUP BY k"))
        .containsExactly("a  ,3");
  }

  @Test
  void boundsOfTimesAreInTheSessionsZone() {
    table.spark().conf().set("spark.sql.session.timeZone", "Asia/Tokyo");
    try {
      table.sql(
          "CREATE TABLE @ (t TIMESTAMP) USING authcsher OPTIONS (bounds.t '2020-01-01"
              + " 00:00:00..2020-01-31')",
          "INSERT INTO @ VALUES (TIMESTAMP '2020-01-01 00:00:00'), (TIMESTAMP '2020-01-31"
              + " 23:59:59')");
      assertThatThrownBy(() -> table.sql("INSERT INTO @ VALUES (TIMESTAMP '2020-02-01 00:00:00')"))
          .hasMessageContaining("2019-12-31T15:00:00Z..");
    } finally {
      table.spark().conf().unset("spark.sql.session.timeZone");
    }
  }

  @Test
  void anyNameCanBeThatOfAPartitionColumn() {
    table
        .writer("SELECT 'a' AS `home town`, 2 AS `Größe`, 17 AS x")
        .partitionBy("home town", "Größe")
        .save(table.name());
    assertThat(table.ask("SELECT `home town`, sum(x) FROM @ WHERE `Größe` = 2 GROUP BY 1"))
        .containsExactly("a,17");
  }

  @Test
  void aCoarserScaleRoundsNoRecordThatAChangeLeavesAlone() {
    table.sql(
        "CREATE TABLE @ (k INT, x DOUBLE) USING authcsher OPTIONS (clear 'k')",
        "INSERT INTO @ SELECT id, id / 3 FROM range(1, 3, 1, 1)",
        "ALTER TABLE @ SET TBLPROPERTIES (scale.x = 2)",
        "DELETE FROM @ WHERE k = 2",
        "INSERT INTO @ VALUES (3, 1 / 3)");
    assertThat(table.stored()).containsExactly("1," + 1.0 / 3, "3,0.33");
  }
}
