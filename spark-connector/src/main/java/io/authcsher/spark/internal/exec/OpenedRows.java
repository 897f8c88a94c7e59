package io.authcsher.spark.internal.exec;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.Answer;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.application.Opener;
import io.authcsher.lake.internal.protocol.value.Value;
import io.authcsher.spark.internal.catalyst.Plans;
import io.authcsher.spark.internal.columns.EncryptedColumns;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/** A collected result, with each encrypted column replaced by its answers. */
public final class OpenedRows {
  private OpenedRows() {}

  /**
   * Collects the rows as they are, so a job that reads tables must be within a {@link ColumnJob}.
   */
  static Dataset<Row> of(Dataset<Row> job, Opener opener, boolean withBounds) {
    StructField[] fields = job.schema().fields();
    // Spark's rows of java.sql.Date would merge the days that the calendar of 1582 left out.
    List<InternalRow> rows = Rollbacks.rowsOf(job);
    List<Value> values = new ArrayList<>();
    for (int column = 0; column < fields.length; column++) {
      for (InternalRow row : rows) {
        if (EncryptedColumns.isEncrypted(fields[column].dataType()) && isPresent(row, column)) {
          values.add(Value.read(structOf(row, column).getBinary(EncryptedColumns.BYTES)));
        }
      }
    }
    Iterator<Answer> answers = opener.open(values).iterator();

    List<StructField> schema = new ArrayList<>();
    List<List<@Nullable Object>> columns = new ArrayList<>();
    for (int column = 0; column < fields.length; column++) {
      int position = column;
      if (!EncryptedColumns.isEncrypted(fields[column].dataType())) {
        schema.add(fields[column]);
        columns.add(
            rows.stream()
                .map(
                    row ->
                        row.isNullAt(position)
                            ? null
                            : row.get(position, fields[position].dataType()))
                .toList());
        continue;
      }
      List<Optional<Answer>> opened =
          rows.stream()
              .map(
                  row ->
                      isPresent(row, position)
                          ? Optional.of(answers.next())
                          : Optional.<Answer>empty())
              .toList();
      String name = fields[column].name();
      DataType type = typeOf(name, opened);
      scala.Function1<Object, Object> convert =
          CatalystTypeConverters.createToCatalystConverter(type);
      schema.add(DataTypes.createStructField(name, type, true));
      columns.add(
          cells(
              opened,
              answer ->
                  convert.apply(
                      answer.kind() == Answer.Kind.RECORDS ? answer.values() : answer.value())));
      if (withBounds) {
        schema.add(DataTypes.createStructField(name + "_error", DataTypes.DoubleType, true));
        columns.add(cells(opened, Answer::errorBound));
      }
    }
    return Plans.localFrame(
        job.sparkSession(),
        schema,
        IntStream.range(0, rows.size())
            .<InternalRow>mapToObj(
                row ->
                    new GenericInternalRow(columns.stream().map(cells -> cells.get(row)).toArray()))
            .toList());
  }

  private static boolean isPresent(InternalRow row, int column) {
    return !row.isNullAt(column) && !structOf(row, column).isNullAt(EncryptedColumns.BYTES);
  }

  private static InternalRow structOf(InternalRow row, int column) {
    return row.getStruct(column, EncryptedColumns.TYPE.size());
  }

  private static List<@Nullable Object> cells(
      List<Optional<Answer>> answers, Function<Answer, @Nullable Object> cell) {
    return answers.stream().map(answer -> answer.map(cell).orElse(null)).toList();
  }

  private static DataType typeOf(String name, List<Optional<Answer>> opened) {
    List<Answer> answers = opened.stream().flatMap(Optional::stream).toList();
    List<DataType> numbers =
        answers.stream()
            .flatMap(answer -> answer.values().stream())
            .filter(Objects::nonNull)
            .map(number -> typeOf(name, number))
            .distinct()
            .toList();
    List<Boolean> blocks =
        answers.stream().map(answer -> answer.kind() == Answer.Kind.RECORDS).distinct().toList();
    if (numbers.size() > 1 || blocks.size() > 1) {
      throw new InvalidInputException(
          "Column %s mixes values of different types. Open them as separate columns."
              .formatted(quote(name)));
    }
    DataType type = numbers.isEmpty() ? DataTypes.DoubleType : numbers.get(0);
    return blocks.contains(true) ? DataTypes.createArrayType(type) : type;
  }

  private static DataType typeOf(String name, Number number) {
    if (!(number instanceof BigDecimal exact)) {
      return number instanceof Long ? DataTypes.LongType : DataTypes.DoubleType;
    }
    if (Math.max(exact.precision(), exact.scale()) > ValueType.MAX_PRECISION) {
      throw new InvalidInputException(
          "Column %s has more digits than Spark's decimals hold. Open its bytes with io.authcsher.lake.Application."
              .formatted(quote(name)));
    }
    return DataTypes.createDecimalType(ValueType.MAX_PRECISION, exact.scale());
  }
}
