package io.authcsher.lake.internal.protocol.formula;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.protocol.value.Bounds;
import io.authcsher.lake.internal.protocol.value.Circuit;
import io.authcsher.lake.internal.protocol.value.Formula;
import io.authcsher.lake.internal.protocol.value.Operand;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** A dot product with public weights, and a constant. */
public record Linear(double[] weights, double constant) implements Formula {
  public Linear {
    if (!DoubleStream.concat(Arrays.stream(weights), DoubleStream.of(constant))
        .allMatch(Double::isFinite)) {
      throw new InvalidInputException("A weight is NaN or infinite. Give finite ones.");
    }
  }

  @Override
  public int depth() {
    return 1;
  }

  @Override
  public double at(double[] record, double[] lows, double[] highs) {
    return constant
        + IntStream.range(0, weights.length).mapToDouble(i -> weights[i] * record[i]).sum();
  }

  @Override
  public Operand evaluate(Circuit he, List<Operand> inputs) {
    if (inputs.size() != weights.length) {
      throw new InvalidInputException(
          "There are %s weights for %s columns. Give one for each."
              .formatted(weights.length, inputs.size()));
    }
    double unit =
        Bounds.unitFor(
            Math.abs(constant)
                + IntStream.range(0, weights.length)
                    .mapToDouble(i -> Math.abs(weights[i]) * inputs.get(i).bounds().magnitude())
                    .sum());
    Operand sum = he.times(inputs.get(0), unit, weights[0]);
    for (int i = 1; i < weights.length; i++) {
      sum = he.add(sum, he.times(inputs.get(i), unit, weights[i]));
    }
    return he.plus(sum, constant);
  }
}
