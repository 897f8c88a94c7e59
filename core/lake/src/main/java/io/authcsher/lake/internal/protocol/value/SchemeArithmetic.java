package io.authcsher.lake.internal.protocol.value;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.authority.ApplicationDirectory;

/**
 * The operations that both schemes have, on vectors under one key. Each keeps bounds true, and
 * refuses overflow.
 */
public sealed interface SchemeArithmetic permits ApproximateArithmetic, ExactArithmetic {
  EncryptedVector add(EncryptedVector a, EncryptedVector b);

  EncryptedVector negate(EncryptedVector a);

  EncryptedVector multiply(EncryptedVector a, EncryptedVector b);

  /** Leaves the secret key nothing to read but the sum of the slots. */
  EncryptedVector release(EncryptedVector total);

  static SchemeArithmetic of(ApplicationDirectory directory, Lineage lineage) {
    return lineage.exact()
        ? new ExactArithmetic(directory, lineage)
        : new ApproximateArithmetic(directory, lineage);
  }

  static InvalidInputException tooDeep() {
    return new InvalidInputException(
        "The computation needs more multiplications in a row than the table was read for. Raise the"
            + " read option 'depth'. A column that allows NULL can take one more, unless it is"
            + " written with the option nullable.COLUMN set to false.");
  }
}
