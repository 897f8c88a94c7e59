package io.authcsher.he;

import java.util.function.Supplier;

/**
 * A ciphertext of an {@link IntegerScheme} that terms are added to in place. Operands may have more
 * limbs than the sum, and their first ones are used.
 *
 * <p>Until {@link #finish} it is a plain function of the keeper's ciphertexts, from which a keeper
 * could solve for the weights. So that is the only way to its bytes.
 */
public final class IntegerSum extends Handle {
  /** Makes the sums that can be operands of one another. */
  public record Family(PublicKey key, IntegerScheme prime, Engine engine) {
    public int slots() {
      return key.context().ringSize();
    }

    public IntegerSum zero(int limbs) {
      return new IntegerSum(this, limbs);
    }

    /**
     * Returns twice a wire ciphertext, since the range check bounds doubled ones only.
     *
     * @throws MalformedDataException if a word is out of range
     */
    public IntegerSum doubled(byte[] wire, int offset, int limbs) {
      IntegerSum sum = zero(limbs);
      try {
        sum.run(id -> Jni.setDoubled(id, wire, offset));
        return sum;
      } catch (RuntimeException e) {
        sum.close();
        throw e;
      }
    }
  }

  private static final int MOST_PRIMES_AT_ONCE = 2;

  private final Family family;
  private final int limbs;
  private boolean quadratic;

  private IntegerSum(Family family, int limbs) {
    super(
        family.key.context(),
        family.key.keyId(),
        family.key.call(id -> Jni.newSum(id, family.engine.code, limbs, family.prime.modulus())));
    this.family = family;
    this.limbs = limbs;
  }

  public int limbs() {
    return limbs;
  }

  /** Adds a multiple of another sum, whose noise grows by that factor. */
  public void add(IntegerSum other, long factor) {
    runWith(other, (self, operand) -> Jni.addMultiple(self, operand, factor));
    quadratic |= other.quadratic;
  }

  /** Adds another sum, with each slot times its own weight. */
  public void addWeighted(IntegerSum other, long[] weights) {
    runWith(other, (self, operand) -> Jni.addWeighted(self, operand, weights));
  }

  public void addSlots(long[] slots) {
    run(id -> Jni.addSlots(id, slots));
  }

  /** Adds a multiple of a product. Any number of products can share one relinearisation. */
  public void addProduct(IntegerSum left, IntegerSum right, long factor) {
    runWith(
        left,
        (self, first) ->
            runWith(right, (same, second) -> Jni.addProduct(self, first, second, factor)));
    quadratic = true;
  }

  /**
   * Lets a sum that holds products be multiplied, weighted, rescaled or finished. The key is asked
   * for only if there are any.
   */
  public void relinearise(Supplier<SwitchKey> key) {
    if (quadratic) {
      runWith(key.get(), Jni::relinearise);
      quadratic = false;
    }
  }

  /** Returns a new sum whose noise and slots are divided by that many of the last primes. */
  public IntegerSum rescaled(int primes) {
    int step = Math.min(primes, MOST_PRIMES_AT_ONCE);
    IntegerSum smaller = family.zero(limbs - step);
    smaller.runWith(this, Jni::setRescaled);
    if (step == primes) {
      return smaller;
    }
    try (smaller) {
      return smaller.rescaled(primes - step);
    }
  }

  /** Returns the sum with a fresh encryption of zero added. */
  public Ciphertext finish() {
    try (Ciphertext bare = new Ciphertext(this, call(Jni::sumToCiphertext));
        Ciphertext zero = family.prime.encrypt(family.key, limbs, new long[family.slots()])) {
      return bare.add(zero);
    }
  }

  private interface BinaryChange {
    void apply(long self, long operand);
  }

  private void runWith(Handle other, BinaryChange change) {
    var unused =
        callWith(
            other,
            (self, operand) -> {
              change.apply(self, operand);
              return self;
            });
  }
}
