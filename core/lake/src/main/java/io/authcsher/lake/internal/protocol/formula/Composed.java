package io.authcsher.lake.internal.protocol.formula;

import io.authcsher.lake.internal.protocol.value.Circuit;
import io.authcsher.lake.internal.protocol.value.Formula;
import io.authcsher.lake.internal.protocol.value.Operand;
import java.util.List;

/** A curve, applied to the result of a formula. */
public record Composed(Formula first, Curve then) implements Formula {
  @Override
  public int depth() {
    return first.depth() + then.depth();
  }

  @Override
  public double at(double[] record, double[] lows, double[] highs) {
    return then.at(first.at(record, lows, highs));
  }

  @Override
  public Operand evaluate(Circuit he, List<Operand> inputs) {
    return then.evaluate(he, List.of(he.scoped(() -> first.evaluate(he, inputs))));
  }
}
