package io.authcsher.lake.internal.application;

import static io.authcsher.lake.TestLake.ints;
import static io.authcsher.lake.TestLake.record;
import static io.authcsher.lake.TestLake.records;
import static io.authcsher.lake.TestQuery.product;
import static io.authcsher.lake.TestQuery.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.he.Ciphertext;
import io.authcsher.he.Engine;
import io.authcsher.he.Fold;
import io.authcsher.he.IntegerScheme;
import io.authcsher.he.Primes;
import io.authcsher.he.SecretKey;
import io.authcsher.lake.CheatingKeeper;
import io.authcsher.lake.Forgeries;
import io.authcsher.lake.RejectedException;
import io.authcsher.lake.TestLake;
import io.authcsher.lake.TestQuery;
import io.authcsher.lake.TestQuery.Entry;
import io.authcsher.lake.WireCiphertext;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.protocol.seal.InnerProductSeal;
import io.authcsher.lake.internal.protocol.seal.Seal;
import io.authcsher.lake.internal.protocol.wire.ArrangedRequest;
import io.authcsher.lake.internal.protocol.wire.Arrangement;
import io.authcsher.lake.internal.protocol.wire.Keeper;
import io.authcsher.lake.internal.protocol.wire.StoredRows;
import io.authcsher.lake.internal.protocol.wire.Target;
import io.authcsher.lake.internal.scheme.shares.Stripe;
import io.authcsher.query.lower.Factor;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Forgeries of an arranged pass, on real ciphertexts. Only the application's verdict stops them.
 */
class ArrangedForgeryTest {
  static final int RECORDS = 40;
  static final int TWICE = 7;
  static final int LEFT_OUT = 3;

  /** The ciphertexts of a reply under its last prime, found by the place that a slot holds. */
  record Reply(ArrangedRequest request, List<WireCiphertext> wire) {
    record Slot(int row, int slot) {}

    List<Slot> slotsOf(int record) {
      Stripe stripe = stripe();
      return slotsOfPlace(StoredRows.place(record / stripe.lanes(), record % stripe.lanes()));
    }

    Slot slotOf(int record) {
      return slotsOf(record).get(0);
    }

    Slot tag() {
      return slotsOfPlace(StoredRows.place(stripe().depth(), 0)).get(0);
    }

    /** In an unbatched file a record that is left out has a lane of its own, and is no filler. */
    Slot filler() {
      return stripe().depth() > 1 ? slotOf(LEFT_OUT) : new Slot(fillerRow(), 1);
    }

    int fillerRow() {
      return request.arrangement().chosen().size();
    }

    int indexOf(int row) {
      return 2 * ((row + 1) * request.channels().size() - 1);
    }

    WireCiphertext rest(Slot at) {
      return wire.get(indexOf(at.row()));
    }

    WireCiphertext carry(Slot at) {
      return wire.get(indexOf(at.row()) + 1);
    }

    void add(Slot at, double error) {
      rest(at).addToSlot(at.slot(), error);
    }

    private Stripe stripe() {
      return request.arrangement().stored().sources().get(0).stripe();
    }

    private List<Slot> slotsOfPlace(int place) {
      List<Slot> slots = new ArrayList<>();
      for (int row = 0; row < request.arrangement().rows(); row++) {
        int[] places = request.arrangement().row(row);
        for (int slot = 0; slot < places.length; slot++) {
          if (places[slot] == place) {
            slots.add(new Slot(row, slot));
          }
        }
      }
      return slots;
    }
  }

  TestLake lake;

  @BeforeEach
  void makeHome(@TempDir Path folder) {
    lake = new TestLake(folder);
  }

