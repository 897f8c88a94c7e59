package io.authcsher.lake.internal.consumer;

import static io.authcsher.lake.TestLake.ints;
import static io.authcsher.lake.TestLake.record;
import static io.authcsher.lake.TestLake.records;
import static io.authcsher.lake.TestQuery.all;
import static io.authcsher.lake.TestQuery.product;
import static io.authcsher.lake.TestQuery.term;
import static io.authcsher.lake.TestQuery.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.CheatingKeeper;
import io.authcsher.lake.RejectedException;
import io.authcsher.lake.Rule;
import io.authcsher.lake.TestLake;
import io.authcsher.lake.TestQuery;
import io.authcsher.lake.TestQuery.Entry;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.WireCiphertext;
import io.authcsher.lake.internal.scheme.parameters.ExactPlanner;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.query.lower.Factor;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Queries get primes and limbs that fit them, and are as exact and as well checked under each. */
class SizingTest {
  static final int RECORDS = 40;

  TestLake lake;

  @BeforeEach
  void makeHome(@TempDir Path folder) {
    lake = new TestLake(folder);
  }

  /** The sums come as near to the primes' range as 40 records can. */
  @ParameterizedTest
  @CsvSource({"1, 1, 48, 1, 4", "26000, 1, 52, 1, 4", "830000, 1, 57, 1, 4", "1, 2, 48, 2, 6"})
  void everySizeIsExactAtItsLimitAndRejectsAChangedShare(
      String coefficient, int factors, int bits, int primes, int limbs) {
    List<Object[]> records = records(RECORDS, i -> record(Integer.MIN_VALUE + i % 2));
    lake.append(ints("a"), records);
    Factor[] product = Collections.nCopies(factors, value(0)).toArray(Factor[]::new);
    TestQuery query = new TestQuery(lake, TestQuery.sum(term(coefficient, product)));
    List<Entry> entries = all(RECORDS, 1);
    // This noise is nearly all that the range check lets through.
    query.keeper =
        CheatingKeeper.forgingArranged(
            lake,
            (request, wire) ->
                IntStream.range(0, 16_384).forEach(i -> wire.get(1).addNoise(i, 1 << 13)));

    assertThat(query.run(entries)).isEqualTo(query.plainly(entries, List.of(records)));
    assertThat(query.plan.target().primes().bits()).isEqualTo(bits);
    assertThat(query.plan.measures().get(0).primes()).isEqualTo(primes);
    assertThat(query.plan.target().limbs()).isEqualTo(limbs);

    query.keeper =
        CheatingKeeper.forgingArranged(lake, (request, wire) -> wire.get(0).addToSlot(0, 1));
    assertRejected(query, entries);
  }

  @ParameterizedTest
  @ValueSource(longs = {1_000_000, 20_000_000})
  void aSumOfMillionsOfIntegersTakesOnePrimeAndTheFewestLimbs(long summed) {
    lake.append(ints("a"), records(2, i -> record(Integer.MIN_VALUE + i)));
    Snapshot table = lake.snapshot();
    FragmentPlan plan =
        lake.wiring
            .tableReader()
            .plan(
                List.of(new TableFragment.Side(table, table.files())),
                new TableFragment(List.of(), List.of(product(value(0))), List.of(), true, null),
                "default",
                summed,
                2);

    assertThat(plan.measures().get(0).primes()).isEqualTo(1);
    assertThat(plan.target().limbs()).isEqualTo(ExactPlanner.LEAST_LIMBS);
  }

  @Test
  void aShallowKeyIsUsedWhereADeeperOneWouldOnlySaveTraffic() {
    lake.append(ints("a"), records(2, i -> record(Integer.MIN_VALUE + i)));
    Snapshot table = lake.snapshot();
    TableFragment grouped =
        new TableFragment(
            List.of(ValueType.LONG), List.of(product(value(0))), List.of(), true, null);
    lake.home.addKey("shallow", 0);
    lake.home.producer().grantsOnAllTables().withRule(Rule.RECORDS).allowReading("shallow");
    Function<String, Integer> limbs =
        application ->
            lake.wiring
                .tableReader()
                .plan(
                    List.of(new TableFragment.Side(table, table.files())),
                    grouped,
                    application,
                    1 << 24,
                    2)
                .target()
                .limbs();

    assertThat(limbs.apply("default")).isEqualTo(5);
    assertThat(limbs.apply("shallow")).isEqualTo(4);
  }

  @ParameterizedTest
  @ValueSource(strings = {"a changed filler", "noise that changes no slot"})
  void theFillersOfADeepQueryHaveFewLimbsAndAreStillChecked(String forgery) {
    int lanes = 8192;
    List<Object[]> records = records(32 * lanes, i -> record(i % 100));
    lake.append(ints("a"), records);
    TestQuery query = new TestQuery(lake, product(value(0), value(0), value(0)));
    List<Entry> firstRow = all(lanes, 3);
    AtomicReference<Consumer<WireCiphertext>> change = new AtomicReference<>(filler -> {});
    query.keeper =
        CheatingKeeper.forgingArranged(
            lake,
            (request, wire) -> {
              WireCiphertext filler = wire.get(2 * request.channels().size());
              assertThat(filler.limbs()).isLessThan(wire.get(0).limbs());
              for (int first : List.of(0, 1, request.pairs() - 1)) {
                assertThat(request.from(first).replyBytes(filler.key().context()))
                    .isEqualTo(
                        wire.stream()
                            .skip(2L * first)
                            .mapToLong(each -> each.bytes().length)
                            .sum());
              }
              change.get().accept(filler);
            });
    assertThat(query.run(firstRow)).isEqualTo(query.plainly(firstRow, List.of(records)));

    change.set(
        forgery.equals("a changed filler")
            ? filler -> filler.addToSlot(0, 1)
            : filler -> filler.addNoise(5, 1 << 20));
    assertRejected(query, firstRow);
  }

  private static void assertRejected(TestQuery query, List<Entry> entries) {
    List<byte[]> pieces = query.pieces(entries);
    assertThatThrownBy(() -> query.open(pieces)).isInstanceOf(RejectedException.class);
  }
}
