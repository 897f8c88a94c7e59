package io.authcsher.spark.generated;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * A generated table.
 *
 * @param options those that create it
 * @param writeOptions those that each write adds
 */
record Table(
    String name,
    Layout layout,
    List<Column> columns,
    Map<String, String> options,
    List<Map<String, String>> writeOptions) {

  StructType schema() {
    return DataTypes.createStructType(
        columns.stream()
            .map(column -> DataTypes.createStructField(column.name(), column.domain().type(), true))
            .toList());
  }

  List<Row> records(int write) {
    return IntStream.range(0, columns.get(0).writes().get(write).size())
        .mapToObj(
            record ->
                RowFactory.create(
                    columns.stream().map(column -> column.value(write, record)).toArray()))
        .toList();
  }

  List<Row> records() {
    return IntStream.range(0, layout.writes())
        .mapToObj(this::records)
        .flatMap(List::stream)
        .toList();
  }
}
