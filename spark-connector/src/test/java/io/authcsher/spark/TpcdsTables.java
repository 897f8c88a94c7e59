package io.authcsher.spark;

import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.Column;
import io.trino.tpcds.column.ColumnType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** The tables of TPC-DS, as Parquet for one session and with protected facts for another. */
record TpcdsTables(Path folder, double scale, SparkSession plain, SparkSession guarded) {
  /** Generates the tables that the folder lacks, and gives both sessions all of them. */
  void load() {
    for (Table table : Table.getBaseTables()) {
      if (table == Table.DBGEN_VERSION) {
        continue;
      }
      String name = table.getName();
      Path twin = folder.resolve(name);
      if (!Files.exists(twin)) {
        generated(table).write().parquet(twin.toString());
        if (isFact(table)) {
          guarded
              .read()
              .parquet(twin.toString())
              .coalesce(1)
              .write()
              .format("authcsher")
              .option("clear", clearColumnsOf(table))
              .save(name);
        }
      }
      Dataset<Row> rows = plain.read().parquet(twin.toString());
      rows.createOrReplaceTempView(name);
      if (!isFact(table)) {
        guarded.read().schema(rows.schema()).parquet(twin.toString()).createOrReplaceTempView(name);
      }
    }
  }

  private static boolean isFact(Table table) {
    return table.getName().matches(".*_(sales|returns)|inventory");
  }

  /** All of a fact's other columns are money or quantities. */
  private static String clearColumnsOf(Table table) {
    return Stream.of(table.getColumns())
        .map(Column::getName)
        .filter(name -> name.matches(".*_(sk|number)"))
        .collect(Collectors.joining(","));
  }

  private Dataset<Row> generated(Table table) {
    StructType text = new StructType();
    List<String> typed = new ArrayList<>();
    for (Column column : table.getColumns()) {
      text = text.add(column.getName(), DataTypes.StringType);
      // The queries are of a version of the benchmark in which one column had another name.
      typed.add(
          "CAST(%s AS %s) AS %s"
              .formatted(
                  column.getName(),
                  typeOf(column.getType()),
                  column.getName().replace("c_last_review_date_sk", "c_last_review_date")));
    }
    double size = scale;
    return plain
        .createDataFrame(
            JavaSparkContext.fromSparkContext(plain.sparkContext())
                .parallelize(List.of(table), 1)
                .flatMap(
                    one ->
                        StreamSupport.stream(
                                Results.constructResults(
                                        one,
                                        Session.getDefaultSession().withScale(size).withTable(one))
                                    .spliterator(),
                                false)
                            .map(rows -> RowFactory.create(rows.get(0).toArray()))
                            .iterator()),
            text)
        .selectExpr(typed.toArray(String[]::new));
  }

  private static String typeOf(ColumnType type) {
    return switch (type.getBase()) {
      case IDENTIFIER, INTEGER -> "INT";
      case DATE -> "DATE";
      case DECIMAL ->
          "DECIMAL(%s, %s)"
              .formatted(type.getPrecision().orElseThrow(), type.getScale().orElseThrow());
      case CHAR, VARCHAR, TIME -> "STRING";
    };
  }
}
