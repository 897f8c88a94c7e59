package io.authcsher.he;

import java.util.UUID;

/** Keepers and consumers encrypt under this key. */
public final class PublicKey extends Handle {
  private static final String MAGIC = "ACPK";

  PublicKey(Context context, UUID keyId, long id) {
    super(context, keyId, id);
  }

  public static PublicKey read(byte[] bytes) {
    Header header = Header.read(bytes, MAGIC, "public key");
    return new PublicKey(
        header.context(),
        header.keyId(),
        Jni.readPublicKey(header.ringBits(), header.limbs(), bytes, Header.BYTES));
  }

  public byte[] toBytes() {
    byte[] bytes = call(key -> Jni.writePublicKey(key, Header.BYTES));
    Header.write(bytes, MAGIC, this);
    return bytes;
  }

  /** Encrypts at the top level. Slots past the last value are zero. */
  public Ciphertext encrypt(double... values) {
    return new Ciphertext(this, call(key -> Jni.encrypt(key, values)));
  }
}
