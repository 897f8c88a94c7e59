package io.authcsher.he;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BfvTest {
  final Keystream random = new Keystream(new byte[32], 0);
  final BfvSecret secret = new BfvSecret(random);
  final Bfv publicKey = secret.publicKey(random);

  int[] decrypt(Bfv ciphertext, int bits) {
    Excerpt all = ciphertext.excerpt(0, Bfv.SIZE);
    return IntStream.range(0, Bfv.SIZE).map(i -> secret.decrypt(all.sample(i), bits)).toArray();
  }

  @Test
  void aProductUnderARefreshedKeyIsRightWithRoomToSpare() {
    int[] a = new Random(1).ints(Bfv.SIZE, -1, 2).toArray();
    int[] b = new Random(2).ints(Bfv.SIZE, 0, 2).toArray();
    int[] expected = new int[Bfv.SIZE];
    for (int i = 0; i < Bfv.SIZE; i++) {
      for (int j = 0; j < Bfv.SIZE; j++) {
        expected[(i + j) % Bfv.SIZE] += (i + j < Bfv.SIZE ? 1 : -1) * a[i] * b[j];
      }
    }
    BfvProductKey key =
        BfvProductKey.fromBytes(secret.productKey(random).refreshed(publicKey, random).toBytes());

    Bfv product =
        secret
            .encrypt(Bfv.plain(a, Bfv.PRODUCT_BITS), random)
            .multiply(
                Bfv.fromBytes(
                    Bfv.plain(b, Bfv.PRODUCT_BITS).refreshed(publicKey, random).toBytes()),
                key);

    // This decrypts four more bits than the values have, and those must all be zero.
    assertThat(decrypt(product, 16))
        .isEqualTo(Arrays.stream(expected).map(x -> (x << 4) & 0xffff).toArray());
  }

  @Test
  void aRefreshedRandomHalfDoesNotDivideBackToASmallFactor() {
    Bfv halfOfOne = Bfv.plain(new int[0], 1);
    halfOfOne.words[Bfv.SIZE] = 1;

    long[] words = Bfv.plain(new int[0], 1).refreshed(halfOfOne, random).words;

    // Without noise the body would be zero, and the random half ternary.
    for (int half : List.of(0, Bfv.SIZE)) {
      assertThat(
              Arrays.stream(words, half, half + Bfv.SIZE)
                  .map(Residues::centred)
                  .map(x -> x * x)
                  .average()
                  .orElseThrow())
          .isBetween(9.0, 12.5);
    }
  }

  @Test
  void underAnotherKeyZerosAreUniform() {
    int[] values = decrypt(new BfvSecret(random).publicKey(random), 1);

    assertThat(Arrays.stream(values).sum()).isCloseTo(Bfv.SIZE / 2, within(100));
  }

  @Test
  void wrongSizesAndRangesAreRefused() {
    byte[] tooLarge = publicKey.toBytes();
    Arrays.fill(tooLarge, (byte) -1);

    assertThatThrownBy(() -> Bfv.fromBytes(tooLarge)).isInstanceOf(MalformedDataException.class);
    assertThatThrownBy(() -> Bfv.fromBytes(new byte[7])).isInstanceOf(MalformedDataException.class);
    assertThatThrownBy(() -> BfvProductKey.fromBytes(publicKey.toBytes()))
        .isInstanceOf(MalformedDataException.class);
    assertThatThrownBy(() -> new GateKey(new byte[7])).isInstanceOf(MalformedDataException.class);
  }
}