  static Stream<Arguments> forgeries() {
    Map<String, java.util.function.Consumer<Reply>> all = new LinkedHashMap<>();
    all.put("a changed rest", reply -> reply.add(reply.slotOf(0), 1));
    all.put(
        "a changed carry",
        reply -> reply.carry(reply.slotOf(0)).addToSlot(reply.slotOf(0).slot(), 1));
    all.put(
        "opposite errors in two lanes of one row",
        reply -> {
          reply.add(reply.slotOf(0), 1);
          reply.add(reply.slotOf(1), -1);
        });
    all.put(
        "the first copy of a repeated record", reply -> reply.add(reply.slotsOf(TWICE).get(0), 1));
    all.put(
        "the last copy of a repeated record", reply -> reply.add(reply.slotsOf(TWICE).get(1), 1));
    all.put("both copies", reply -> reply.slotsOf(TWICE).forEach(copy -> reply.add(copy, 1)));
    all.put(
        "opposite errors in two copies",
        reply -> {
          reply.add(reply.slotsOf(TWICE).get(0), 1);
          reply.add(reply.slotsOf(TWICE).get(1), -1);
        });
    all.put("junk in an empty slot", reply -> reply.add(new Reply.Slot(0, 16_383), 1));
    all.put(
        "junk in an empty slot's carry",
        reply -> reply.carry(new Reply.Slot(0, 0)).addToSlot(9000, 1));
    all.put(
        "opposite junk in two empty slots of the fillers",
        reply -> {
          reply.add(new Reply.Slot(reply.fillerRow(), 16_382), 1);
          reply.add(new Reply.Slot(reply.fillerRow(), 16_383), -1);
        });
    all.put("a changed tag", reply -> reply.add(reply.tag(), 1));
    all.put(
        "a changed carry of a tag",
        reply -> reply.carry(reply.tag()).addToSlot(reply.tag().slot(), 1));
    all.put("a changed filler", reply -> reply.add(reply.filler(), 1));
    all.put(
        "noise that changes no slot", reply -> reply.rest(reply.slotOf(0)).addNoise(5, 1 << 20));
    all.put("noise in the fillers alone", reply -> reply.rest(reply.filler()).addNoise(5, 1 << 20));
    all.put("one over 1 - X", reply -> reply.rest(reply.slotOf(0)).addFraction(16_384, 2));
    all.put(
        "a rest and its carry swapped",
        reply -> Collections.swap(reply.wire(), reply.indexOf(0), reply.indexOf(0) + 1));
    all.put(
        "the fillers sent as records",
        reply -> reply.wire().set(reply.indexOf(0), reply.rest(reply.filler())));
    all.put(
        "two primes swapped",
        reply -> Collections.swap(reply.wire(), reply.indexOf(0), reply.indexOf(0) - 2));
    all.put("fillers of zeros", reply -> Arrays.fill(reply.rest(reply.filler()).bytes(), (byte) 0));
    all.put(
        "nothing but zeros",
        reply -> reply.wire().forEach(each -> Arrays.fill(each.bytes(), (byte) 0)));
    return inBothModes(all);
  }

  /** A keeper that encrypts real shares, but not in the slots that it was told. */
  static Stream<Arguments> misplacements() {
    Map<String, java.util.function.Consumer<int[]>> all = new LinkedHashMap<>();
    all.put(
        "two shares swapped",
        row -> {
          int first = row[0];
          row[0] = row[1];
          row[1] = first;
        });
    all.put("a share repeated", row -> row[1] = row[0]);
    all.put("a share dropped", row -> row[0] = Arrangement.EMPTY);
    all.put("a share moved into an empty slot", row -> row[row.length - 1] = row[0]);
    return inBothModes(all);
  }

  private static Stream<Arguments> inBothModes(Map<String, ?> all) {
    return Forgeries.batchedAndNot(all);
  }

  @ParameterizedTest(name = "{0}, batched: {1}")
  @MethodSource("forgeries")
  void aForgeryUnderOnlyTheLastPrimeIsRejected(
      java.util.function.Consumer<Reply> forgery, boolean batched) {
    write(batched);
    assertRejected(
        query(
            CheatingKeeper.forgingArranged(
                lake, (request, wire) -> forgery.accept(new Reply(request, wire)))));
  }

  @ParameterizedTest(name = "{0}, batched: {1}")
  @MethodSource("misplacements")
  void aMisplacedShareIsRejected(java.util.function.Consumer<int[]> change, boolean batched) {
    write(batched);
    assertRejected(query(misplacing(change)));
  }

  @Test
  void theForgersThemselvesChangeNothing() {
    List<Object[]> records = write(true);
    for (Keeper keeper :
        List.of(
            misplacing(row -> {}),
            CheatingKeeper.forgingArranged(
                lake, (request, wire) -> new Reply(request, wire).add(new Reply.Slot(0, 0), 0)))) {
      TestQuery query = query(keeper);
      assertThat(query.run(entries())).isEqualTo(query.plainly(entries(), List.of(records)));
      assertThat(query.plan.measures().get(0).primes()).isEqualTo(2);
    }
  }

  @Test
  void aWordOfALimbThatTheInnerProductDoesNotUseIsRejected() {
    write(true);
    TestQuery query = new TestQuery(lake, product(value(0), value(0)));
    query.keeper =
        CheatingKeeper.forgingArranged(lake, (request, wire) -> wire.get(0).set(0, 4, 5, 1));

    assertRejected(query);
    assertThat(query.plan.target().limbs()).isGreaterThan(4);
  }

