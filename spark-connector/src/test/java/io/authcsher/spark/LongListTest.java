package io.authcsher.spark;

import static io.authcsher.spark.LocalSpark.SPARK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.table.encoding.Encoding;
import io.authcsher.spark.internal.session.Sessions;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A text column with more categories than could each have a bit. */
class LongListTest {
  private static final String CODES =
      IntStream.range(0, 1000).mapToObj("c%03d"::formatted).collect(Collectors.joining(","));

  @BeforeAll
  static void store() {
    Dataset<Row> first =
        SPARK
            .range(300)
            .selectExpr(
                "int(id) AS id",
                "if(id % 9 = 0, NULL, format_string('c%03d', id * 37 % 1000)) AS code");
    Dataset<Row> later =
        SPARK.sql("SELECT * FROM VALUES (300, 'new'), (301, 'c999') AS t(id, code)");
    Queries.store("diagnoses", first, Map.of("clear", "id", "categories.code", CODES));
    later
        .write()
        .format("authcsher")
        .option("categories.code", "new")
        .option("mergeSchema", "true")
        .mode("append")
        .save("diagnoses");
    first.union(later).createOrReplaceTempView("plain_diagnoses");
  }

  @Test
  void itTakesOneNumberAndReadsBackAfterTheListHasGrown() {
    Wiring wiring = new Wiring(Sessions.settings(SPARK));

    assertThat(wiring.producerLog().read(wiring.locate("diagnoses")).files())
        .allSatisfy(
            file -> assertThat(file.encoding(1).digits()).containsExactly(0, Encoding.PRESENCE));
    assertThat(LocalSpark.clear("diagnoses").exceptAll(SPARK.table("plain_diagnoses")).count())
        .isZero();
    assertThat(Queries.assertAgrees("diagnoses", "SELECT id, code FROM diagnoses ORDER BY id"))
        .hasSize(302);
  }

  @Test
  @Tag("slow")
  void itIsFilteredAndGroupedByComparisons() {
    assertThat(
            Queries.assertAgrees(
                "diagnoses",
                "SELECT code LIKE 'c0%' AS early, count(*) FROM diagnoses WHERE code <> 'new' GROUP"
                    + " BY 1 ORDER BY 1"))
        .hasSize(2);
  }

  @Test
  void aListWithBitsGrowsPastThemAndItsOldFilesStillRead() {
    Dataset<Row> first = SPARK.range(9).selectExpr("int(id) AS id", "'c00' || (id % 3) AS code");
    Dataset<Row> later = SPARK.sql("SELECT 9 AS id, 'c999' AS code");
    Queries.store("grown", first, Map.of("clear", "id", "categories.code", "c002,c001,c000"));
    later.write().format("authcsher").option("categories.code", CODES).mode("append").save("grown");
    first.union(later).createOrReplaceTempView("plain_grown");

    assertThat(indicatorsOf("grown")).containsExactly(3, 0);
    assertThat(Queries.assertAgrees("grown", "SELECT id, code FROM grown ORDER BY id")).hasSize(10);
    assertThat(LocalSpark.clear("grown").exceptAll(SPARK.table("plain_grown")).count()).isZero();
  }

  @Test
  @Tag("slow")
  void aTableBecomesCompactByItsPropertyAndCanStillBeChanged() {
    Catalogs.Table table = Catalogs.SESSION.newTable();
    table.sql(
        "CREATE TABLE @ (id INT, code STRING) USING authcsher TBLPROPERTIES (clear 'id',"
            + " categories.code 'a,b,c')",
        "INSERT INTO @ VALUES (1, 'a'), (2, 'b'), (3, 'c'), (4, NULL)",
        "ALTER TABLE @ SET TBLPROPERTIES (categories.code = 'd', compact.code = 'true')",
        "INSERT INTO @ VALUES (5, 'd'), (6, 'b')");

    String counts = "SELECT code, count(*) FROM @ GROUP BY 1 ORDER BY 1";
    assertThat(table.ask(counts)).containsExactly("null,1", "a,1", "b,2", "c,1", "d,1");
    table.sql("UPDATE @ SET code = 'd' WHERE id = 1", "DELETE FROM @ WHERE id = 3");
    assertThat(table.ask(counts)).containsExactly("null,1", "b,2", "d,2");
  }

  @Test
  void aShortListIsCompactOnRequest() {
    Dataset<Row> data = SPARK.range(9).selectExpr("int(id) AS id", "'k' || (id % 3) AS kind");
    Queries.store(
        "kinds_by_number",
        data,
        Map.of("clear", "id", "categories.kind", "k0,k1,k2", "compact.kind", "true"));

    assertThat(indicatorsOf("kinds_by_number")).containsExactly(0);
    assertThat(AuthCsher.explain(SPARK, "SELECT kind, count(*) FROM kinds_by_number GROUP BY 1"))
        .contains("compares kind")
        .doesNotContain("(protected)");
    assertThatThrownBy(
            () -> Queries.store("no_list", data, Map.of("clear", "kind", "compact.id", "true")))
        .hasMessageContaining("'compact.id' is for a text column");
  }

  private static List<Integer> indicatorsOf(String table) {
    Wiring wiring = new Wiring(Sessions.settings(SPARK));
    return wiring.producerLog().read(wiring.locate(table)).files().stream()
        .map(file -> file.encoding(1).indicators())
        .toList();
  }

  @Test
  void aKeyWithAllOfItsValuesNeedsTheRecords() {
    assertThatThrownBy(
            () ->
                AuthCsher.sql(
                        SPARK,
                        "SELECT code, count(*) FROM diagnoses GROUP BY code",
                        Queries.DEFAULT)
                    .collectAsList())
        .hasMessageContaining("release=records");
  }
}
