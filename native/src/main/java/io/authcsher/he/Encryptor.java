package io.authcsher.he;

/** The keeper's loop for CKKS. It encodes and encrypts straight to the wire format. */
public final class Encryptor extends Loop {
  public Encryptor(PublicKey key, int limbs, Engine engine) {
    super(key, key.call(id -> Jni.newEncryptor(id, engine.code, limbs)));
  }

  /** Takes one number for each slot, and writes {@link Context#wireBytes} bytes. */
  public synchronized void encrypt(double[] slots, byte[] wire, int offset) {
    run(id -> Jni.encryptToWire(id, slots, freshSamples(), wire, offset));
  }
}