  @Test
  void aKeeperThatUsesAllTheRangeChecksSlackChangesNoDigit() {
    List<Object[]> records = write(true);
    TestQuery query = new TestQuery(lake, product(value(0)), product(value(0), value(0), value(0)));
    query.keeper =
        CheatingKeeper.forgingArranged(
            lake,
            (request, wire) ->
                IntStream.range(0, 16_384).forEach(i -> wire.get(1).addNoise(i, 1 << 14)));

    assertThat(query.run(entries())).isEqualTo(query.plainly(entries(), List.of(records)));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  void aForgeryInAnyOneTaskIsRejected(int forged) {
    write(true);
    AtomicInteger passes = new AtomicInteger();
    TestQuery query =
        query(
            CheatingKeeper.forgingArranged(
                lake,
                (request, wire) ->
                    wire.get(0).addToSlot(0, passes.getAndIncrement() == forged ? 1 : 0)));
    query.tasks = 3;
    assertRejected(query);
  }

  @Test
  void junkInTheSlotOfAFileThatLacksTheDigitIsRejected() {
    write(true);
    lake.append(ints("a"), List.<Object[]>of(record((Object) null)), "nullable.a=true");
    TestQuery query = new TestQuery(lake, product(Factor.of(Factor.Kind.PRESENT, 0)));
    query.keeper =
        CheatingKeeper.forgingArranged(lake, (request, wire) -> wire.get(0).addToSlot(0, 1));
    List<byte[]> pieces = query.pieces(List.of(new Entry(0, 0, 0), new Entry(1, 0, 0)));

    assertThatThrownBy(() -> query.open(pieces)).isInstanceOf(RejectedException.class);
  }

  @Test
  void eachInnerProductOfEachRunCatchesAForgeryWithWeightsOfItsOwn() {
    write(true);
    TestQuery query =
        query(CheatingKeeper.forgingArranged(lake, (request, wire) -> wire.get(0).addToSlot(0, 1)));
    SecretKey secret = lake.applicationKeys().secretKey(lake.keyInfo().id());
    IntegerScheme prime = Primes.STANDARD.get(0);
    List<Long> totals = new ArrayList<>();
    for (int run = 0; run < 2; run++) {
      Format.Message<Seal> seal = query.sealOf(query.pieces(entries()));
      TestQuery plain = query(lake.wiring.localKeeper());
      List<byte[]> honest = plain.sealOf(plain.pieces(entries())).parts();
      for (int at = Fold.RANGE_SUMS; at < Fold.RANGE_SUMS + 2; at++) {
        totals.add(
            Arrays.stream(prime.decrypt(secret, Ciphertext.read(secret, seal.parts().get(at))))
                .reduce(0, prime::plus));
        List<byte[]> oneForged = new ArrayList<>(honest);
        oneForged.set(at, seal.parts().get(at));
        assertThat(
                SealCheck.accepts(
                    secret, new Format.Message<>(seal.version(), seal.header(), oneForged)))
            .isFalse();
      }
    }

    assertThat(totals).doesNotHaveDuplicates().doesNotContain(0L);
  }

  @Test
  void aSealTakesNoMoreCiphertextsThanItsRangeSumsCanBound() {
    Target target = new Target("default", lake.keyInfo().id(), 4, 0).under(0);
    try (InnerProductSeal seal =
        new InnerProductSeal(UUID.randomUUID(), lake.publicKey(), target, Engine.fastest())) {
      assertThat(seal.admit(target, 17_000, 0, Set.of())).isTrue();
      assertThat(seal.admit(target, 281, 281, Set.of())).isFalse();
      assertThat(seal.admit(target, 280, 0, Set.of())).isTrue();
    }
  }

  private List<Object[]> write(boolean batched) {
    Random random = new Random(1);
    List<Object[]> records = records(RECORDS, i -> record(random.nextInt()));
    lake.append(ints("a"), records, "batched=" + batched);
    return records;
  }

  private static List<Entry> entries() {
    return IntStream.range(0, RECORDS)
        .flatMap(
            i ->
                i == TWICE
                    ? IntStream.of(i, i)
                    : i == LEFT_OUT ? IntStream.empty() : IntStream.of(i))
        .mapToObj(i -> new Entry(0, i, i % 3))
        .toList();
  }

  /** The coefficient makes the sum need two primes. */
  private TestQuery query(Keeper keeper) {
    TestQuery query = new TestQuery(lake, TestQuery.sum(TestQuery.term("1000000001", value(0))));
    query.keeper = keeper;
    return query;
  }

  /** The first row is changed and gets one more slot. The other rows are honest. */
  private Keeper misplacing(java.util.function.Consumer<int[]> change) {
    return new CheatingKeeper(lake) {
      @Override
      public InputStream arrangedPass(ArrangedRequest asked) throws IOException {
        Arrangement arrangement = asked.arrangement();
        int[] row = Arrays.copyOf(arrangement.row(0), arrangement.row(0).length + 1);
        row[row.length - 1] = Arrangement.EMPTY;
        change.accept(row);
        List<WireCiphertext> other =
            ciphertexts(
                ArrangedRequest.of(
                    asked.table(),
                    asked.target(),
                    asked.files(),
                    new Arrangement(arrangement.stored(), arrangement.slots(), List.of(row)),
                    Map.of(asked.digits().get(0), asked.channels().size()),
                    Map.of()));
        List<WireCiphertext> wire = ciphertexts(asked);
        IntStream.range(0, 2 * asked.channels().size()).forEach(at -> wire.set(at, other.get(at)));
        return reply(asked, wire);
      }
    };
  }

  private void assertRejected(TestQuery query) {
    List<byte[]> pieces = query.pieces(entries());
    assertThatThrownBy(() -> query.open(pieces))
        .isInstanceOf(RejectedException.class)
        .hasMessageContaining("The answer was rejected");
  }
}
