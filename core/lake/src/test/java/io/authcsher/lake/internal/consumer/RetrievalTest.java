package io.authcsher.lake.internal.consumer;

import static io.authcsher.lake.TestLake.column;
import static io.authcsher.lake.TestLake.ints;
import static io.authcsher.lake.TestLake.record;
import static io.authcsher.lake.TestLake.records;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.authcsher.he.Engine;
import io.authcsher.lake.Answer;
import io.authcsher.lake.Block;
import io.authcsher.lake.Consumer;
import io.authcsher.lake.Encrypted;
import io.authcsher.lake.Field;
import io.authcsher.lake.TestLake;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.application.SealCheck;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.home.Config;
import io.authcsher.lake.internal.protocol.seal.Seal;
import io.authcsher.lake.internal.scheme.parameters.Planner;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An honest keeper is never rejected, and the answers are right. */
@Tag("heavy")
public class RetrievalTest {
  final Random random = new Random(7);
  TestLake lake;
  Consumer consumer;

  @BeforeEach
  void makeHome(@TempDir Path folder) {
    lake = new TestLake(folder);
    consumer = lake.home.consumer();
  }

  static Stream<Arguments> enginesAndModes() {
    return Engine.supported().stream()
        .flatMap(
            engine ->
                Stream.of(true, false)
                    .map(batched -> Arguments.of(Config.nameOf(engine), batched)));
  }

