package io.authcsher.lake.internal.application;

import static io.authcsher.lake.TestLake.column;
import static io.authcsher.lake.TestLake.ints;
import static io.authcsher.lake.TestLake.options;
import static io.authcsher.lake.TestLake.record;
import static io.authcsher.lake.TestLake.records;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.authcsher.lake.Answer;
import io.authcsher.lake.Block;
import io.authcsher.lake.CheatingKeeper;
import io.authcsher.lake.Consumer;
import io.authcsher.lake.Encrypted;
import io.authcsher.lake.Field;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.RejectedException;
import io.authcsher.lake.TestLake;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.api.EncryptedValue;
import io.authcsher.lake.internal.consumer.ExactTest;
import io.authcsher.lake.internal.consumer.RetrievalTest;
import io.authcsher.lake.internal.protocol.value.BlockValue;
import io.authcsher.lake.internal.protocol.value.Bounds;
import io.authcsher.lake.internal.protocol.value.EncryptedVector;
import io.authcsher.lake.internal.protocol.value.Truth;
import io.authcsher.lake.internal.protocol.wire.Keeper;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A read that names no precision is exact, and an approximate one never shows a false number. */
@Tag("heavy")
class TrueDigitsTest {
  static final String INT_RANGE = Integer.MIN_VALUE + ".." + Integer.MAX_VALUE;
  static final List<String> A = List.of("a");

  TestLake lake;
  Consumer consumer;

  @BeforeEach
  void makeHome(@TempDir Path folder) {
    lake = new TestLake(folder);
    consumer = lake.home.consumer();
  }

  List<Block> byDefault(List<String> columns, String... options) {
    return consumer.read(TestLake.TABLE, columns, options(options)).toList();
  }

  Answer open(Encrypted value) {
    return lake.open(Encrypted.fromBytes(value.toBytes()));
  }

  @Test
  void seventeenUnderItsTypesBoundsIsSeventeenOrRefused() {
    lake.append(ints("a"), records(1, i -> record(17)), "bounds.a=" + INT_RANGE, "nullable.a=true");

    List<Block> exact = byDefault(A);
    assertThat(open(consumer.sum(column(exact, "a"))))
        .isEqualTo(new Answer(Answer.Kind.SUM, List.of(17.0), 0));
    assertThat(open(consumer.count(column(exact, "a"))).value()).isEqualTo(1L);
    assertThat(open(consumer.variance(column(exact, "a"))).value()).isNull();
    assertThat(open(exact.get(0).encrypted("a")))
        .isEqualTo(new Answer(Answer.Kind.RECORDS, List.of(17.0), 0));

    Encrypted approximate = lake.blocks(A).get(0).encrypted("a");
    for (Encrypted lost :
        List.of(
            approximate,
            consumer.sum(Stream.of(approximate)),
            consumer.average(Stream.of(approximate)),
            consumer.sum(Stream.of(consumer.add(exact.get(0).encrypted("a"), List.of(1)))))) {
      assertThatThrownBy(() -> open(lost))
          .isInstanceOf(InvalidInputException.class)
          .hasMessageContainingAll("no digit", "precision=exact", "tighter bounds")
          .hasMessageNotContaining("17");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "batched=true, blocks",
    "batched=false, blocks",
    "stripe.lanes=9000, blocks",
    "stripe.lanes=9000, sums"
  })
  void aggregatesOfColumnsAreRoundedOnlyOnce(String geometry, String view) {
    Random random = new Random(5);
    List<Object[]> records =
        records(
            9100,
            i ->
                record(
                    i % 7 == 0
                        ? null
                        : BigDecimal.valueOf(i == 1 ? 1L << 55 : random.nextInt(100_000), 2),
                    i < 2 ? 1e9 * (1 - 2 * i) : random.nextInt(1000) / 8.0));
    lake.append(
        List.of(new Field("a", ValueType.decimal(18, 2)), new Field("x", ValueType.DOUBLE)),
        records,
        geometry);

    List<Block> blocks = byDefault(List.of("a", "x"), "view=" + view);

    Answer money = open(consumer.sum(column(blocks, "a")));
    assertThat(money.value()).isEqualTo(ExactTest.sum(records, 0).doubleValue());
    assertThat(money.errorBound()).isLessThan(Math.ulp(money.value().doubleValue()));
    assertThat(open(consumer.count(column(blocks, "a"))))
        .isEqualTo(new Answer(Answer.Kind.COUNT, List.of(7800L), 0));
    assertThat(open(consumer.average(column(blocks, "a"))).value())
        .isEqualTo(quotient(ExactTest.sum(records, 0), 7800));
    assertThat(open(consumer.sum(column(blocks, "x"))))
        .isEqualTo(
            new Answer(Answer.Kind.SUM, List.of(ExactTest.sum(records, 1).doubleValue()), 0));
    if (view.equals("blocks")) {
      BigDecimal spread =
          ExactTest.sum(records, 1, 1)
              .multiply(BigDecimal.valueOf(9100))
              .subtract(ExactTest.sum(records, 1).pow(2));
      assertThat(open(consumer.variance(column(blocks, "x"))).value())
          .isEqualTo(quotient(spread, 9100L * 9099));
    }
  }

