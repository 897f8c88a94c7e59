package io.authcsher.lake.internal.kernel.columns;

import io.authcsher.lake.internal.authority.ApplicationDirectory;
import io.authcsher.lake.internal.protocol.value.Aggregation;
import io.authcsher.lake.internal.protocol.value.Operators;
import io.authcsher.lake.internal.protocol.value.PlainOperators;
import io.authcsher.lake.internal.protocol.value.Total;
import io.authcsher.lake.internal.protocol.value.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Computes on encrypted cells under the applications' public keys. Cells go in and out as bytes, so
 * that an engine which drops or spills one leaves no native memory behind.
 */
public final class Calculator {
  public enum Operation {
    ADD,
    SUBTRACT,
    MULTIPLY
  }

  public enum Aggregate {
    SUM(Total.Kind.SUM),
    COUNT(Total.Kind.COUNT),
    AVERAGE(Total.Kind.AVERAGE),
    VARIANCE(Total.Kind.VARIANCE);

    private final Total.Kind kind;

    Aggregate(Total.Kind kind) {
      this.kind = kind;
    }
  }

  private final ApplicationDirectory directory;
  private final Operators operators;
  private final PlainOperators plain;

  public Calculator(ApplicationDirectory directory) {
    this.directory = directory;
    this.operators = new Operators(directory);
    this.plain = new PlainOperators(directory);
  }

  public byte[] combine(Operation operation, byte[] left, byte[] right) {
    Value a = Value.read(left);
    Value b = Value.read(right);
    Value result =
        switch (operation) {
          case ADD -> operators.add(a, b);
          case SUBTRACT -> operators.subtract(a, b);
          case MULTIPLY -> operators.multiply(a, b);
        };
    return result.toBytes();
  }

  /** Combines a cell with one plain number, or with one for each of its records. */
  public byte[] combine(
      Operation operation, byte[] cell, List<@Nullable Double> numbers, boolean numbersFirst) {
    Value value = Value.read(cell);
    Value result =
        switch (operation) {
          case ADD -> plain.add(value, numbers);
          case SUBTRACT ->
              numbersFirst
                  ? plain.add(operators.negate(value), numbers)
                  : plain.add(value, negated(numbers));
          case MULTIPLY -> plain.multiply(value, numbers);
        };
    return result.toBytes();
  }

  /** Takes a cell for each of the features that the function uses. */
  public byte[] apply(RecordFunction function, List<byte[]> cells) {
    return operators.apply(function.formula(), cells.stream().map(Value::read).toList()).toBytes();
  }

  public byte[] refresh(byte[] cell) {
    return operators.refresh(Value.read(cell)).toBytes();
  }

  /** Returns the buffer that every aggregate starts from. */
  public static byte[] emptyBuffer() {
    return Total.EMPTY.toBytes();
  }

  /** Returns the buffer with one more row in it. */
  public byte[] add(Aggregate aggregate, byte[] buffer, byte[] cell) {
    Aggregation steps = stepsOf(aggregate);
    return steps.merge(Value.read(buffer), steps.partOf(Value.read(cell))).toBytes();
  }

  public byte[] merge(Aggregate aggregate, byte[] buffer, byte[] other) {
    return stepsOf(aggregate).merge(Value.read(buffer), Value.read(other)).toBytes();
  }

  /** Turns a buffer into a cell that an application can open. */
  public byte[] finish(Aggregate aggregate, byte[] buffer) {
    return stepsOf(aggregate).finish(Value.read(buffer)).toBytes();
  }

  private Aggregation stepsOf(Aggregate aggregate) {
    return new Aggregation(directory, aggregate.kind);
  }

  private static List<@Nullable Double> negated(List<@Nullable Double> numbers) {
    return numbers.stream()
        .<@Nullable Double>map(number -> number == null ? null : -number)
        .toList();
  }
}
