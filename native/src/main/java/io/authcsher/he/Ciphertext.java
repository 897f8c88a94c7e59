package io.authcsher.he;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.SecureRandom;

/** An immutable OpenFHE ciphertext. Every operation returns a new handle. */
public final class Ciphertext extends Handle {
  private static final String MAGIC = "ACCT";
  private static final SecureRandom RANDOM = new SecureRandom();

  private final int limbs;
  private final int degree;
  private final double scale;

  Ciphertext(Handle origin, long id) {
    super(origin.context(), origin.keyId(), id);
    double[] shape = Jni.limbsDegreeAndScale(id);
    this.limbs = (int) shape[0];
    this.degree = (int) shape[1];
    this.scale = shape[2];
  }

  /**
   * Reads a ciphertext that must belong to the same key pair as the given handle.
   *
   * @throws MalformedDataException if it does not, or is damaged
   */
  public static Ciphertext read(Handle key, byte[] bytes) {
    Header header = Header.read(bytes, MAGIC, "ciphertext");
    header.requireContext(key.context());
    if (!header.keyId().equals(key.keyId())) {
      throw new MalformedDataException("the ciphertext is under another key");
    }
    ByteBuffer fields = header.fields();
    return new Ciphertext(
        key,
        Jni.readCiphertext(
            header.ringBits(),
            header.limbs(),
            fields.get(),
            fields.get(),
            fields.getDouble(),
            bytes,
            Header.BYTES));
  }

  public byte[] toBytes() {
    byte[] bytes = call(self -> Jni.writeCiphertext(self, Header.BYTES));
    Header.write(bytes, MAGIC, this).put((byte) limbs).put((byte) degree).putDouble(scale);
    return bytes;
  }

  public int limbs() {
    return limbs;
  }

  /** Returns true for a product that has not been rescaled. */
  public boolean needsRescale() {
    return degree == 2;
  }

  public double scale() {
    return scale;
  }

  /** Operands may be at different levels. */
  public Ciphertext add(Ciphertext other) {
    return new Ciphertext(this, callWith(other, Jni::add));
  }

  /** Relinearises the product and leaves it unrescaled, so that sums of products rescale once. */
  public Ciphertext multiply(Ciphertext other, SwitchKey relinearization) {
    long product =
        callWith(
            other, (a, b) -> callWith(relinearization, (self, key) -> Jni.multiply(a, b, key)));
    return new Ciphertext(this, product);
  }

  /** Uses no level. */
  public Ciphertext multiply(long factor) {
    return new Ciphertext(this, call(self -> Jni.multiplyByInteger(self, factor)));
  }

  /** Takes one number for all slots, or one for each. It must have been rescaled. */
  public Ciphertext addPlain(double... numbers) {
    return new Ciphertext(this, call(self -> Jni.addPlain(self, numbers)));
  }

  /** Takes its numbers as {@link #addPlain} does. It leaves the product unrescaled. */
  public Ciphertext multiplyPlain(double... numbers) {
    return new Ciphertext(this, call(self -> Jni.multiplyPlain(self, numbers)));
  }

  public Ciphertext rotate(SwitchKey rotation) {
    return new Ciphertext(this, callWith(rotation, Jni::rotate));
  }

  public Ciphertext rescale() {
    return new Ciphertext(this, call(Jni::rescale));
  }

  /**
   * Returns a fresh ciphertext from which {@link SecretKey#total} reads the sum of the slots, and
   * the secret key reads nothing else.
   *
   * @param flooding the most that may be added to the total to hide its noise
   */
  public Ciphertext keepOnlyTotal(PublicKey key, double flooding) {
    long limit = (long) Math.min(0x1p61, flooding * scale / context().slots());
    return keepOnlyTotal(key, BigInteger.valueOf(limit));
  }

  /**
   * Adds a uniform integer of at most that size to the constant coefficient, and makes the others
   * uniform.
   */
  Ciphertext keepOnlyTotal(PublicKey key, BigInteger limit) {
    BigInteger choices = limit.shiftLeft(1).add(BigInteger.ONE);
    BigInteger flood =
        new BigInteger(choices.bitLength() + 2 * Long.SIZE, RANDOM).mod(choices).subtract(limit);
    Keystream random = Keystream.secret();
    int size = context().ringSize();
    long[] cover = new long[limbs * size];
    for (int limb = 0; limb < limbs; limb++) {
      long prime = context().prime(limb);
      System.arraycopy(Residues.uniform(random, size, prime), 0, cover, limb * size, size);
      cover[limb * size] = flood.mod(BigInteger.valueOf(prime)).longValueExact();
    }
    byte[] samples = random.fill(new byte[Loop.RANDOM_BYTES_PER_COEFFICIENT * size]);
    return new Ciphertext(
        this, callWith(key, (self, with) -> Jni.addEncrypted(self, with, cover, samples)));
  }
}
