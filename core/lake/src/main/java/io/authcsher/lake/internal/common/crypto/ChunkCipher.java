package io.authcsher.lake.internal.common.crypto;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.Optional;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** AES-256-GCM under a key that serves one file, with a chunk's position as its nonce. */
public final class ChunkCipher {
  public static final int TAG_BYTES = 16;
  private static final int NONCE_BYTES = 12;

  private static final int CALLS_UNTIL_COMPILED = 20_000;

  // The JVM uses the CPU's AES and carry-less instructions only after many calls. Chunks are so
  // large that it would otherwise be many times slower for the first hundreds of megabytes.
  static {
    try {
      Cipher cipher = new ChunkCipher(Secret.generate()).cipher(Cipher.ENCRYPT_MODE, 0);
      byte[] block = new byte[TAG_BYTES];
      for (int call = 0; call < CALLS_UNTIL_COMPILED; call++) {
        cipher.update(block);
      }
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private final SecretKeySpec key;

  public ChunkCipher(Secret key) {
    this.key = new SecretKeySpec(key.bytes(), "AES");
  }

  public byte[] encrypt(long position, byte[] plain) {
    try {
      return cipher(Cipher.ENCRYPT_MODE, position).doFinal(plain);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Returns nothing if the chunk was changed, moved or encrypted under another key. */
  public Optional<byte[]> decrypt(long position, byte[] bytes, int offset, int length) {
    if (length < TAG_BYTES) {
      return Optional.empty();
    }
    try {
      return Optional.of(cipher(Cipher.DECRYPT_MODE, position).doFinal(bytes, offset, length));
    } catch (AEADBadTagException e) {
      return Optional.empty();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private Cipher cipher(int mode, long position) throws GeneralSecurityException {
    byte[] nonce =
        ByteBuffer.allocate(NONCE_BYTES).putLong(NONCE_BYTES - Long.BYTES, position).array();
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(mode, key, new GCMParameterSpec(TAG_BYTES * Byte.SIZE, nonce));
    return cipher;
  }
}
