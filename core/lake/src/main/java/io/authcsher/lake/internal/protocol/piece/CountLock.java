package io.authcsher.lake.internal.protocol.piece;

import io.authcsher.he.IntegerScheme;
import io.authcsher.he.Primes;
import io.authcsher.lake.internal.common.crypto.Expansion;
import io.authcsher.lake.internal.common.crypto.Sha256;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.HexFormat;

/**
 * Gives the application a key only if an encrypted count has an allowed value, which the consumer
 * cannot see. The application decrypts a label: the count times secret multipliers, plus secret
 * blinds. The lock has the key once for each allowed count, under a hash of that count's label.
 * docs/spec/engine.md has the argument.
 */
public final class CountLock {
  /** A label has this many residues, so guessing another count's takes 144 bits. */
  public static final int LABEL_WIDTH = 3;

  public static final IntegerScheme PRIME = Primes.STANDARD.get(0);
  public static final int KEY_BYTES = 16;

  private static final byte LABEL = 1;
  private static final byte CHECK = 2;

  private final MessageDigest hash = Sha256.newDigest();
  private final ByteBuffer label = ByteBuffer.allocate(LABEL_WIDTH * Long.BYTES);

  /** Returns the key of zeros that comes before a row's first lock. */
  public static byte[] noKey() {
    return new byte[KEY_BYTES];
  }

  /** Returns what the last key of a row adds to one of the row's totals. */
  public static long padOf(byte[] key, int total, IntegerScheme prime) {
    return Expansion.below(
            BigInteger.valueOf(prime.modulus()),
            "locked total",
            HexFormat.of().formatHex(key),
            total)
        .longValueExact();
  }

  /**
   * Returns the hash that covers a key. It depends on the key of the lock before, so that a row's
   * locks open only in their order.
   */
  public byte[] coverOf(byte[] earlierKey, long[] residues) {
    label.clear();
    for (long residue : residues) {
      label.putLong(residue);
    }
    hash.update(LABEL);
    hash.update(earlierKey);
    return hash.digest(label.array());
  }

  /** Returns what tells the right key from others. */
  public byte[] checkOf(byte[] key) {
    hash.update(CHECK);
    return Arrays.copyOf(hash.digest(key), KEY_BYTES);
  }

  /** Covers a key, or uncovers an entry. */
  public static byte[] flipped(byte[] key, byte[] cover) {
    byte[] other = new byte[KEY_BYTES];
    for (int at = 0; at < KEY_BYTES; at++) {
      other[at] = (byte) (key[at] ^ cover[at]);
    }
    return other;
  }
}
