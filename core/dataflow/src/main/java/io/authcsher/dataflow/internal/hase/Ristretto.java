package io.authcsher.dataflow.internal.hase;

import com.sun.jna.Native;
import io.authcsher.he.Modulus;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;

/** Computes in the prime-order group ristretto255, through libsodium. A point is its 32 bytes. */
final class Ristretto {
  static final int BYTES = 32;
  static final BigInteger ORDER =
      BigInteger.ONE.shiftLeft(252).add(new BigInteger("27742317777372353535851937790883648493"));

  static {
    try {
      Native.register(
          Ristretto.class,
          Native.extractFromResourcePath("/linux64/libsodium.so", Ristretto.class.getClassLoader())
              .getAbsolutePath());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    requireSuccess(Math.min(0, sodium_init()));
  }

  private Ristretto() {}

  // Some versions of libsodium ignore the top bit, which would give a point two forms.
  static boolean isPoint(byte[] bytes) {
    return bytes.length == BYTES
        && bytes[BYTES - 1] >= 0
        && crypto_core_ristretto255_is_valid_point(bytes) == 1;
  }

  static byte[] add(byte[] a, byte[] b) {
    byte[] sum = new byte[BYTES];
    requireSuccess(crypto_core_ristretto255_add(sum, a, b));
    return sum;
  }

  static byte[] subtract(byte[] a, byte[] b) {
    byte[] difference = new byte[BYTES];
    requireSuccess(crypto_core_ristretto255_sub(difference, a, b));
    return difference;
  }

  /** The point must be valid: libsodium reports an invalid one as it does the identity. */
  static byte[] times(byte[] point, BigInteger scalar) {
    byte[] product = new byte[BYTES];
    crypto_scalarmult_ristretto255(product, bytesOf(scalar), point);
    return product;
  }

  static byte[] baseTimes(BigInteger scalar) {
    byte[] product = new byte[BYTES];
    crypto_scalarmult_ristretto255_base(product, bytesOf(scalar));
    return product;
  }

  private static byte[] bytesOf(BigInteger scalar) {
    return org.bouncycastle.util.Arrays.reverse(Modulus.toBytes(scalar.mod(ORDER), BYTES));
  }

  private static void requireSuccess(int status) {
    if (status != 0) {
      throw new IllegalArgumentException("libsodium refused its input");
    }
  }

  private static native int sodium_init();

  private static native int crypto_core_ristretto255_is_valid_point(byte[] point);

  private static native int crypto_core_ristretto255_add(byte[] sum, byte[] a, byte[] b);

  private static native int crypto_core_ristretto255_sub(byte[] difference, byte[] a, byte[] b);

  private static native int crypto_scalarmult_ristretto255(
      byte[] product, byte[] scalar, byte[] point);

  private static native int crypto_scalarmult_ristretto255_base(byte[] product, byte[] scalar);
}
