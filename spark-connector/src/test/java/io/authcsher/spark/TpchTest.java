package io.authcsher.spark;

import static io.authcsher.spark.LocalSpark.SPARK;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The queries of TPC-H with their validation parameters, on tables that declare nothing. */
@Tag("heavy")
class TpchTest {
  private static final double SCALE = 0.01;
  private static final Set<String> PROTECTED =
      Set.of(
          "l_quantity",
          "l_extendedprice",
          "l_discount",
          "l_tax",
          "o_totalprice",
          "c_acctbal",
          "s_acctbal",
          "ps_availqty",
          "ps_supplycost",
          "p_retailprice");
  private static final Set<Integer> OPENING_RECORDS = Set.of(2, 9, 10, 17, 18, 19, 20, 22);
  private static final SparkSession PLAIN = SPARK.newSession();

  @BeforeAll
  static void store() {
    TpchTable.getTables().forEach(TpchTest::store);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 15})
  void givesSparksRows(int number) throws IOException {
    String sql = textOf(number);
    assertThat(
            Queries.assertAgrees(
                AuthCsher.sql(SPARK, sql, Queries.DEFAULT), PLAIN.sql(sql), "query " + number))
        .anySatisfy(row -> assertThat(row.anyNull()).isFalse());
    assertThat(AuthCsher.explain(SPARK, sql).contains("(protected)"))
        .as("opens records")
        .isEqualTo(OPENING_RECORDS.contains(number));
  }

  @ParameterizedTest
  @Tag("slow")
  @ValueSource(ints = {2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 16, 17, 18, 19, 20, 21, 22})
  void theOthersGiveSparksRows(int number) throws IOException {
    givesSparksRows(number);
  }

  /**
   * Spark writes decimals bare. Query 15 first makes a view, which here is a WITH query. At this
   * scale no part has the container of query 17, so that gets another.
   */
  private static String textOf(int number) throws IOException {
    try (InputStream text = TpchTable.class.getResourceAsStream("queries/q" + number + ".sql")) {
      return new String(text.readAllBytes(), UTF_8)
          .replaceFirst("(?s)CREATE OR REPLACE VIEW revenue AS(.*?);", "WITH revenue AS ($1)")
          .replaceAll("decimal '([\\d.]+)'", "$1")
          .replace("p_container = 'MED BOX'", "p_container = 'MED DRUM'")
          .replace(";", "");
    }
  }

  private static <E extends TpchEntity> void store(TpchTable<E> table) {
    List<TpchColumn<E>> columns = table.getColumns();
    List<Row> rows = new ArrayList<>();
    table
        .createGenerator(SCALE, 1, 1)
        .forEach(
            entity -> rows.add(RowFactory.create((Object[]) entity.toLine().split("\\|", -1))));
    StructType text = new StructType();
    for (TpchColumn<E> column : columns) {
      text = text.add(column.getColumnName(), DataTypes.StringType, false);
    }
    StructType schema = text.add("rest", DataTypes.StringType);
    String[] typed =
        columns.stream()
            .map(
                column ->
                    "CAST(%s AS %s) AS %1$s".formatted(column.getColumnName(), typeOf(column)))
            .toArray(String[]::new);
    PLAIN
        .createDataFrame(rows, schema)
        .selectExpr(typed)
        .createOrReplaceTempView(table.getTableName());
    Dataset<Row> records = SPARK.createDataFrame(rows, schema).selectExpr(typed);
    if (Stream.of(records.columns()).noneMatch(PROTECTED::contains)) {
      records.createOrReplaceTempView(table.getTableName());
      return;
    }
    records
        .coalesce(1)
        .write()
        .format("authcsher")
        .option(
            "clear",
            columns.stream()
                .map(TpchColumn::getColumnName)
                .filter(name -> !PROTECTED.contains(name))
                .collect(Collectors.joining(",")))
        .save(table.getTableName());
  }

  private static String typeOf(TpchColumn<?> column) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> "BIGINT";
      case INTEGER -> "INT";
      case DATE -> "DATE";
      case DOUBLE -> "DECIMAL(15, 2)";
      case VARCHAR -> "STRING";
    };
  }
}
