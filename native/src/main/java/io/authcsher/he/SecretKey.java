package io.authcsher.he;

import java.util.Arrays;
import java.util.UUID;

/** Holds a uniform ternary CKKS secret. */
public final class SecretKey extends Handle {
  private static final String MAGIC = "ACSK";

  private SecretKey(Context context, UUID keyId, long id) {
    super(context, keyId, id);
  }

  public static SecretKey generate(Context context) {
    return new SecretKey(
        context, UUID.randomUUID(), Jni.generateSecretKey(context.ringBits(), context.limbs()));
  }

  public static SecretKey read(byte[] bytes) {
    Header header = Header.read(bytes, MAGIC, "secret key");
    return new SecretKey(
        header.context(),
        header.keyId(),
        Jni.readSecretKey(header.ringBits(), header.limbs(), bytes, Header.BYTES));
  }

  public byte[] toBytes() {
    byte[] bytes = call(key -> Jni.writeSecretKey(key, Header.BYTES));
    Header.write(bytes, MAGIC, this);
    return bytes;
  }

  public PublicKey newPublicKey() {
    return new PublicKey(context(), keyId(), call(Jni::generatePublicKey));
  }

  public SwitchKey newRelinearizationKey() {
    return newSwitchKey(0);
  }

  /** Returns a key that moves slot i + steps to slot i. Steps may be negative. */
  public SwitchKey newRotationKey(int steps) {
    int left = Math.floorMod(steps, context().slots());
    if (left == 0) {
      throw new IllegalArgumentException("a rotation by a whole turn needs no key");
    }
    return newSwitchKey(left);
  }

  /** Runs OpenFHE's own decryption, which drops imaginary parts and adds a little noise. */
  public double[] decrypt(Ciphertext ciphertext) {
    return ciphertext.callWith(this, Jni::decrypt);
  }

  /**
   * Returns the raw phase over the whole modulus, as the real and then the imaginary part of each
   * slot.
   */
  public double[] phase(Ciphertext ciphertext) {
    return ciphertext.callWith(this, Jni::phaseSlots);
  }

  /** Returns the sum of the real parts of all slots, from the constant coefficient alone. */
  public double total(Ciphertext ciphertext) {
    return ciphertext.callWith(this, Jni::coefficients)[0] * context().slots();
  }

  /** Returns the size of the largest coefficient of the raw phase, as an unscaled integer. */
  public double largestCoefficient(Ciphertext ciphertext) {
    double[] coefficients = ciphertext.callWith(this, Jni::coefficients);
    return Arrays.stream(coefficients).map(Math::abs).max().orElseThrow() * ciphertext.scale();
  }

  private SwitchKey newSwitchKey(int steps) {
    return new SwitchKey(context(), keyId(), call(key -> Jni.generateSwitchKey(key, steps)), steps);
  }
}
