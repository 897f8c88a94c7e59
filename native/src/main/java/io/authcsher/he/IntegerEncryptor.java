package io.authcsher.he;

/** The keeper's loop for BGV. It encodes and encrypts straight to the wire format. */
public final class IntegerEncryptor extends Loop {
  public IntegerEncryptor(PublicKey key, int limbs, Engine engine, IntegerScheme prime) {
    super(key, key.call(id -> Jni.newIntegerEncryptor(id, engine.code, limbs, prime.modulus())));
  }

  /** Takes one integer for each slot, and writes {@link Context#wireBytes} bytes. */
  public synchronized void encrypt(long[] slots, byte[] wire, int offset) {
    run(id -> Jni.encryptIntegersToWire(id, slots, freshSamples(), wire, offset));
  }
}
