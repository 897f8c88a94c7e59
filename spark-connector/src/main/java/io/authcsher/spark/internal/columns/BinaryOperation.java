package io.authcsher.spark.internal.columns;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.kernel.columns.Calculator;
import io.authcsher.lake.internal.table.encoding.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** An operation on two cells of a row, of which one may be a plain number or an array of them. */
public enum BinaryOperation {
  ADD("he_add", Calculator.Operation.ADD),
  SUBTRACT("he_sub", Calculator.Operation.SUBTRACT),
  MULTIPLY("he_mul", Calculator.Operation.MULTIPLY);

  private final String function;
  private final Calculator.Operation operation;

  BinaryOperation(String function, Calculator.Operation operation) {
    this.function = function;
    this.operation = operation;
  }

  String function() {
    return function;
  }

  byte @Nullable [] apply(Calculator calculator, @Nullable Object left, @Nullable Object right) {
    if (isNull(left) || isNull(right)) {
      return null;
    }
    if (left instanceof Row && right instanceof Row) {
      return calculator.combine(operation, bytesOf(left), bytesOf(right));
    }
    boolean plainFirst = !(left instanceof Row);
    return calculator.combine(
        operation,
        bytesOf(plainFirst ? right : left),
        numbersOf(plainFirst ? left : right),
        plainFirst);
  }

  private static boolean isNull(@Nullable Object cell) {
    return cell == null || (cell instanceof Row row && row.isNullAt(EncryptedColumns.BYTES));
  }

  private byte[] bytesOf(@Nullable Object cell) {
    if (cell instanceof Row row && row.get(EncryptedColumns.BYTES) instanceof byte[] bytes) {
      return bytes;
    }
    throw new InvalidInputException(
        "%s needs a protected column. Use Spark's own arithmetic on clear ones."
            .formatted(function));
  }

  private List<@Nullable Double> numbersOf(@Nullable Object cell) {
    List<@Nullable Double> numbers = new ArrayList<>();
    for (Object element :
        cell instanceof scala.collection.Iterable
            ? EncryptedColumns.elementsOf(cell)
            : Collections.singletonList(cell)) {
      if (element != null && !(element instanceof Number || element instanceof Boolean)) {
        throw new InvalidInputException(
            "The plain operand of %s must be a number, a boolean or an array of them. Cast it."
                .formatted(function));
      }
      numbers.add(
          element == null
              ? null
              : (element instanceof Number number
                  ? number.doubleValue()
                  : (double) Values.toLong(element)));
    }
    return numbers;
  }
}
