package io.authcsher.lake.internal.protocol.seal;

import static io.authcsher.lake.TestLake.record;
import static io.authcsher.lake.TestLake.records;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.authcsher.he.Ciphertext;
import io.authcsher.he.Fold;
import io.authcsher.he.SecretKey;
import io.authcsher.lake.CheatingKeeper;
import io.authcsher.lake.DeniedException;
import io.authcsher.lake.Encrypted;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.TestLake;
import io.authcsher.lake.WireCiphertext;
import io.authcsher.lake.internal.api.EncryptedValue;
import io.authcsher.lake.internal.common.signing.Signer;
import io.authcsher.lake.internal.protocol.value.BlockValue;
import io.authcsher.lake.internal.protocol.value.EncryptedVector;
import io.authcsher.lake.internal.protocol.value.Total;
import io.authcsher.lake.internal.protocol.value.Value;
import io.authcsher.lake.internal.protocol.wire.Keeper;
import io.authcsher.lake.internal.scheme.shares.Sharing;
import io.authcsher.lake.internal.scheme.shares.StripeKeys;
import io.authcsher.lake.internal.table.file.DigitId;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A keeper that can read and write wherever the consumer does. */
class SealTest {
  static final List<String> A = List.of("a");

  TestLake lake;

  @BeforeEach
  void writeTable(@TempDir Path folder) {
    lake = new TestLake(folder);
    lake.append(
        TestLake.ints("a"), records(2000, i -> record(i)), "bounds.a=0..4095", "nullable.a=false");
  }

  Encrypted firstRow(Keeper keeper) {
    return lake.blocks(keeper, A).get(0).encrypted("a");
  }

  Path sealFile(Encrypted value) {
    return lake.folder.resolve(
        "seals/" + EncryptedValue.valueOf(value).lineage().seals().iterator().next() + ".seal");
  }

  @Test
  void aSealThatIsMissingReplacedOrChangedOpensNothingAndRetiresNothing() throws IOException {
    Encrypted honest = firstRow(lake.wiring.localKeeper());
    Encrypted forged =
        firstRow(CheatingKeeper.forging(lake, (request, wire) -> wire.get(0).addToSlot(0, 0.1)));
    Seal description = lake.seals(forged).get(0).header();

    TestLake.flipByte(sealFile(forged), 100);
    assertUnusable(forged, "not signed");

    Files.copy(sealFile(honest), sealFile(forged), StandardCopyOption.REPLACE_EXISTING);
    assertUnusable(forged, "replaced with another");

    Files.delete(sealFile(forged));
    assertUnusable(forged, "is missing");

    lake.wiring
        .seals(lake.registry())
        .write(Signer.generate("default"), description, lake.seals(honest).get(0).parts());
    assertUnusable(forged, "not signed");

    assertThat(lake.open(honest).values()).startsWith(0.0, 1.0);
  }

  @Test
  void anotherApplicationCannotOpenTheValueOrReadTheSeal() {
    Encrypted value = firstRow(lake.wiring.localKeeper());
    assertThatThrownBy(() -> lake.home.addKey("other", 0).open(value))
        .isInstanceOf(DeniedException.class);
    assertThat(
            TestLake.holds(
                sealFile(value), Arrays.copyOf(lake.seals(value).get(0).parts().get(5), 24)))
        .isFalse();
  }

  // With c1 = 1 in one ciphertext and 0 in all others, a bare residual's c1 is 2^71 times a key.
  @Test
  void aKeeperCannotSolveADecryptedSealForAHashKey() {
    Encrypted value =
        firstRow(
            CheatingKeeper.forging(
                lake,
                (request, wire) -> {
                  wire.forEach(ciphertext -> Arrays.fill(ciphertext.bytes(), (byte) 0));
                  wire.get(0).set(1, 0, 0, 1);
                }));
    byte[] residual = lake.seals(value).get(0).parts().get(Fold.RANGE_SUMS);
    WireCiphertext words =
        new WireCiphertext(
            lake.publicKey(), 5, 0, Arrays.copyOfRange(residual, 48, residual.length));
    BigInteger prime = BigInteger.valueOf(words.prime(0));
    long solved =
        BigInteger.valueOf(words.get(1, 0, 0))
            .multiply(BigInteger.TWO.pow(71).modInverse(prime))
            .mod(prime)
            .longValue();
    assertThat(solved).isNotEqualTo(lake.keys(0, new DigitId(0, 0)).hashKeys(0, 0, 1)[0]);
  }

  // From a stream of zeros, a bare row is its pads in the clear, which a secret key of 0 decodes.
  @ParameterizedTest
  @ValueSource(strings = {"blocks", "sums"})
  void aKeeperCannotSolveARowForThePads(String view) {
    Keeper zeros =
        CheatingKeeper.forging(
            lake,
            (request, wire) ->
                wire.forEach(ciphertext -> Arrays.fill(ciphertext.bytes(), (byte) 0)));
    Value row = EncryptedValue.valueOf(lake.blocks(zeros, A, "view=" + view).get(0).encrypted("a"));
    EncryptedVector term = row instanceof BlockValue block ? block.values() : ((Total) row).sum();
    StripeKeys keys = lake.keys(0, new DigitId(0, 0));
    double unpadded =
        IntStream.range(0, view.equals("sums") ? 2 : 1)
            .mapToDouble(index -> 1 - Sharing.fraction(keys.masks(index, 0, 1)[0], 12))
            .sum();

    SecretKey real = lake.applicationKeys().secretKey(lake.keyInfo().id());
    byte[] zeroKey = real.toBytes();
    Arrays.fill(zeroKey, 48, zeroKey.length, (byte) 0);
    Ciphertext ciphertext = Ciphertext.read(real, term.ciphertexts().get(0));
    assertThat(real.phase(ciphertext)[0]).isCloseTo(unpadded, within(1e-6));
    assertThat(SecretKey.read(zeroKey).phase(ciphertext)[0]).isNotCloseTo(unpadded, within(1.0));
  }

  @Test
  void anAggregateShowsTheSecretKeyNoSlotsShareOfIt() {
    Total sum =
        (Total)
            EncryptedValue.valueOf(lake.home.consumer().sum(TestLake.column(lake.blocks(A), "a")));
    SecretKey key = lake.applicationKeys().secretKey(lake.keyInfo().id());
    Ciphertext ciphertext = Ciphertext.read(key, sum.sum().ciphertexts().get(0));
    assertThat(key.total(ciphertext) * sum.sum().bounds().unit()).isCloseTo(1_999_000, within(0.1));
    assertThat(Arrays.stream(key.phase(ciphertext)).filter(slot -> Math.abs(slot) < 1e6)).isEmpty();
  }

  private void assertUnusable(Encrypted value, String cause) {
    assertThatThrownBy(() -> lake.open(value))
        .isExactlyInstanceOf(IntegrityException.class)
        .hasMessageContaining(cause);
  }
}
