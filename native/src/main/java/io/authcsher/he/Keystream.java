package io.authcsher.he;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** Yields the bytes of AES-256 in counter mode. It is not thread-safe. */
public final class Keystream {
  private static final int BLOCK_BYTES = 16;
  private static final SecureRandom SEEDS = new SecureRandom();

  // The JVM uses the CPU's AES instructions only after many calls, which small pieces reach sooner.
  private static final byte[] ZEROS = new byte[2048];

  private final Cipher cipher;

  /** Starts the stream of a 32-byte key at a byte position. */
  public Keystream(byte[] key, long position) {
    byte[] counter =
        ByteBuffer.allocate(BLOCK_BYTES).putLong(Long.BYTES, position / BLOCK_BYTES).array();
    try {
      cipher = Cipher.getInstance("AES/CTR/NoPadding");
      cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "AES"), new IvParameterSpec(counter));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
    fill(new byte[(int) (position % BLOCK_BYTES)]);
  }

  /** Returns a stream under a key from the operating system, which nobody else has. */
  public static Keystream secret() {
    byte[] key = new byte[32];
    SEEDS.nextBytes(key);
    return new Keystream(key, 0);
  }

  /** Overwrites the array with the next bytes, and returns it. */
  public byte[] fill(byte[] bytes) {
    try {
      for (int done = 0; done < bytes.length; ) {
        done += cipher.update(ZEROS, 0, Math.min(ZEROS.length, bytes.length - done), bytes, done);
      }
      return bytes;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}
