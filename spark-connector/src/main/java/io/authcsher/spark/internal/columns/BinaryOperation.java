package io.authcsher.spark.internal.columns;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.authority.ApplicationDirectory;
import io.authcsher.lake.internal.protocol.value.Operators;
import io.authcsher.lake.internal.protocol.value.PlainOperators;
import io.authcsher.lake.internal.protocol.value.Value;
import io.authcsher.lake.internal.protocol.value.ValueCodec;
import io.authcsher.lake.internal.table.encoding.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** An operation on two cells of a row, of which one may be a plain number or an array of them. */
public enum BinaryOperation {
  ADD("he_add"),
  SUBTRACT("he_sub"),
  MULTIPLY("he_mul");

  private final String function;

  BinaryOperation(String function) {
    this.function = function;
  }

  String function() {
    return function;
  }

  @Nullable Value apply(
      ApplicationDirectory directory, @Nullable Object left, @Nullable Object right) {
    if (isNull(left) || isNull(right)) {
      return null;
    }
    Operators operators = new Operators(directory);
    if (left instanceof Row a && right instanceof Row b) {
      return switch (this) {
        case ADD -> operators.add(valueOf(a), valueOf(b));
        case SUBTRACT -> operators.subtract(valueOf(a), valueOf(b));
        case MULTIPLY -> operators.multiply(valueOf(a), valueOf(b));
      };
    }
    boolean plainFirst = !(left instanceof Row);
    Value value = valueOf(plainFirst ? right : left);
    List<@Nullable Double> numbers =
        numbersOf(plainFirst ? left : right, (this == SUBTRACT && !plainFirst) ? -1 : 1);
    PlainOperators plain = new PlainOperators(directory);
    return this == MULTIPLY
        ? plain.multiply(value, numbers)
        : plain.add((this == SUBTRACT && plainFirst) ? operators.negate(value) : value, numbers);
  }

  private static boolean isNull(@Nullable Object cell) {
    return cell == null || (cell instanceof Row row && row.isNullAt(EncryptedColumns.BYTES));
  }

  private Value valueOf(@Nullable Object cell) {
    if (cell instanceof Row row && row.get(EncryptedColumns.BYTES) instanceof byte[] bytes) {
      return ValueCodec.read(bytes);
    }
    throw new InvalidInputException(
        "%s needs a protected column. Use Spark's own arithmetic on clear ones."
            .formatted(function));
  }

  private List<@Nullable Double> numbersOf(@Nullable Object cell, int sign) {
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
              : sign
                  * (element instanceof Number number
                      ? number.doubleValue()
                      : (double) Values.toLong(element)));
    }
    return numbers;
  }
}
