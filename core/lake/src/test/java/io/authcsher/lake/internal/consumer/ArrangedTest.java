package io.authcsher.lake.internal.consumer;

import static io.authcsher.lake.TestLake.ints;
import static io.authcsher.lake.TestLake.record;
import static io.authcsher.lake.TestLake.records;
import static io.authcsher.lake.TestQuery.all;
import static io.authcsher.lake.TestQuery.clear;
import static io.authcsher.lake.TestQuery.product;
import static io.authcsher.lake.TestQuery.sum;
import static io.authcsher.lake.TestQuery.term;
import static io.authcsher.lake.TestQuery.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.Field;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.TestLake;
import io.authcsher.lake.TestQuery;
import io.authcsher.lake.TestQuery.Entry;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.authority.KeyInfo;
import io.authcsher.lake.internal.consumer.arrange.ClearInput;
import io.authcsher.lake.internal.consumer.evaluate.Measure;
import io.authcsher.query.lower.Factor;
import io.authcsher.query.lower.Polynomial;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Arranged passes give exact sums, and an honest keeper is never rejected. */
@Tag("heavy")
class ArrangedTest {
  static final Factor A = value(0);
  static final Factor B = value(1);

  final Random random = new Random(5);
  TestLake lake;

  @BeforeEach
  void makeHome(@TempDir Path folder) {
    lake = new TestLake(folder);
  }

  @ParameterizedTest
  @ValueSource(strings = {"batched=true", "batched=false", "stripe.lanes=70", "oneSided=true"})
  void selectedAndRepeatedRecordsOfManyFilesAddUpByGroup(String geometry) {
    List<Field> fields =
        List.of(new Field("a", ValueType.LONG), new Field("b", ValueType.decimal(9, 2)));
    List<List<Object[]>> files =
        List.of(
            records(20_001, i -> record((long) random.nextInt(100), BigDecimal.valueOf(i, 2))),
            records(1, i -> record(-3L, BigDecimal.valueOf(1, 2))),
            records(
                900,
                i -> record(i % 7 == 0 ? null : random.nextLong(), BigDecimal.valueOf(-i, 2))));
    lake.append(fields, files.get(0), geometry);
    lake.append(fields, files.get(1), "bounds.a=-5..5");
    lake.append(
        fields,
        files.get(2),
        "bounds.a=" + Long.MIN_VALUE + ".." + Long.MAX_VALUE,
        "bounds.b=-9..0",
        "nullable.a=true");
    List<Entry> entries = new ArrayList<>();
    for (int file = 0; file < files.size(); file++) {
      for (int record = 0; record < files.get(file).size(); record++) {
        for (int copies = file == 1 ? 3 : random.nextInt(4); copies > 0; copies--) {
          long group = random.nextBoolean() ? 0 : random.nextInt(30_000);
          entries.add(new Entry(file, record, group, random.nextInt(2001) - 1000));
        }
      }
    }
    TestQuery query =
        new TestQuery(
            lake,
            product(A),
            product(Factor.of(Factor.Kind.PRESENT, 0)),
            product(),
            sum(term("-2.5", clear(0), B), term("7", clear(0)), term("0.125", A)));
    query.inputs = List.of(ClearInput.ofDecimals(1000, 0));
    query.tasks = 2;
    query.parts = 3;

    assertThat(query.run(entries)).isEqualTo(query.plainly(entries, files));
    assertThat(query.plan.target().limbs()).isEqualTo(4);
    assertThat(query.plan.measures()).extracting(Measure::primes).containsExactly(2, 1, 1, 2);
    assertThat(lake.folder.resolve("seals")).doesNotExist();
  }

  @Test
  void productsOfUpToThreeFactorsTakeTheKeyOfAPlainInit() {
    List<Object[]> records =
        records(20_000, i -> record(random.nextInt(), random.nextInt(100) - 50));
    lake.append(ints("a", "b"), records);
    List<Entry> entries =
        IntStream.range(0, 20_000).mapToObj(i -> new Entry(0, i, i % 3, i / 7.0)).toList();
    TestQuery query =
        new TestQuery(
            lake,
            product(A, A),
            sum(term("1", A), term("-1", A, B), term("0.01", B, B), term("3", A, B, B), term("5")),
            sum(term("2", clear(0), B, B), term("1", B)));
    query.inputs = List.of(ClearInput.ofFloats(20_000 / 7.0, 1 / 7.0));

    assertThat(query.run(entries)).isEqualTo(query.plainly(entries, List.of(records)));
    assertThat(query.plan.target().limbs()).isEqualTo(7);
    assertThat(lake.registry().applications().keys("default")).hasSize(1);
  }

  @Test
  void eightFactorsTakeThreeLevelsOfAKeyThatIsMadeOnce() {
    List<Object[]> records = records(300, i -> record(random.nextInt(64) - 32, random.nextInt(16)));
    lake.append(ints("a", "b"), records);
    TestQuery query =
        new TestQuery(
            lake,
            product(A, A, A, A, B, B, B, B),
            sum(
                term("1", A, A, A, B, B),
                term("-3", A, A, B, B),
                term("2", A, B, B),
                term("1", B)));

    for (int run = 0; run < 2; run++) {
      assertThat(query.run(all(300, 4))).isEqualTo(query.plainly(all(300, 4), List.of(records)));
    }
    assertThat(query.plan.target().limbs()).isLessThanOrEqualTo(10);
    assertThat(lake.registry().applications().keys("default"))
        .extracting(KeyInfo::depth)
        .containsExactly(3, 12);
  }

