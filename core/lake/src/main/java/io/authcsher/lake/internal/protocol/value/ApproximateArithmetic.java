package io.authcsher.lake.internal.protocol.value;

import io.authcsher.lake.internal.authority.ApplicationDirectory;
import java.util.function.Function;

record ApproximateArithmetic(ApplicationDirectory directory, Lineage lineage)
    implements SchemeArithmetic {
  @Override
  public EncryptedVector add(EncryptedVector a, EncryptedVector b) {
    return run(
        // The operands may be totals, so this allows for a total's noise.
        he -> he.add(he.load(a), he.load(b), Bounds.SUMMED_NOISE));
  }

  @Override
  public EncryptedVector negate(EncryptedVector a) {
    return run(he -> he.times(he.load(a), -1));
  }

  @Override
  public EncryptedVector multiply(EncryptedVector a, EncryptedVector b) {
    return run(he -> he.multiply(he.load(a), he.load(b)));
  }

  @Override
  public EncryptedVector release(EncryptedVector total) {
    return run(he -> he.release(he.load(total)));
  }

  EncryptedVector run(Function<Circuit, Operand> steps) {
    try (Circuit he = new Circuit(directory, lineage)) {
      return steps.apply(he).store();
    }
  }
}
