package io.authcsher.spark;

import static io.authcsher.spark.LocalSpark.SPARK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.internal.encoding.Encoding;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.spark.internal.Sessions;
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