  @Test
  void aSmallVarianceUnderWideBoundsIsExactOrRefused() {
    lake.append(ints("a"), records(3, i -> record(50_000 + i)), "bounds.a=0..10000000");

    assertThat(open(consumer.variance(column(byDefault(A), "a"))).value()).isEqualTo(1.0);
    assertThatThrownBy(() -> open(consumer.variance(column(lake.blocks(A), "a"))))
        .hasMessageContaining("variance is no larger than its error");
  }

  @Test
  void anExactVarianceNamesTheDepthThatItNeeds() {
    lake.home.addKey("shallow", 1);
    lake.append(ints("a"), records(3, i -> record(i)));
    List<Block> blocks = byDefault(A, "application=shallow");

    assertThat(lake.home.application("shallow").open(consumer.sum(column(blocks, "a"))).value())
        .isEqualTo(3.0);
    assertThatThrownBy(() -> consumer.variance(column(blocks, "a")))
        .hasMessageContainingAll("depth=2", "precision=approximate");
  }

  @Test
  void exactSumsCanStillBeAddedToEachOtherAndToApproximateOnes() {
    lake.append(ints("a", "b"), records(10, i -> record(i, 2 * i)));
    List<Block> blocks = byDefault(List.of("a", "b"));
    Encrypted a = consumer.sum(column(byDefault(A, "view=sums"), "a"));
    Encrypted b = consumer.sum(column(blocks, "b"));
    Encrypted products =
        consumer.sum(
            blocks.stream()
                .map(block -> consumer.multiply(block.encrypted("a"), block.encrypted("b"))));

    assertThat(open(consumer.subtract(a, b)).value()).isEqualTo(-45.0);
    assertThat(open(consumer.sum(Stream.of(a, b, products))).value()).isEqualTo(705.0);
    assertThat(
            open(consumer.sum(Stream.concat(column(blocks, "a"), column(lake.blocks(A), "a"))))
                .value())
        .isEqualTo(90.0);
    assertThatThrownBy(() -> consumer.add(a, consumer.average(column(blocks, "a"))))
        .hasMessageContaining("results of he_sum");
  }

  @Test
  void aForgedExactTwinIsRejected() {
    lake.append(ints("a"), records(10, i -> record(i)));
    Keeper cheat =
        CheatingKeeper.forging(
            lake,
            (request, wire) -> {
              if (request.target().isExact()) {
                wire.get(0).addToSlot(3, 1);
              }
            });

    Encrypted sum =
        consumer.sum(
            lake.consumer(cheat)
                .read(TestLake.TABLE, A, options())
                .map(block -> block.encrypted("a")));

    assertThatThrownBy(() -> open(sum)).isInstanceOf(RejectedException.class);
  }

  @Test
  void aZeroOpensOnlyWhereItIsCertain() {
    lake.append(
        List.of(new Field("a", ValueType.decimal(5, 2)), new Field("x", ValueType.DOUBLE)),
        records(
            4, i -> record(BigDecimal.valueOf(i % 2 == 0 ? 5 : -5, 2), i % 2 == 0 ? 0.5 : -0.5)));
    List<Block> blocks = lake.blocks(List.of("a", "x"));

    assertThat(open(consumer.sum(column(blocks, "a"))))
        .isEqualTo(new Answer(Answer.Kind.SUM, List.of(0.0), 0));
    assertThat(
            open(consumer.variance(column(blocks, "a").map(a -> consumer.multiply(a, List.of(0)))))
                .value())
        .isEqualTo(0.0);
    assertThatThrownBy(() -> open(consumer.sum(column(blocks, "x"))))
        .hasMessageContaining("sum is no larger than its error");
    assertThat(open(consumer.sum(column(byDefault(List.of("x")), "x"))).value()).isEqualTo(0.0);
  }

