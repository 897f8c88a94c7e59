package io.authcsher.lake.internal.application;

import static io.authcsher.lake.TestLake.ints;
import static io.authcsher.lake.TestLake.record;
import static io.authcsher.lake.TestLake.records;
import static io.authcsher.lake.TestQuery.product;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.he.Ciphertext;
import io.authcsher.he.Engine;
import io.authcsher.he.IntegerScheme;
import io.authcsher.he.SecretKey;
import io.authcsher.lake.CheatingKeeper;
import io.authcsher.lake.RejectedException;
import io.authcsher.lake.TestLake;
import io.authcsher.lake.TestQuery;
import io.authcsher.lake.TestQuery.Entry;
import io.authcsher.lake.WireCiphertext;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.consumer.ComparisonTest;
import io.authcsher.lake.internal.protocol.seal.InnerProductSeal;
import io.authcsher.lake.internal.protocol.seal.Seal;
import io.authcsher.lake.internal.protocol.wire.Target;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Forgeries of the keeper's bits, on real ciphertexts. */
class BitForgeryTest {
  private static final int RECORDS = 20;
  // All is zero in this slot, so a forgery there can break one claim and keep the others.
  private static final int EMPTY = 9000;

  /** A row's ciphertexts of four bits: the borrow if there is one, and then two couples. */
  record Bits(List<WireCiphertext> all, int first, WireCiphertext rest) {
    WireCiphertext bit(int position) {
      return all.get(first + List.of(4, 3, 1, 0).get(position));
    }

    WireCiphertext product() {
      return all.get(first + 2);
    }

    WireCiphertext borrow() {
      return all.get(0);
    }
  }

  TestLake lake;
  List<Object[]> records;

  @BeforeEach
  void write(@TempDir Path folder) {
    lake = new TestLake(folder);
    records = records(RECORDS, i -> record(i % 16, 7));
    lake.append(ints("a", "b"), records, "bounds.a=0..15", "bounds.b=0..15");
  }

