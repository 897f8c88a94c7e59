package io.authcsher.lake.internal.consumer;

import static io.authcsher.lake.TestLake.ints;
import static io.authcsher.lake.TestLake.record;
import static io.authcsher.lake.TestLake.records;
import static io.authcsher.lake.TestQuery.product;
import static io.authcsher.lake.TestQuery.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.Field;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.TestLake;
import io.authcsher.lake.TestQuery;
import io.authcsher.lake.TestQuery.Entry;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.consumer.arrange.ClearInput;
import io.authcsher.query.lower.Bound;
import io.authcsher.query.lower.Factor;
import io.authcsher.query.lower.Polynomial;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Comparisons on real ciphertexts, record by record. Many records mean many pads, which wrap or
 * not.
 */
public class ComparisonTest {
  private static final List<Field> LONGS =
      List.of(new Field("a", ValueType.LONG), new Field("b", ValueType.LONG));

  // One home serves all tests, since its deep key takes long to make.
  private static TestLake lake;

  @BeforeAll
  static void makeHome(@TempDir Path folder) {
    lake = new TestLake(folder);
  }

  @Test
  void everyValueMeetsEveryThresholdUnderManyPads() {
    List<Object[]> records =
        write(ints("a"), records(4000, i -> record(i % 8 - 3)), "bounds.a=-3..4");
    List<Entry> entries =
        IntStream.range(0, 4000).mapToObj(i -> new Entry(0, i, i, i / 8 % 14 - 6)).toList();
    TestQuery query =
        new TestQuery(
            lake,
            product(belowInput(false, Bound.Rounding.NONE)),
            product(belowInput(true, Bound.Rounding.NONE)),
            product(below("-3")),
            product(below("0.5")),
            product(below("4")),
            product(below("5")));
    query.inputs = List.of(ClearInput.ofDecimals(7, 0));

    assertAgrees(query, entries, List.of(records));
  }

  @Test
  void filesOfOneAndOfTwoDigitsWithNullsMeetTheirOwnThresholds() {
    long far = 1L << 32;
    List<Long> edges =
        List.of(
            -far, -far + 1, -5L, -4L, -3L, -1L, 0L, 1L, 3L, 4L, 5L, 99L, 100L, 101L, far - 2,
            far - 1);
    List<Object[]> narrow =
        write(
            LONGS.subList(0, 1),
            records(60, i -> record(99L + i % 3)),
            "bounds.a=99..101",
            "nullable.a=false");
    List<Object[]> wide = records(340, i -> record(i % 17 == 16 ? null : edges.get(i % 17)));
    lake.append(
        LONGS.subList(0, 1), wide, "bounds.a=%s..%s".formatted(-far, far - 1), "nullable.a=true");
    List<Entry> entries = new ArrayList<>();
    List<List<Object[]>> files = List.of(narrow, wide);
    for (int file = 0; file < files.size(); file++) {
      for (int record = 0; record < files.get(file).size(); record++) {
        for (long edge : edges) {
          entries.add(new Entry(file, record, entries.size(), edge));
          entries.add(new Entry(file, record, entries.size(), edge + 1));
        }
      }
    }
    TestQuery query =
        new TestQuery(lake, product(present(0), belowInput(false, Bound.Rounding.NONE)));
    query.inputs = List.of(ClearInput.ofDecimals((double) far, 0));

    assertThat(lake.snapshot().files())
        .extracting(file -> file.encoding(0).valueDigits())
        .containsExactly(1, 2);
    assertAgrees(query, entries, files);
    // This pass has no file with the second digit.
    assertAgrees(query, entries.subList(0, 2 * narrow.size() * edges.size()), files);
  }

  @Test
  void twoColumnsAreComparedWithEachOther() {
    List<Object[]> records =
        write(
            ints("a", "b"),
            records(3000, i -> record(i % 9 == 8 ? null : i % 9 - 3, i / 9 % 8 - 3)),
            "bounds.a=-3..4",
            "bounds.b=-3..4");
    TestQuery query =
        new TestQuery(
            lake, product(present(0), belowColumn(false)), product(present(0), belowColumn(true)));

    assertAgrees(query, TestQuery.all(3000, 3000), List.of(records));
  }

  /**
   * The first file has the narrower column first, the second has it last, and the third has none.
   */
  @Test
  void columnsOfOtherWidthsAndOriginsAreComparedUnderManyPads() {
    List<Field> fields = ints("a", "b");
    List<Object[]> first =
        write(
            fields,
            records(1280, i -> record(i % 5 == 4 ? null : i % 5 - 2, i / 5 % 16 - 8)),
            "bounds.a=-2..1",
            "bounds.b=-8..7");
    List<Object[]> second = records(2048, i -> record(i % 32 - 16, i / 32 % 16 - 8));
    lake.append(fields, second, "bounds.a=-16..15", "bounds.b=-8..7");
    List<Object[]> third = records(2048, i -> record(i % 32 - 16, i / 32 % 24 - 8));
    lake.append(fields, third, "bounds.a=-16..15", "bounds.b=-8..15");
    List<List<Object[]>> files = List.of(first, second, third);
    List<Entry> entries = new ArrayList<>();
    for (int file = 0; file < files.size(); file++) {
      for (int record = 0; record < files.get(file).size(); record++) {
        entries.add(new Entry(file, record, entries.size()));
      }
    }
    TestQuery query =
        new TestQuery(
            lake, product(present(0), belowColumn(false)), product(present(0), belowColumn(true)));

    assertThat(lake.snapshot().files())
        .extracting(file -> file.encoding(0).width() - file.encoding(1).width())
        .containsExactly(-2, 1, 0);
    assertAgrees(query, entries, files);
  }

