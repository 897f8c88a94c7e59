package io.authcsher.lake.internal.common.crypto;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.authcsher.he.Modulus;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import org.bouncycastle.crypto.digests.SHAKEDigest;

/** Hashes of any length, by SHAKE256. Each label is a text with its length before it. */
public final class Expansion {
  /** With this many more bits, a remainder is as good as uniform. */
  public static final int SPARE_BITS = 128;

  private Expansion() {}

  public static byte[] bytes(int length, Object... labels) {
    SHAKEDigest hash = new SHAKEDigest(256);
    absorb(hash, "authcsher/1");
    for (Object label : labels) {
      absorb(hash, label.toString());
    }
    byte[] bytes = new byte[length];
    hash.doFinal(bytes, 0, length);
    return bytes;
  }

  public static BigInteger below(BigInteger limit, Object... labels) {
    return new BigInteger(1, bytes(Modulus.bytesFor(limit.bitLength() + SPARE_BITS), labels))
        .mod(limit);
  }

  private static void absorb(SHAKEDigest hash, String label) {
    byte[] text = label.getBytes(UTF_8);
    hash.update(ByteBuffer.allocate(Integer.BYTES).putInt(text.length).array(), 0, Integer.BYTES);
    hash.update(text, 0, text.length);
  }
}