  static Stream<Arguments> forgeries() {
    return Stream.of(
        forgery("a record's bit changed", false, bits -> bits.bit(0).addToSlot(0, 1)),
        forgery("a false bit", false, bits -> bits.bit(0).addToSlot(EMPTY, 1)),
        forgery(
            "a false bit with a rest to match",
            false,
            bits -> {
              bits.bit(0).addToSlot(EMPTY, 1);
              bits.rest().addToSlot(EMPTY, 1);
            }),
        forgery(
            "a lower value that is no bit, with the right sum",
            false,
            bits -> {
              bits.bit(2).addToSlot(EMPTY, 1);
              bits.bit(0).addToSlot(EMPTY, -4);
            }),
        forgery(
            "a higher value that is no bit, with the right sum",
            false,
            bits -> {
              bits.bit(2).addToSlot(EMPTY, 1);
              bits.bit(1).addToSlot(EMPTY, -2);
            }),
        forgery("a false product", false, bits -> bits.product().addToSlot(0, 1)),
        forgery(
            "opposite errors in two slots",
            false,
            bits -> {
              bits.product().addToSlot(0, 1);
              bits.product().addToSlot(1, -1);
            }),
        forgery(
            "opposite errors in two products",
            false,
            bits -> {
              bits.product().addToSlot(0, 1);
              bits.all().get(5).addToSlot(0, -1);
            }),
        forgery("noise that changes no bit", false, bits -> bits.bit(3).addNoise(5, 1 << 20)),
        forgery("a record's borrow changed", true, bits -> bits.borrow().addToSlot(0, 1)),
        forgery("a false borrow", true, bits -> bits.borrow().addToSlot(EMPTY, 1)),
        forgery(
            "a borrow that is no bit, with the right sum",
            true,
            bits -> {
              bits.bit(0).addToSlot(EMPTY, 1);
              bits.borrow().addToSlot(EMPTY, IntegerScheme.of(bits.rest().modulus()).inverse(16));
            }));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("forgeries")
  void aForgeryIsRejected(java.util.function.Consumer<Bits> forgery, boolean twoColumns) {
    TestQuery query = query(twoColumns, forgery);
    List<byte[]> pieces = query.pieces(TestQuery.all(RECORDS, 3));

    assertThatThrownBy(() -> query.open(pieces)).isInstanceOf(RejectedException.class);
  }

  @Test
  void theForgerItselfChangesNothingEvenWithAllTheRangeChecksSlack() {
    for (boolean twoColumns : List.of(false, true)) {
      TestQuery query =
          query(
              twoColumns,
              bits -> {
                bits.bit(0).addToSlot(0, 0);
                IntStream.range(0, 16_384).forEach(i -> bits.bit(3).addNoise(i, 1 << 14));
              });
      List<Entry> entries = TestQuery.all(RECORDS, 3);

      assertThat(query.run(entries)).isEqualTo(query.plainly(entries, List.of(records)));
    }
  }

  @Test
  void eachResidualCatchesAForgeryWithWeightsOfItsOwn() {
    TestQuery forged = query(false, bits -> bits.product().addToSlot(0, 1));
    TestQuery honest = query(false, bits -> {});
    Format.Message<Seal> bad = forged.sealOf(forged.pieces(TestQuery.all(RECORDS, 1)));
    Format.Message<Seal> good = honest.sealOf(honest.pieces(TestQuery.all(RECORDS, 1)));
    SecretKey secret = lake.applicationKeys().secretKey(forged.plan.target().key());
    Set<Long> errors = new HashSet<>();

    assertThat(SealCheck.accepts(secret, good)).isTrue();
    for (int at = good.parts().size() - 2; at < good.parts().size(); at++) {
      List<byte[]> oneForged = new ArrayList<>(good.parts());
      oneForged.set(at, bad.parts().get(at));
      assertThat(
              SealCheck.accepts(
                  secret, new Format.Message<>(good.version(), good.header(), oneForged)))
          .isFalse();
      errors.add(
          forged
              .plan
              .target()
              .prime()
              .decrypt(secret, Ciphertext.read(secret, bad.parts().get(at)))[0]);
    }
    assertThat(errors).hasSize(2);
  }

  /** A long task's bits can start a seal, while their shares still fit the one before. */
  @Test
  void aSealOfBitsAloneIsAccepted() {
    Target target = new Target("default", lake.keyInfo().id(), 7, 0).under(0);
    SecretKey secret = lake.applicationKeys().secretKey(target.key());
    byte[] zero = new byte[secret.context().wireBytes(target.limbs())];
    List<Format.Message<Seal>> written = new ArrayList<>();
    try (InnerProductSeal seal =
        new InnerProductSeal(UUID.randomUUID(), lake.publicKey(), target, Engine.fastest())) {
      assertThat(seal.admit(target, 4, 0, Set.of())).isTrue();
      seal.bitResidualsFor(target.prime(), secret::newRelinearizationKey);
      seal.addToRangeSums(target.prime(), target.limbs(), zero, 0);
      seal.writeTo((header, sums) -> written.add(new Format.Message<>(2, header, sums)));
    }

    assertThat(SealCheck.accepts(secret, written.get(0))).isTrue();
  }

  private static Arguments forgery(
      String name, boolean twoColumns, java.util.function.Consumer<Bits> forgery) {
    return Arguments.of(Named.of(name, forgery), twoColumns);
  }

  private TestQuery query(boolean twoColumns, java.util.function.Consumer<Bits> forgery) {
    TestQuery query =
        new TestQuery(
            lake,
            product(twoColumns ? ComparisonTest.belowColumn(false) : ComparisonTest.below("7")));
    query.keeper =
        CheatingKeeper.forgingArranged(
            lake,
            (request, wire) ->
                forgery.accept(
                    new Bits(
                        wire.subList(2 * request.channels().size(), wire.size()),
                        twoColumns ? 1 : 0,
                        wire.get(0))));
    return query;
  }
}
