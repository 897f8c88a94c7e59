package io.authcsher.spark;

import static io.authcsher.spark.LocalSpark.APPLICATION;
import static io.authcsher.spark.LocalSpark.SPARK;
import static io.authcsher.spark.LocalSpark.assertOpensTo;
import static io.authcsher.spark.LocalSpark.clear;
import static io.authcsher.spark.LocalSpark.reader;
import static io.authcsher.spark.functions.he_count;
import static io.authcsher.spark.functions.he_sum;
import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.internal.common.crypto.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TableChangesTest {
  final String table = "t" + UUID.randomUUID();

  static DataFrameWriter<Row> rows(String values) {
    return SPARK
        .sql("SELECT * FROM VALUES " + values + " AS t(a, day, site)")
        .write()
        .format("authcsher");
  }

  List<Integer> stored() {
    return clear(table).orderBy("a").collectAsList().stream().map(row -> row.getInt(0)).toList();
  }

  @BeforeEach
  void write() {
    rows("(1, 1, 'x'), (2, 2, 'x'), (3, 1, 'y'), (4, NULL, 'y')")
        .option("clear", "day")
        .option("bounds.a", "0..99")
        .partitionBy("site")
        .save(table);
  }

  @Test
  void replaceWhereSwapsTheMatchingRecordsInOneCommit() {
    rows("(10, 1, 'z')").mode("overwrite").option("replaceWhere", "day < 2").save(table);
    assertThat(stored()).containsExactly(2, 4, 10);
    assertThat(
            SPARK
                .read()
                .format("authcsher")
                .option("view", "clear")
                .option("versionAsOf", 0)
                .load(table)
                .count())
        .isEqualTo(4);
    assertThatThrownBy(
            () ->
                rows("(11, 5, 'z')")
                    .mode("overwrite")
                    .option("replaceWhere", "day < 2")
                    .save(table))
        .hasMessageContaining("does not meet");
    assertThatThrownBy(
            () -> rows("(11, 1, 'z')").mode("append").option("replaceWhere", "day < 2").save(table))
        .hasMessageContaining("needs an overwrite");
    assertThat(stored()).containsExactly(2, 4, 10);
    rows("(11, 1, 'z')").mode("overwrite").option("replaceWhere", "a > 3").save(table);
    assertThat(stored()).containsExactly(2, 11);
  }

  @Test
  void theSessionsDynamicModeOverwritesOnlyWrittenPartitions() {
    SPARK.conf().set("spark.sql.sources.partitionOverwriteMode", "dynamic");
    try {
      rows("(10, 1, 'y')").mode("overwrite").save(table);
    } finally {
      SPARK.conf().unset("spark.sql.sources.partitionOverwriteMode");
    }
    assertThat(stored()).containsExactly(1, 2, 10);
  }

  @Test
  void deletionFollowsSqlsRulesForNull() {
    assertThat(AuthCsher.delete(SPARK, table, "day <> 2 AND site IN ('x', 'y')")).isEqualTo(2);
    assertThat(stored()).containsExactly(2, 4);
  }

  @Test
  void aWriteWithoutAnAddedColumnStoresNull() {
    SPARK
        .sql("SELECT 5 AS a, 1 AS day, 'x' AS site, 2.5D AS b")
        .write()
        .format("authcsher")
        .mode("append")
        .option("mergeSchema", true)
        .option("bounds.b", "0..9")
        .save(table);
    rows("(6, 1, 'x')").mode("append").save(table);
    assertOpensTo(
        reader().load(table).agg(he_sum(col("b")).as("b"), he_count(col("b")).as("n")),
        clear(table).selectExpr("sum(b) AS b", "count(b) AS n"));
    assertThat(reader().option("where", "day = 1").option("versionAsOf", 0).load(table).columns())
        .doesNotContain("b");
  }

  @Test
  void anExportedResultOpensOnlyAsItWasSigned(@TempDir Path folder) throws IOException {
    Dataset<Row> blocks = reader().load(table).coalesce(1);
    APPLICATION.export(blocks, folder.toString());
    assertThat(APPLICATION.openExported(SPARK, folder.toString()).collectAsList())
        .isEqualTo(APPLICATION.open(blocks).collectAsList())
        .hasSizeGreaterThan(1);
    assertThatThrownBy(() -> APPLICATION.export(blocks, folder.toString()))
        .hasMessageContaining("already");

    Path file = folder.resolve("result.sealed");
    byte[] bytes = Files.readAllBytes(file);
    byte[] body = Arrays.copyOf(bytes, bytes.length - Sha256.BYTES);
    body[body.length - 1] ^= 1;
    Files.write(file, body);
    Files.write(file, Sha256.of(body), StandardOpenOption.APPEND);
    assertThatThrownBy(() -> APPLICATION.openExported(SPARK, folder.toString()))
        .isInstanceOf(IntegrityException.class)
        .hasMessageContaining("not signed");
  }
}
