package io.authcsher.spark;

import static io.authcsher.spark.LocalSpark.SPARK;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** The queries of TPC-H with their validation parameters, on tables that declare nothing. */
@Tag("heavy")
class TpchTest {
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
  private static final Set<Integer> OPENING_RECORDS = Set.of(2, 10, 17, 18, 20, 22);

  /** Two sessions with the same tables, of which one has them protected. */
  private record Twins(SparkSession guarded, SparkSession plain) {
    static Twins at(double scale) {
      Twins twins = new Twins(SPARK.newSession(), SPARK.newSession());
      TpchTable.getTables().forEach(table -> store(table, scale, twins));
      return twins;
    }
  }

  @Test
  void twoQueriesGiveSparksRows() throws IOException {
    Twins twins = Twins.at(0.01);
    assertGivesSparksRows(1, twins);
    assertGivesSparksRows(15, twins);
  }

  /** At a smaller scale, query 17 would find no part. */
  @TestFactory
  @Tag("slow")
  Stream<DynamicTest> allQueriesGiveSparksRows() {
    Twins twins = Twins.at(0.02);
    System.out.println(TpcRun.HEADER);
    return TpcRun.picked("tpch.queries", IntStream.rangeClosed(1, 22).mapToObj(String::valueOf))
        .map(
            name ->
                DynamicTest.dynamicTest(
                    "query " + name, () -> assertGivesSparksRows(Integer.parseInt(name), twins)));
  }

  private static void assertGivesSparksRows(int number, Twins twins) throws IOException {
    List<String> statements = statementsOf(number);
    for (String view : statements.subList(0, statements.size() - 1)) {
      twins.guarded.sql(view);
      twins.plain.sql(view);
    }
    TpcRun run =
        TpcRun.of(
            String.valueOf(number),
            statements.get(statements.size() - 1),
            twins.guarded,
            twins.plain);
    assertThat(run.answer()).anySatisfy(row -> assertThat(row.anyNull()).isFalse());
    assertThat(run.opensRecords()).as("opens records").isEqualTo(OPENING_RECORDS.contains(number));
  }

  /** The package spells decimals in Trino's way. A view of a session's tables must be temporary. */
  private static List<String> statementsOf(int number) throws IOException {
    try (InputStream text = TpchTable.class.getResourceAsStream("queries/q" + number + ".sql")) {
      return List.of(
          new String(text.readAllBytes(), UTF_8)
              .replaceAll("(?m)^--.*", "")
              .replaceAll("decimal '([\\d.]+)'", "$1")
              .replace("REPLACE VIEW", "REPLACE TEMPORARY VIEW")
              .strip()
              .split(";", 0));
    }
  }

  private static <E extends TpchEntity> void store(TpchTable<E> table, double scale, Twins twins) {
    List<TpchColumn<E>> columns = table.getColumns();
    List<Row> rows = new ArrayList<>();
    table
        .createGenerator(scale, 1, 1)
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
    String name = table.getTableName();
    Path twin = LocalSpark.HOME.resolve(name + "-" + scale);
    SPARK
        .createDataFrame(rows, schema)
        .selectExpr(typed)
        .coalesce(1)
        .write()
        .parquet(twin.toString());
    twins.plain.read().parquet(twin.toString()).createOrReplaceTempView(name);
    Dataset<Row> records = twins.guarded.read().parquet(twin.toString());
    if (Stream.of(records.columns()).anyMatch(PROTECTED::contains)) {
      String stored = name + "_" + rows.size();
      records
          .write()
          .format("authcsher")
          .option(
              "clear",
              Stream.of(records.columns())
                  .filter(column -> !PROTECTED.contains(column))
                  .collect(Collectors.joining(",")))
          .save(stored);
      records = AuthCsher.table(twins.guarded, stored);
    }
    records.createOrReplaceTempView(name);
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
