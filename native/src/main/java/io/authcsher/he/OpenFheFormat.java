package io.authcsher.he;

import static java.nio.charset.StandardCharsets.US_ASCII;

/**
 * Writes OpenFHE 1.4.2's own binary serialization, which a stock program reads with {@code
 * Serial::Deserialize} and {@code SerType::BINARY}. An object's key tag is its {@link
 * Handle#keyId}. There is no way back in, because OpenFHE trusts the bytes that it reads.
 */
public final class OpenFheFormat {
  private OpenFheFormat() {}

  public static byte[] context(Context context) {
    return exportContext(context.ringBits(), context.limbs());
  }

  public static byte[] ciphertext(Ciphertext ciphertext) {
    return ciphertext.call(id -> exportCiphertext(id, keyTag(ciphertext)));
  }

  /** Returns the key's bytes, which are not encrypted. */
  public static byte[] secretKey(SecretKey key) {
    return key.call(id -> exportSecretKey(id, keyTag(key)));
  }

  private static byte[] keyTag(Handle handle) {
    return handle.keyId().toString().getBytes(US_ASCII);
  }

  private static native byte[] exportContext(int ringBits, int limbs);

  private static native byte[] exportCiphertext(long ciphertext, byte[] keyTag);

  private static native byte[] exportSecretKey(long key, byte[] keyTag);
}
