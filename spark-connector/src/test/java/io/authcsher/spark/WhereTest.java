package io.authcsher.spark;

import static io.authcsher.spark.LocalSpark.APPLICATION;
import static io.authcsher.spark.LocalSpark.SPARK;
import static io.authcsher.spark.LocalSpark.assertOpensTo;
import static io.authcsher.spark.LocalSpark.reader;
import static io.authcsher.spark.functions.he_count;
import static io.authcsher.spark.functions.he_sum;
import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("heavy")
class WhereTest {
  static final Dataset<Row> PLAIN =
      SPARK
          .range(0, 4000, 1, 4)
          .selectExpr(
              "id",
              "date_add(DATE '2020-01-01', int(id / 100)) AS day",
              "if(id % 5 = 0, NULL, concat('n', id % 7)) AS name",
              "id % 90 AS x");

  @BeforeAll
  static void write() {
    PLAIN.write().format("authcsher").option("clear", "id,day,name").save("where-batched");
    PLAIN
        .write()
        .format("authcsher")
        .option("clear", "id,day,name")
        .option("index", "id")
        .option("batched", false)
        .save("where-unbatched");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          id BETWEEN 990 AND 1010                    | 2
          day > '2020-02-01' AND name IS NULL        | 1
          NOT (id >= 1000) OR id IN (3500, 9999)     | 2
          upper(name) LIKE 'N3%' AND day(day) <> 2   | 4
          name > 'n6'                                | 0
          1 = 1                                      | 4
          """)
  void aConditionOnClearColumnsSelectsRecordsAndPrunesFiles(String condition, int files) {
    for (String table : List.of("where-batched", "where-unbatched")) {
      Dataset<Row> compiled =
          reader()
              .option("where", condition)
              .load(table)
              .agg(he_sum(col("x")).as("s"), he_count(col("x")).as("n"));
      assertThat(compiled.queryExecution().executedPlan().toString())
          .contains(files + " of 4 files");
      assertOpensTo(compiled, PLAIN.where(condition).selectExpr("sum(x) AS s", "count(x) AS n"));
    }
  }

  @Test
  void keysGiveOneBlockInTheirOrder() {
    Dataset<Row> picked =
        reader()
            .option("keys", "3999, 7, 2500, 1500")
            .option("where", "id <> 2500")
            .load("where-unbatched")
            .select("id", "x");
    List<Row> rows = APPLICATION.open(picked).collectAsList();
    assertThat(rows).hasSize(1);
    assertThat(rows.get(0).<Long>getList(0)).containsExactly(3999L, 7L, 1500L);
    assertThat(rows.get(0).<Double>getList(1)).containsExactly(39.0, 7.0, 60.0);
  }

  @Test
  void aConditionThatAConsumerCannotTestIsRefused() {
    assertThatThrownBy(() -> reader().option("where", "x > 1").load("where-batched"))
        .hasMessageContaining("'x' is protected");
    assertThatThrownBy(() -> reader().option("where", "rand() > 0.5").load("where-batched"))
        .hasMessageContaining("deterministic");
    assertThatThrownBy(() -> reader().option("where", "nmae = 1").load("where-batched"))
        .hasMessageContaining("nmae");
  }
}
