package io.authcsher.spark.internal.client;

import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.Origin;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.common.codec.Iterators;
import io.authcsher.lake.internal.protocol.result.ResultRows;
import io.authcsher.lake.internal.protocol.result.ResultRows.Heading;
import io.authcsher.spark.internal.catalyst.SparkTypes;
import io.authcsher.spark.internal.compile.remainder.SparkAnswer;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * A verified answer to the very query that was sent. Its rows can be read until the asker closes.
 *
 * @param rows the rows as Spark holds them
 * @param values the same rows as the lake's values, with other types as text
 */
public record Reply(
    Origin origin,
    List<String> names,
    List<DataType> types,
    Iterable<InternalRow> rows,
    Iterable<@Nullable Object[]> values) {
  static Reply of(Origin origin, SparkAnswer answer) {
    return new Reply(origin, answer.names(), answer.types(), answer::each, answer.values());
  }

  /** A query that uses no protected column comes as finished rows. */
  static Reply ofClear(Origin origin, ResultRows result) {
    List<Heading> columns = result.columns();
    return new Reply(
        origin,
        columns.stream().map(Heading::name).toList(),
        columns.stream().map(Reply::typeOf).toList(),
        () -> Iterators.map(result.rows().iterator(), row -> rowOf(row, columns)),
        result.rows());
  }

  private static InternalRow rowOf(@Nullable Object[] row, List<Heading> columns) {
    return new GenericInternalRow(
        IntStream.range(0, row.length)
            .mapToObj(at -> cellOf(row[at], clearTypeOf(columns.get(at))))
            .toArray());
  }

  private static @Nullable Object cellOf(@Nullable Object value, ValueType type) {
    return value instanceof List<?> items
        ? new GenericArrayData(items.stream().map(item -> cellOf(item, type)).toArray())
        : SparkTypes.toInternal(value, type);
  }

  private static DataType typeOf(Heading column) {
    DataType type = SparkTypes.toSpark(clearTypeOf(column));
    return column.list() ? DataTypes.createArrayType(type) : type;
  }

  private static ValueType clearTypeOf(Heading column) {
    if (column.type() == null) {
      throw new IntegrityException(
          "The service sent the result of column functions, which no query gives, so nothing was"
              + " decrypted. Tell the consumer's administrator.");
    }
    return column.type();
  }
}