  @Test
  void columnsThatAreTooFarApartAreRefused() {
    write(ints("a", "b"), records(3, i -> record(i, i)), "bounds.a=0..7", "bounds.b=-1..6");

    assertThatThrownBy(
            () -> new TestQuery(lake, product(belowColumn(false))).run(TestQuery.all(3, 1)))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll("different bounds", "a, b");
  }

  @Test
  void whatIsTooDeepOrTooLargeIsRefusedBeforeAnyWork() {
    write(LONGS, records(2, i -> record(Long.MIN_VALUE, Long.MAX_VALUE)));
    Factor other = Factor.below(1, Bound.constant(BigDecimal.ONE, Bound.Rounding.NONE));
    TestQuery deep =
        new TestQuery(
            lake,
            product(
                value(0), below("1"), below("2"), other, belowColumn(false), belowColumn(true)));
    TestQuery large =
        new TestQuery(
            lake,
            new Polynomial(
                IntStream.range(0, 60)
                    .mapToObj(at -> TestQuery.term("1", below("" + at)))
                    .toList()));

    assertThatThrownBy(() -> deep.run(TestQuery.all(2, 1)))
        .hasMessageContaining("too many comparisons of wide");
    assertThatThrownBy(() -> large.run(TestQuery.all(2, 1))).hasMessageContaining("fit in memory");
    assertThat(large.meter.readings()).containsOnly(0L);
  }

  @Test
  @Tag("slow")
  void twoColumnsOfOneAndOfTwoDigitsAreComparedOverManyRows() {
    long far = 1L << 33;
    List<Long> values = List.of(-far, -far + 1, -5L, -4L, -1L, 0L, 1L, 3L, 4L, far - 1);
    List<Object[]> narrow =
        write(
            LONGS,
            records(90, i -> record((long) i % 3, (long) i / 3 % 3)),
            "bounds.a=0..2",
            "bounds.b=0..2");
    List<Object[]> wide = records(40_000, i -> record(values.get(i % 10), values.get(i / 10 % 10)));
    String bounds = "=%s..%s".formatted(-far, far - 1);
    lake.append(LONGS, wide, "bounds.a" + bounds, "bounds.b" + bounds);
    List<Entry> entries = new ArrayList<>(TestQuery.all(90, 9));
    IntStream.range(0, wide.size()).forEach(i -> entries.add(new Entry(1, i, 9 + i % 100)));
    TestQuery query =
        new TestQuery(lake, product(value(0), belowColumn(false)), product(belowColumn(true)));

    assertAgrees(query, entries, List.of(narrow, wide));
    assertThat(query.plan.measures().get(0).primes()).isEqualTo(2);
  }

  @Test
  @Tag("slow")
  void twoComparisonsOfDoublesFitTheKey() {
    List<Double> values =
        List.of(0.1, Math.nextUp(0.1), Math.nextDown(0.1), 0.0, -0.1, 0.3, 0.1 + 0.2);
    List<Field> fields =
        List.of(new Field("a", ValueType.DOUBLE), new Field("b", ValueType.DOUBLE));
    List<Object[]> records =
        write(fields, records(49, i -> record(values.get(i % 7), values.get(i / 7))));
    Factor second =
        Factor.below(1, Bound.constant(new BigDecimal("0.1"), Bound.Rounding.TO_DOUBLE));
    TestQuery query =
        new TestQuery(lake, product(belowInput(true, Bound.Rounding.TO_DOUBLE), second));
    query.inputs = List.of(ClearInput.ofFloats(1, 0.01));

    assertAgrees(
        query,
        IntStream.range(0, 343).mapToObj(i -> new Entry(0, i % 49, i, values.get(i / 49))).toList(),
        List.of(records));
    assertThat(query.plan.target().limbs()).isBetween(14, 16);
  }

  public static Factor below(String constant) {
    return Factor.below(0, Bound.constant(new BigDecimal(constant), Bound.Rounding.NONE));
  }

  public static Factor belowColumn(boolean orEqual) {
    return Factor.below(0, Bound.column(1, orEqual));
  }

  private static Factor belowInput(boolean orEqual, Bound.Rounding rounding) {
    return Factor.below(0, Bound.input(0, orEqual, rounding));
  }

  private static Factor present(int column) {
    return Factor.of(Factor.Kind.PRESENT, column);
  }

  private static List<Object[]> write(
      List<Field> fields, List<Object[]> records, String... options) {
    lake = lake.withTable("t" + UUID.randomUUID().toString().substring(0, 8));
    lake.append(fields, records, options);
    return records;
  }

  private static void assertAgrees(
      TestQuery query, List<Entry> entries, List<List<Object[]>> files) {
    Map<Long, List<BigDecimal>> expected = query.plainly(entries, files);
    assertThat(Set.copyOf(expected.values())).hasSizeGreaterThan(1);
    assertThat(query.run(entries)).isEqualTo(expected);
  }
}
