package io.authcsher.lake.internal.scheme.shares;

import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.lake.internal.common.crypto.Secret;
import io.authcsher.lake.internal.scheme.keys.TableKeys;
import io.authcsher.lake.internal.table.schema.Geometry;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class SharingTest {
  static final TableKeys KEYS =
      new TableKeys(
          new Secret(new byte[32]).derive("mask"), new Secret(new byte[32]).derive("mac"));
  static final UUID FILE = new UUID(1, 2);

  @Property(seed = "1")
  void aShareAndItsMaskGiveTheValueByTheProtocolsEquation(
      @ForAll long random, @ForAll long mask, @ForAll @IntRange(min = 1, max = 32) int bits) {
    long value = Sharing.pad(random, bits);
    long share = Sharing.share(value, mask, bits);
    assertThat(Sharing.recover(share, mask, bits)).isEqualTo(value);
    double carry = (double) Sharing.carry(share, bits) - 0.5;
    assertThat(
            Sharing.fraction(share, bits)
                + Sharing.sign(mask) * carry
                + 0.5
                - Sharing.fraction(mask, bits))
        .isEqualTo(Sharing.fraction(value, bits));
  }

  @Property(seed = "2")
  void everyShareIsEquallyLikelyWhateverTheValue(@ForAll @IntRange(max = 15) int value) {
    assertThat(
            LongStream.range(0, 32)
                .map(mask -> Sharing.share(value, (mask % 16) | ((mask / 16) << 63), 4)))
        .doesNotHaveDuplicates()
        .allMatch(share -> share >= 0 && share < 32);
  }

  @Property(seed = "3")
  void tagsHoldUntilAnyStoredBitChanges(
      @ForAll @IntRange(min = 1, max = 128) int depth,
      @ForAll @IntRange(min = 1, max = 300) int records,
      @ForAll @IntRange(min = 1, max = 32) int bits,
      @ForAll long seed) {
    Random random = new Random(seed);
    Stripe stripe = new Geometry(depth, 9).stripe(0, records);
    int[] digits = random.ints(stripe.records()).map(word -> word >>> (32 - bits)).toArray();
    StripeSharer sharer =
        new StripeSharer(new StripeKeys(KEYS, FILE, 0, stripe, 0, 0), stripe, bits);
    List<long[]> rows = new ArrayList<>();
    sharer.share(digits, (row, shares) -> rows.add(shares));
    assertThat(sharer.recover(rows::get).orElseThrow()).isEqualTo(digits);

    int row = random.nextInt(stripe.rows());
    if (stripe.width(row) > 0) {
      rows.get(row)[random.nextInt(stripe.width(row))] ^=
          1L << random.nextInt(stripe.bits(row, bits) + 1);
      assertThat(sharer.recover(rows::get)).isEmpty();
    }
  }

  @Property(seed = "4")
  void keysCanBeReadFromAnyLane(
      @ForAll @IntRange(max = 99) int lane, @ForAll @IntRange(max = 4) int row) {
    StripeKeys keys = new StripeKeys(KEYS, FILE, 0, new Stripe(0, 0, 100, 1, 100), 0, 0);
    assertThat(keys.masks(row, lane, 1)[0]).isEqualTo(keys.masks(row, 0, 100)[lane]);
    assertThat(keys.hashKeys(row % 4, lane, 1)[1])
        .isEqualTo(keys.hashKeys(row % 4, 0, 100)[2 * lane + 1]);
  }

  @Example
  void everyPartOfAPositionChangesThePadsAndOnlyTagsFollowTheEpoch() {
    Stripe stripe = new Stripe(0, 0, 2, 2, 1);
    StripeKeys first = new StripeKeys(KEYS, FILE, 0, stripe, 0, 0);
    List<StripeKeys> all =
        List.of(
            first,
            new StripeKeys(KEYS, new UUID(1, 3), 0, stripe, 0, 0),
            new StripeKeys(KEYS, FILE, 0, new Stripe(1, 2, 2, 2, 1), 0, 0),
            new StripeKeys(KEYS, FILE, 0, stripe, 1, 0),
            new StripeKeys(KEYS, FILE, 0, stripe, 0, 1));
    assertThat(
            all.stream()
                .flatMapToLong(
                    keys ->
                        IntStream.range(0, stripe.rows())
                            .mapToLong(row -> keys.masks(row, 0, 1)[0])))
        .doesNotHaveDuplicates();
    StripeKeys retagged = new StripeKeys(KEYS, FILE, 1, stripe, 0, 0);
    assertThat(retagged.masks(0, 0, 1)).isEqualTo(first.masks(0, 0, 1));
    assertThat(retagged.masks(2, 0, 1)).isNotEqualTo(first.masks(2, 0, 1));
    assertThat(retagged.hashKeys(0, 0, 2)).isNotEqualTo(first.hashKeys(0, 0, 2));
  }
}
