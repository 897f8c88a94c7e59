package io.authcsher.he;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BootstrapKeyTest {
  private static final SecretKey SECRET = SecretKey.generate(BootstrapKey.bootstrappingContext());
  private static final int PIECE_BYTES = 35 << 19;

  @AfterAll
  static void closeSecret() {
    SECRET.close();
  }

  /** Returns the start of a key whose words are all zero. */
  private static byte[] keyBytes(Handle origin, int bytesAfterHeader) {
    byte[] bytes = new byte[Header.BYTES + bytesAfterHeader];
    Header.write(bytes, "ACBK", origin);
    return bytes;
  }

  private static void assertMalformed(byte[] bytes, String message) {
    long before = NativeLibrary.bytesInUse();
    assertThatThrownBy(() -> BootstrapKey.read(new ByteArrayInputStream(bytes)))
        .isInstanceOf(MalformedDataException.class)
        .hasMessageContaining(message);
    assertThat(NativeLibrary.bytesInUse()).isLessThanOrEqualTo(before);
  }

  @Test
  void badBytesThrowAndHoldNoMemory() {
    assertMalformed(new byte[0], "not a bootstrapping key");
    assertMalformed(SECRET.toBytes(), "not a bootstrapping key");
    assertMalformed(keyBytes(SecretKey.generate(Context.of(14, 2)), 0), "other parameters");
    assertMalformed(keyBytes(SECRET, PIECE_BYTES + 1), "cut short");

    byte[] bytes = keyBytes(SECRET, PIECE_BYTES);
    bytes[bytes.length - 1] = -1;
    assertMalformed(bytes, "not below its prime");
    bytes[4]++;
    assertMalformed(bytes, "version");
  }

  @Test
  void aFailingStreamHoldsNoMemory() throws IOException {
    InputStream broken = InputStream.nullInputStream();
    broken.close();
    InputStream in = new SequenceInputStream(new ByteArrayInputStream(keyBytes(SECRET, 9)), broken);
    long before = NativeLibrary.bytesInUse();
    assertThatThrownBy(() -> BootstrapKey.read(in)).isInstanceOf(IOException.class);
    assertThat(NativeLibrary.bytesInUse()).isLessThanOrEqualTo(before);
  }

  @Test
  void generatingNeedsAnOpenSecretOfTheRightContext() {
    assertThatThrownBy(() -> BootstrapKey.generate(SecretKey.generate(Context.of(14, 2))))
        .hasMessageContaining("bootstrapping context");
    SecretKey closed = SecretKey.generate(SECRET.context());
    closed.close();
    long before = NativeLibrary.bytesInUse();
    assertThatThrownBy(() -> BootstrapKey.generate(closed)).hasMessageContaining("closed");
    assertThat(NativeLibrary.bytesInUse()).isLessThanOrEqualTo(before);
  }

  @Test
  void theMemoryLimitRefusesAKeyBeforeItIsMade() {
    Jni.limitBytes(4L << 30);
    try {
      assertThatThrownBy(() -> BootstrapKey.generate(SECRET))
          .hasMessageContaining("authcsher.native.maxBytes");
    } finally {
      Jni.limitBytes(NativeLibrary.DEFAULT_MAX_BYTES);
    }
  }

  @Test
  @Tag("slow")
  void everyDepthOfTheLargestRingSwitchesKeys() {
    for (int limbs = 17; limbs <= 34; limbs++) {
      try (SecretKey secret = SecretKey.generate(Context.of(16, limbs));
          PublicKey key = secret.newPublicKey();
          SwitchKey rotation = secret.newRotationKey(1);
          Ciphertext x = key.encrypt(1, 2);
          Ciphertext rotated = x.rotate(rotation)) {
        assertThat(secret.phase(rotated)[0]).isCloseTo(2, within(1e-6));
      }
    }
  }

  @Test
  @Tag("slow")
  void squaresPastTheDepthThroughAKeyThatWasWritten(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("key");
    try (BootstrapKey key = BootstrapKey.generate(SECRET);
        OutputStream out = Files.newOutputStream(file)) {
      key.write(out);
    }
    try (InputStream in = Files.newInputStream(file);
        BootstrapKey key = BootstrapKey.read(in);
        PublicKey publicKey = SECRET.newPublicKey();
        SwitchKey relinearization = SECRET.newRelinearizationKey()) {
      // Half are near one, since a large mean is the hardest input, and half are anywhere.
      Random random = new Random(1);
      double[] values =
          IntStream.range(0, BootstrapKey.SLOTS)
              .mapToDouble(i -> i % 2 == 0 ? 1 - random.nextDouble(1e-3) : random.nextDouble(-1, 1))
              .toArray();
      Ciphertext ones = publicKey.encrypt(Arrays.stream(values).map(x -> 1).toArray());
      Ciphertext x = publicKey.encrypt(values);
      while (x.limbs() > 3) {
        try (Ciphertext last = x;
            Ciphertext product = last.multiply(ones, relinearization)) {
          x = product.rescale();
        }
      }
      Ciphertext square = x.multiply(x, relinearization);
      Ciphertext spent = square.multiply(square, relinearization);
      assertThatThrownBy(() -> spent.multiply(spent, relinearization))
          .hasMessageContaining("no level is left");
      assertThatThrownBy(() -> key.bootstrap(spent)).hasMessageContaining("two limbs");
      Ciphertext foreign = SecretKey.generate(SECRET.context()).newPublicKey().encrypt(1);
      assertThatThrownBy(() -> key.bootstrap(foreign)).hasMessageContaining("different keys");

      Ciphertext fresh = Ciphertext.read(publicKey, key.bootstrap(square).toBytes());
      assertThat(fresh.limbs()).isEqualTo(BootstrapKey.LIMBS_AFTER);
      assertThat(fresh.needsRescale()).isFalse();
      assertThat(worstError(fresh, values, 2)).isLessThan(BootstrapKey.SLOT_ERROR / 2);
      assertThat(SECRET.decrypt(fresh.add(ones))[1])
          .isCloseTo(values[1] * values[1] + 1, within(BootstrapKey.SLOT_ERROR));

      Ciphertext power = fresh;
      for (int i = 0; i < 4; i++) {
        power = power.multiply(power, relinearization);
      }
      assertThat(worstError(power, values, 32)).isLessThan(16 * BootstrapKey.SLOT_ERROR);
    }
  }

  private static double worstError(Ciphertext ciphertext, double[] values, int exponent) {
    double[] slots = SECRET.decrypt(ciphertext);
    return IntStream.range(0, values.length)
        .mapToDouble(i -> Math.abs(slots[i] - Math.pow(values[i], exponent)))
        .max()
        .orElseThrow();
  }
}