  @ParameterizedTest
  @MethodSource("enginesAndModes")
  void everyEngineRetrievesFullWidthValuesWithinTheBound(String engine, boolean batched) {
    List<Object[]> records = records(9000, i -> record(random.nextInt()));
    lake.append(ints("a"), records, "batched=" + batched);
    List<Block> blocks =
        lake.home
            .with("engine", engine)
            .consumer()
            .read(TestLake.TABLE, List.of("a"), Map.of("precision", "approximate"))
            .toList();
    double bound = lake.open(blocks.get(0).encrypted("a")).errorBound();
    assertThat(bound).isLessThan(0x1p-23 * 0x1p32);
    assertThat(
            lake.openAll(column(blocks, "a")).stream().mapToDouble(Number::doubleValue).toArray())
        .containsExactly(
            records.stream().mapToDouble(values -> (Integer) values[0]).toArray(), within(bound));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 5})
  void aFullSealOfPartlyFilledPassesIsAccepted(int depth) {
    assertMergedPassesAccepted(depth, 100);
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(ints = {3, 4000})
  void aFullSealOfPartlyFilledDeepPassesIsAccepted(int lanes) {
    assertMergedPassesAccepted(128, lanes);
  }

  private void assertMergedPassesAccepted(int depth, int lanes) {
    String[] names = IntStream.range(0, 64).mapToObj(i -> "c" + i).toArray(String[]::new);
    List<Object[]> records = records(depth * lanes - 1, i -> random.ints(64).boxed().toArray());
    lake.append(ints(names), records, "stripe.depth=" + depth, "stripe.lanes=" + lanes);
    Encrypted sum = consumer.sum(column(lake.blocks(List.of(names), "view=sums", "depth=1"), "c0"));

    Format.Message<Seal> seal =
        Collections.max(
            lake.seals(sum), Comparator.comparingLong(one -> one.header().ciphertexts()));
    assertThat(((Seal.BySlot) seal.header().residuals()).gainBits())
        .hasSize(Planner.passesPerSeal(Planner.contextFor(1), Planner.limbsFor(1), depth));
    assertThat(SealCheck.worstRatio(lake.applicationKeys().secretKey(lake.keyInfo().id()), seal))
        .isBetween(0.01, 0.5);
    assertClose(lake.open(sum), records.stream().mapToDouble(values -> (Integer) values[0]).sum());
  }

  @ParameterizedTest
  @ValueSource(strings = {"batched=true", "batched=false", "stripe.lanes=9000", "stripe.lanes=700"})
  void groupedAggregatesSkipNulls(String geometry) {
    List<Field> fields =
        List.of(
            new Field("site", ValueType.STRING),
            new Field("day", ValueType.INT),
            new Field("x", ValueType.DOUBLE));
    List<Object[]> records =
        records(
            40_000,
            i ->
                record(
                    i % 2 == 0 ? "north" : null,
                    i % 3,
                    i % 3 == 2 || i % 5 == 0 ? null : random.nextGaussian() * 50));
    lake.append(fields, records, "partitionBy=site", "clear=day", geometry);
    for (String view : List.of("blocks", "sums")) {
      Map<List<Object>, List<Block>> groups =
          lake.blocks(List.of("site", "day", "x"), "groupBy=day", "view=" + view).stream()
              .collect(
                  Collectors.groupingBy(
                      block -> Arrays.asList(block.clear("site"), block.clear("day"))));
      assertThat(groups).hasSize(6);
      groups.forEach(
          (key, blocks) -> {
            DoubleSummaryStatistics plain =
                records.stream()
                    .filter(
                        values ->
                            Arrays.asList(values[0], values[1]).equals(key) && values[2] != null)
                    .mapToDouble(values -> (Double) values[2])
                    .summaryStatistics();
            List<Answer> answers =
                lake.home
                    .application("default")
                    .open(
                        List.of(
                            consumer.count(column(blocks, "x")),
                            consumer.sum(column(blocks, "x")),
                            consumer.average(column(blocks, "x"))));
            assertThat(answers.get(0))
                .isEqualTo(new Answer(Answer.Kind.COUNT, List.of(plain.getCount()), 0));
            assertClose(answers.get(1), plain.getCount() == 0 ? null : plain.getSum());
            assertClose(answers.get(2), plain.getCount() == 0 ? null : plain.getAverage());
          });
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void filesWithTheirOwnBoundsAndNullsReadAsOneColumn(boolean batched) {
    lake.append(
        ints("a", "id"), List.of(record(5, 0), record(7, 1)), "clear=id", "batched=" + batched);
    lake.append(
        ints("a", "id"),
        List.of(record(-90_000, 2), record(null, 3)),
        "bounds.a=-100000..100",
        "nullable.a=true");
    lake.append(ints("a", "id"), List.<Object[]>of(record(1002, 4)), "bounds.a=1000..1003");
    List<Block> blocks = lake.blocks(List.of("a", "id"));
    assertThat(blocks).hasSize(batched ? 5 : 1);
    assertThat(lake.openAll(column(blocks, "a")))
        .containsExactly(5.0, 7.0, -90_000.0, null, 1002.0);
    assertThat(blocks.stream().flatMap(block -> ((List<?>) block.clear("id")).stream()).toList())
        .isEqualTo(List.of(0, 1, 2, 3, 4));
    assertThat(
            lake.open(consumer.count(column(lake.blocks(List.of("a"), "view=sums"), "a"))).value())
        .isEqualTo(4L);
  }

  @Test
  void arithmeticFollowsSqlAndMixesLevelsAndUnits() {
    lake.append(
        ints("a", "b", "c"),
        List.of(record(3, 40, -2), record(null, 10, 1), record(4, null, 1), record(-1, 7, 3)),
        "batched=false");
    Block block = lake.blocks(List.of("a", "b", "c"), "depth=3").get(0);
    Encrypted a = block.encrypted("a");
    Encrypted b = block.encrypted("b");
    Encrypted c = block.encrypted("c");
    assertThat(lake.open(consumer.add(a, b)).values()).containsExactly(43.0, null, null, 6.0);
    assertThat(lake.open(consumer.subtract(c, b)).values())
        .containsExactly(-42.0, -9.0, null, -4.0);
    Encrypted mixed = consumer.multiply(consumer.subtract(consumer.multiply(a, b), c), c);
    assertClose(lake.open(consumer.sum(Stream.of(mixed))), -244.0 - 30);
    assertClose(
        lake.open(consumer.subtract(consumer.sum(Stream.of(b)), consumer.sum(Stream.of(mixed)))),
        57.0 + 274);
    assertThat(lake.open(consumer.count(Stream.of(mixed))).value()).isEqualTo(2L);
  }

  @Test
  void aSumOfSquaresAtTheLastLevelDoesNotWrap() {
    lake.append(ints("a"), records(50_000, i -> record(1023)), "bounds.a=0..1023");
    assertClose(
        lake.open(
            consumer.sum(column(lake.blocks(List.of("a")), "a").map(a -> consumer.multiply(a, a)))),
        50_000.0 * 1023 * 1023);
  }

  @Test
  void whatCannotBeComputedIsRefused() {
    lake.append(
        List.of(new Field("a", ValueType.DOUBLE), new Field("b", ValueType.DOUBLE)),
        records(4, i -> record(1e-9, 1e9)),
        "nullable.a=false",
        "nullable.b=false");
    List<Block> blocks = lake.blocks(List.of("a", "b"));
    Encrypted a = blocks.get(0).encrypted("a");
    Encrypted sum = consumer.sum(Stream.of(a));
    assertThatThrownBy(() -> consumer.multiply(consumer.multiply(a, a), a))
        .hasMessageContaining("Raise the read option 'depth'");
    assertThatThrownBy(() -> consumer.add(consumer.multiply(a, a), blocks.get(0).encrypted("b")))
        .hasMessageContaining("overflow");
    assertThatThrownBy(() -> consumer.add(a, blocks.get(1).encrypted("a")))
        .hasMessageContaining("different records");
    assertThatThrownBy(() -> consumer.multiply(sum, sum)).hasMessageContaining("columns of blocks");
    assertThatThrownBy(() -> consumer.average(Stream.of(sum))).hasMessageContaining("only sums");
    assertThatThrownBy(
            () -> lake.open(lake.blocks(List.of("a"), "view=sums").get(0).encrypted("a")))
        .hasMessageContaining("partial sum");
    assertThatThrownBy(() -> lake.blocks(List.of("a"), "depth=4"))
        .hasMessageContaining("--depth 4");
    assertThatThrownBy(() -> lake.blocks(List.of("a"), "groupBy=b"))
        .hasMessageContaining("is protected");
    assertThatThrownBy(() -> lake.blocks(List.of("a"), "dept=1"))
        .hasMessageContaining("Unknown option 'dept'");
  }

  @Test
  void anEmptyTableHasNoSumAndACountOfZero() {
    lake.append(ints("a"), List.of());
    assertThat(lake.open(consumer.sum(column(lake.blocks(List.of("a")), "a"))).value()).isNull();
    assertThat(lake.open(consumer.count(column(lake.blocks(List.of("a")), "a"))).value())
        .isEqualTo(0L);
  }

  @Test
  void moreGroupsThanOpenSumsAreAllRight() {
    lake.append(
        ints("a", "g"), records(600, i -> record(i, i % 100)), "clear=g", "stripe.lanes=200");
    Map<Object, List<Block>> groups =
        lake.blocks(List.of("a", "g"), "view=sums", "groupBy=g").stream()
            .collect(Collectors.groupingBy(block -> block.clear("g")));
    assertThat(
            lake.openAll(
                IntStream.range(0, 100).mapToObj(g -> consumer.sum(column(groups.get(g), "a")))))
        .isEqualTo(IntStream.range(0, 100).mapToObj(g -> 6.0 * g + 1500).toList());
  }

  public static void assertClose(Answer answer, Double expected) {
    if (expected == null) {
      assertThat(answer.value()).isNull();
    } else {
      assertThat(answer.value().doubleValue()).isCloseTo(expected, within(answer.errorBound()));
    }
  }
}
