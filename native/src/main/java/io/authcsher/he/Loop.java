package io.authcsher.he;

/** A hot loop over wire ciphertexts. After one of its calls has failed it refuses all others. */
public abstract sealed class Loop extends Handle
    permits Encryptor, IntegerEncryptor, Fold, Reconstruction {
  /** A wire ciphertext holds its slots at the scale 2 to this power. */
  public static final int SEND_BITS = 71;

  static final int RANDOM_BYTES_PER_COEFFICIENT = 18;

  final Keystream random = Keystream.secret();
  private final byte[] samples;

  Loop(PublicKey key, long id) {
    super(key.context(), key.keyId(), id);
    this.samples = new byte[RANDOM_BYTES_PER_COEFFICIENT * key.context().ringSize()];
  }

  /**
   * Returns the bytes for one encryption. Callers hold this object's monitor while they use them.
   */
  final byte[] freshSamples() {
    return random.fill(samples);
  }
}
