package io.authcsher.spark.internal.columns;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.kernel.columns.Calculator;
import io.authcsher.lake.internal.kernel.columns.RecordFunction;
import io.authcsher.lake.internal.protocol.value.Value;
import io.authcsher.spark.internal.catalyst.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.api.java.UDF2;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * An encrypted column is a struct around self-describing bytes, which survives any Spark operation.
 */
public final class EncryptedColumns {
  private static final String FIELD = "encrypted";

  /** The label comes first, so that show() prints it in place of bytes. */
  public static final String LABEL = "encrypted value";

  public static final int BYTES = 1;

  public static final StructType TYPE =
      new StructType().add("label", DataTypes.StringType).add(FIELD, DataTypes.BinaryType);

  private EncryptedColumns() {}

  public static Column aggregate(String name, Column column, Calculator.Aggregate kind) {
    TotalAggregator aggregator = new TotalAggregator(new LazyHome(), kind);
    return wrap(
        functions
            .udaf(aggregator, Encoders.BINARY())
            .withName(new FunctionLabel(name, kind == Calculator.Aggregate.VARIANCE ? 1 : 0).text())
            .apply(bytesOf(column)),
        name,
        List.of(column));
  }

  public static Column combine(BinaryOperation operation, Column left, Column right) {
    LazyHome home = new LazyHome();
    UDF2<Object, Object, byte[]> function = (a, b) -> operation.apply(home.calculator(), a, b);
    String label =
        new FunctionLabel(operation.function(), operation == BinaryOperation.MULTIPLY ? 1 : 0)
            .text();
    return wrap(
        functions.udf(function, DataTypes.BinaryType).withName(label).apply(left, right),
        operation.function(),
        List.of(left, right));
  }

  public static Column apply(String name, RecordFunction formula, List<Column> columns) {
    LazyHome home = new LazyHome();
    UDF1<Object, byte[]> function = cells -> apply(home, formula, elementsOf(cells));
    Column inputs =
        functions.array(columns.stream().map(column -> bytesOf(column)).toArray(Column[]::new));
    return wrap(
        functions
            .udf(function, DataTypes.BinaryType)
            .withName(new FunctionLabel(name, formula.depth()).text())
            .apply(inputs),
        name,
        columns);
  }

  public static Column refresh(Column column) {
    LazyHome home = new LazyHome();
    UDF1<byte[], byte[]> function = cell -> cell == null ? null : home.calculator().refresh(cell);
    return wrap(
        functions
            .udf(function, DataTypes.BinaryType)
            .withName(new FunctionLabel("he_refresh", 0).text())
            .apply(bytesOf(column)),
        "he_refresh",
        List.of(column));
  }

  public static Row rowOf(Value value) {
    return RowFactory.create(LABEL, value.toBytes());
  }

  public static boolean isEncrypted(DataType type) {
    return type instanceof StructType struct
        && struct.size() == 2
        && struct.fields()[BYTES].name().equals(FIELD)
        && struct.fields()[BYTES].dataType().equals(DataTypes.BinaryType);
  }

  /** Returns the elements of an array, as a function receives it. */
  static List<@Nullable Object> elementsOf(Object array) {
    List<@Nullable Object> elements = new ArrayList<>();
    ((scala.collection.Iterable<?>) array).foreach(elements::add);
    return elements;
  }

  private static byte @Nullable [] apply(
      LazyHome home, RecordFunction formula, List<@Nullable Object> cells) {
    return cells.contains(null)
        ? null
        : home.calculator().apply(formula, cells.stream().map(byte[].class::cast).toList());
  }

  /** It takes any type, since a column of records is encrypted only once its job is opened. */
  private static Column bytesOf(Column column) {
    UDF1<Object, byte[]> function =
        cell -> {
          if (cell == null) {
            return null;
          }
          if (cell instanceof Row row && row.schema() != null && isEncrypted(row.schema())) {
            return (byte[]) row.get(BYTES);
          }
          throw new InvalidInputException(
              "A column function needs a protected column, or another one's result. Use Spark's own"
                  + " functions on clear columns.");
        };
    return functions
        .udf(function, DataTypes.BinaryType)
        .withName(FunctionLabel.UNWRAP)
        .apply(column);
  }

  private static Column wrap(Column bytes, String function, List<Column> operands) {
    return functions
        .struct(functions.lit(LABEL).as("label"), bytes.as(FIELD))
        .as(
            operands.stream()
                .map(Trees::nameOf)
                .collect(Collectors.joining(", ", function + "(", ")")));
  }
}
