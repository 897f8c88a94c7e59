package io.authcsher.spark.twins;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;

/** The tables of TPC-H with their amounts protected, and its queries with validation parameters. */
public record Tpch(TwinTables twins, double scale) {
  public static final int QUERIES = 22;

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
  private static final double SCALE_OF_A_TASK = 0.1;

  /** Returns a query's text, once both sessions have the tables and views that it reads. */
  public String prepare(int number) throws IOException {
    String text = textOf(number);
    for (TpchTable<?> table : TpchTable.getTables()) {
      if (Pattern.compile("\\b" + table.getTableName() + "\\b").matcher(text).find()) {
        store(table);
      }
    }
    List<String> statements = List.of(text.split(";", 0));
    for (String view : statements.subList(0, statements.size() - 1)) {
      twins.guarded().sql(view);
      twins.plain().sql(view);
    }
    return statements.get(statements.size() - 1);
  }

  /** Returns the size of the largest table. */
  public long lineItems() {
    store(TpchTable.LINE_ITEM);
    return twins.plain().table(TpchTable.LINE_ITEM.getTableName()).count();
  }

  /** The package spells decimals in Trino's way. A view of a session's tables must be temporary. */
  private static String textOf(int number) throws IOException {
    try (InputStream text = TpchTable.class.getResourceAsStream("queries/q" + number + ".sql")) {
      return new String(text.readAllBytes(), UTF_8)
          .replaceAll("(?m)^--.*", "")
          .replaceAll("decimal '([\\d.]+)'", "$1")
          .replace("REPLACE VIEW", "REPLACE TEMPORARY VIEW")
          .strip();
    }
  }

  private void store(TpchTable<?> table) {
    if (!twins.has(table.getTableName())) {
      twins.store(table.getTableName(), generate(table), PROTECTED);
    }
  }

  private Dataset<Row> generate(TpchTable<?> table) {
    int parts = (int) Math.ceil(scale / SCALE_OF_A_TASK);
    List<? extends TpchColumn<?>> columns = table.getColumns();
    return twins
        .plain()
        .range(1, parts + 1L, 1, parts)
        .flatMap(linesOf(table.getTableName(), scale, parts), Encoders.STRING())
        .selectExpr("split(value, '[|]') AS cells")
        .selectExpr(
            IntStream.range(0, columns.size())
                .mapToObj(
                    at ->
                        "CAST(cells[%s] AS %s) AS %s"
                            .formatted(
                                at, typeOf(columns.get(at)), columns.get(at).getColumnName()))
                .toArray(String[]::new));
  }

  private static FlatMapFunction<Long, String> linesOf(String table, double scale, int parts) {
    return part ->
        StreamSupport.stream(
                TpchTable.getTable(table)
                    .createGenerator(scale, part.intValue(), parts)
                    .spliterator(),
                false)
            .map(entity -> entity.toLine())
            .iterator();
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
