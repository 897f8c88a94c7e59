package io.authcsher.lake.internal.application;

import static java.util.Objects.requireNonNull;

import io.authcsher.he.Ciphertext;
import io.authcsher.he.IntegerScheme;
import io.authcsher.he.Primes;
import io.authcsher.he.SecretKey;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.protocol.value.Bounds;
import io.authcsher.lake.internal.protocol.value.EncryptedVector;
import io.authcsher.lake.internal.protocol.value.ExactBounds;
import io.authcsher.lake.internal.protocol.value.Truth;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Decrypts vectors under one key, whose seals have been accepted. */
record Numbers(SecretKey key) {
  /** Returns false for a vector of format version 1, which opens however large its error is. */
  static boolean isJudged(EncryptedVector vector) {
    return !(vector.shape() instanceof Bounds bounds) || bounds.truth().recorded();
  }

  Estimate total(@Nullable EncryptedVector vector) {
    if (vector == null) {
      return Estimate.exactly(BigDecimal.ZERO);
    }
    if (vector.shape() instanceof ExactBounds exact) {
      List<long[]> residues = residues(vector);
      return join(
          exact,
          new Remainders(Primes.STANDARD),
          modulus ->
              Arrays.stream(residues.get(modulus))
                  .reduce(0, (sum, slot) -> (sum + slot) % Primes.STANDARD.get(modulus).modulus()));
    }
    return estimate(decrypt(vector, 0, key::total), vector.bounds());
  }

  IntFunction<Estimate> slots(EncryptedVector vector) {
    if (vector.shape() instanceof ExactBounds exact) {
      List<long[]> residues = residues(vector);
      Remainders remainders = new Remainders(Primes.STANDARD);
      return slot -> join(exact, remainders, modulus -> residues.get(modulus)[slot]);
    }
    double[] phase = decrypt(vector, 0, key::phase);
    return slot -> estimate(phase[2 * slot], vector.bounds());
  }

  /** Gives the true answer itself where only one can lie within the error. */
  private static Estimate estimate(double slot, Bounds bounds) {
    double number = slot * bounds.unit();
    if (!Double.isFinite(number)) {
      throw Format.VALUE.damaged();
    }
    Truth truth = bounds.truth();
    return truth.isSettledWithin(bounds.error())
        ? Estimate.exactly(
            new BigDecimal(number).setScale(requireNonNull(truth.places()), RoundingMode.HALF_EVEN))
        : new Estimate(new BigDecimal(number), bounds.error(), bounds.error() + truth.miss());
  }

  /** Returns the residues, with each ciphertext's factor taken out. */
  private List<long[]> residues(EncryptedVector vector) {
    List<long[]> residues = new ArrayList<>();
    for (long factor : ((ExactBounds) vector.shape()).factors()) {
      IntegerScheme scheme = Primes.STANDARD.get(residues.size());
      if (factor % scheme.modulus() == 0) {
        throw Format.VALUE.damaged();
      }
      long inverse = scheme.inverse(factor);
      long[] slots =
          decrypt(vector, residues.size(), ciphertext -> scheme.decrypt(key, ciphertext));
      residues.add(Arrays.stream(slots).map(slot -> scheme.times(slot, inverse)).toArray());
    }
    return residues;
  }

  private static Estimate join(
      ExactBounds shape, Remainders remainders, IntToLongFunction residue) {
    long[] residues = IntStream.range(0, shape.factors().size()).mapToLong(residue).toArray();
    return Estimate.exactly(
        new BigDecimal(remainders.join(residues, 0, residues.length), shape.scale()));
  }

  private <T> T decrypt(EncryptedVector vector, int index, Function<Ciphertext, T> method) {
    try (Ciphertext ciphertext = Ciphertext.read(key, vector.ciphertexts().get(index))) {
      return method.apply(ciphertext);
    }
  }
}