  @Test
  void aBlockOfZerosOpensOnlyBesideOthersOfItsColumn() {
    lake.append(
        List.of(new Field("a", ValueType.DOUBLE), new Field("b", ValueType.DOUBLE)),
        records(4, i -> record(i == 0 ? 0.5 : 0, 0.0)),
        "stripe.lanes=2",
        "bounds.a=0..1",
        "bounds.b=0..1");
    List<Block> blocks = lake.blocks(List.of("a", "b"));

    assertThat(lake.openAll(column(blocks, "a"))).containsExactly(0.5, 0.0, 0.0, 0.0);
    assertThatThrownBy(() -> lake.openAll(Stream.concat(column(blocks, "a"), column(blocks, "b"))))
        .hasMessageContaining("Every record");
  }

  @Test
  void anUncertainCountDoesNotDecideNull() {
    lake.append(ints("a"), records(2, i -> record(i == 0 ? null : 5)));
    BlockValue block = (BlockValue) EncryptedValue.valueOf(lake.blocks(A).get(0).encrypted("a"));
    // It takes millions of records, or bootstrapping, to make a presence this noisy.
    EncryptedVector noisy =
        new EncryptedVector(
            block.presence().bounds().withError(0.6), block.presence().ciphertexts());
    Encrypted column =
        new EncryptedValue(
            new BlockValue(block.lineage(), block.records(), block.live(), block.values(), noisy));

    assertThatThrownBy(() -> open(column)).hasMessageContaining("whether it is NULL");
    assertThatThrownBy(() -> open(consumer.sum(Stream.of(column))))
        .hasMessageContaining("whether it is NULL");
    assertThatThrownBy(() -> open(consumer.count(Stream.of(column))))
        .hasMessageContaining("count is no larger than its error");
  }

  @Test
  void aValueOfFormatVersionOneOpensWhateverItsError() {
    lake.append(ints("a"), records(1, i -> record(17)), "bounds.a=" + INT_RANGE);
    BlockValue block = (BlockValue) EncryptedValue.valueOf(lake.blocks(A).get(0).encrypted("a"));
    Bounds unrecorded = block.values().bounds().withTruth(Truth.UNRECORDED);
    Encrypted old =
        new EncryptedValue(
            new BlockValue(
                block.lineage(),
                block.records(),
                block.live(),
                new EncryptedVector(unrecorded, block.values().ciphertexts()),
                null));

    RetrievalTest.assertClose(open(consumer.sum(Stream.of(old))), 17.0);
  }

  @Test
  void aSoftCountHasABoundFromTheTrueCountOrIsRefused() {
    lake.home.addKey("default", 7);
    lake.append(
        ints("a"),
        records(2000, i -> record(i % 100)),
        "bounds.a=0..99",
        "nullable.a=false",
        "batched=false");
    List<Block> blocks = lake.blocks(A, "depth=7");

    assertThatThrownBy(
            () -> open(consumer.sum(column(blocks, "a").map(a -> consumer.greater(a, 89.5, 3)))))
        .hasMessageContainingAll("soft comparison", "SQL");
    assertThat(lake.openAll(column(blocks, "a").map(a -> consumer.greater(a, 89.5, 3))))
        .isEqualTo(
            records(2000, i -> record(i % 100 > 89.5 ? 1.0 : 0.0)).stream()
                .map(values -> values[0])
                .toList());

    Answer sharp = open(consumer.sum(column(blocks, "a").map(a -> consumer.greater(a, 49.5, 63))));
    assertThat(sharp.value().doubleValue()).isCloseTo(1000, within(sharp.errorBound()));
    assertThat(sharp.errorBound()).isLessThan(700);
  }

  private static double quotient(BigDecimal sum, long count) {
    return sum.divide(BigDecimal.valueOf(count), new MathContext(80)).doubleValue();
  }
}