  @Test
  void aKeyThatCannotBeMadeHereIsNamedWithItsCommand(@TempDir Path elsewhere) throws IOException {
    lake.append(ints("a"), records(3, i -> record(i)));
    Files.move(lake.folder.resolve("applications"), elsewhere.resolve("applications"));

    assertThatThrownBy(() -> new TestQuery(lake, product(A, A, A, A, A, A, A, A)).pieces(all(3, 1)))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("authcsher init --application default --depth 12");
  }

  @Test
  void floatsAtDifferentScalesAndAnAddedColumnAreSummedAsStored() {
    List<Field> fields = List.of(new Field("x", ValueType.DOUBLE), new Field("y", ValueType.INT));
    lake.append(fields.subList(0, 1), List.of(record(0.1), record(0.2)));
    lake.append(fields, List.<Object[]>of(record(1e15, 7)), "bounds.x=0..2e15", "mergeSchema=true");
    List<Entry> entries = List.of(new Entry(0, 0, 0), new Entry(0, 1, 0), new Entry(1, 0, 0));
    TestQuery query =
        new TestQuery(lake, product(A), product(B), product(Factor.of(Factor.Kind.PRESENT, 1)));

    assertThat(query.run(entries).get(0L))
        .containsExactly(
            new BigDecimal("1000000000000000.3000000000000000167"),
            new BigDecimal(7),
            BigDecimal.ONE);
    assertThat(query.run(entries.subList(0, 2)).get(0L).subList(1, 3))
        .containsOnly(BigDecimal.ZERO);
  }

  @Test
  void manyCategoriesAreRetrievedInChunks() {
    String categories =
        IntStream.range(0, 120).mapToObj(Integer::toString).collect(Collectors.joining(","));
    List<Object[]> records = records(500, i -> record(random.nextInt(120)));
    lake.append(ints("a"), records, "categories.a=" + categories);
    TestQuery query =
        new TestQuery(
            lake,
            IntStream.range(0, 100)
                .mapToObj(
                    at -> {
                      BitSet bins = new BitSet();
                      bins.set(at, at + 2);
                      return product(new Factor(Factor.Kind.BIN, 0, bins));
                    })
                .toArray(Polynomial[]::new));

    assertThat(query.run(all(500, 2))).isEqualTo(query.plainly(all(500, 2), List.of(records)));
    assertThat(query.plan.chunks()).hasSize(2);
  }

  @Test
  void recordsComeBackOneByOneInTheirOrder() {
    lake.append(ints("a"), records(17_000, i -> record(3 * i)));
    TestQuery query = new TestQuery(lake, sum(term("1", A), term("0.5")));
    query.merged = false;
    query.tasks = 2;
    query.parts = 3;

    assertThat(query.open(query.pieces(all(17_000, 5))))
        .containsExactlyElementsOf(
            records(17_000, i -> record((long) i % 5, BigDecimal.valueOf(30L * i + 5, 1))));
  }

  @Test
  void theTrafficOfARecordDoesNotDependOnTheNumberOfGroups() {
    List<Object[]> records = records(200_000, i -> record(i % 1000));
    lake.append(ints("a"), records);
    List<Long> bytes = new ArrayList<>();
    for (int groups : List.of(1, 200, 20_000)) {
      List<Entry> entries =
          IntStream.range(0, 200_000)
              .mapToObj(i -> new Entry(0, i, random.nextInt(groups)))
              .toList();
      TestQuery query = new TestQuery(lake, product(A));
      assertThat(query.run(entries)).isEqualTo(query.plainly(entries, List.of(records)));
      bytes.add(query.meter.readings().get(1));
    }

    assertThat(bytes).allMatch(received -> received <= 1.3 * bytes.get(0));
  }

  @Test
  void sumsOfClearValuesNeedNoKeeper() {
    lake.append(ints("a"), records(10, i -> record(i)));
    TestQuery query = new TestQuery(lake, product());

    assertThat(query.run(all(10, 3)).get(0L)).containsExactly(new BigDecimal(4));
    assertThat(query.meter.readings().get(1)).isZero();
    assertThat(query.run(List.of())).isEmpty();
  }

  @Test
  void aClearValueBeyondWhatWasPlannedFailsInsteadOfWrapping() {
    lake.append(ints("a"), records(1, i -> record(i)));
    TestQuery query = new TestQuery(lake, product(clear(0), A));
    query.inputs = List.of(ClearInput.ofDecimals(10, 0));

    assertThatThrownBy(() -> query.run(List.of(new Entry(0, 0, 0, 12))))
        .hasMessageContaining("changed while");
  }

  @Test
  void thirtyHonestRunsAreAccepted() {
    assertHonestRunsAccepted(30);
  }

  @Test
  @Tag("slow")
  void aThousandHonestRunsAreAccepted() {
    assertHonestRunsAccepted(1000);
  }

  private void assertHonestRunsAccepted(int runs) {
    List<List<Object[]>> files =
        List.of(
            records(700, i -> record(random.nextInt())),
            records(50, i -> record(random.nextInt())));
    lake.append(ints("a"), files.get(0), "stripe.lanes=20");
    lake.append(ints("a"), files.get(1), "batched=false");
    TestQuery query = new TestQuery(lake, product(A));
    for (int run = 0; run < runs; run++) {
      List<Entry> entries =
          Stream.generate(() -> random.nextInt(2))
              .limit(1 + random.nextInt(300))
              .map(
                  file ->
                      new Entry(file, random.nextInt(files.get(file).size()), random.nextInt(5)))
              .toList();
      assertThat(query.run(entries)).isEqualTo(query.plainly(entries, files));
    }
  }
}
