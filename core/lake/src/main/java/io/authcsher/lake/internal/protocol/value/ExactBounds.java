package io.authcsher.lake.internal.protocol.value;

import io.authcsher.he.Primes;
import io.authcsher.lake.InvalidInputException;
import java.util.List;

/**
 * The shape of a BGV vector, which has a ciphertext for each of the first moduli. Its integers are
 * the true numbers times 10^scale.
 *
 * @param magnitude the most that an integer can be in size
 * @param noise the most that a coefficient of a phase can be, even if the keeper cheats
 * @param factors what each ciphertext's slots have been multiplied by, modulo its modulus
 */
public record ExactBounds(int scale, double magnitude, double noise, List<Long> factors)
    implements Shape {
  // This is far above what the deepest product reaches, and still quick to print.
  private static final int MAX_SCALE = 100_000;

  public ExactBounds {
    factors = List.copyOf(factors);
    if (Math.abs((long) scale) > MAX_SCALE) {
      throw new IllegalArgumentException("no such scale");
    }
    if (factors.isEmpty() || factors.size() > Primes.STANDARD.count()) {
      throw new IllegalArgumentException("a vector has 1 to 8 moduli");
    }
  }

  @Override
  public ExactBounds summed(long records, long rows) {
    return new ExactBounds(scale, (double) records * magnitude, (double) rows * noise, factors)
        .checked();
  }

  /** Throws if an integer could wrap around the product of the moduli. */
  public ExactBounds checked() {
    if (!(magnitude < Math.scalb(0.49, factors.size() * Primes.STANDARD.bits()))) {
      throw new InvalidInputException(
          "The exact result could wrap around. Read with precision=exact and a greater 'depth',"
              + " which also widens exact numbers, or with precision=approximate.");
    }
    return this;
  }
}
