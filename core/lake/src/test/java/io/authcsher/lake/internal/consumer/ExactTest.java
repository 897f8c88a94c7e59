package io.authcsher.lake.internal.consumer;

import static io.authcsher.lake.TestLake.column;
import static io.authcsher.lake.TestLake.ints;
import static io.authcsher.lake.TestLake.record;
import static io.authcsher.lake.TestLake.records;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.he.Ciphertext;
import io.authcsher.he.Primes;
import io.authcsher.he.SecretKey;
import io.authcsher.lake.Answer;
import io.authcsher.lake.Block;
import io.authcsher.lake.CheatingKeeper;
import io.authcsher.lake.Consumer;
import io.authcsher.lake.Encrypted;
import io.authcsher.lake.Field;
import io.authcsher.lake.Forgeries;
import io.authcsher.lake.RejectedException;
import io.authcsher.lake.TestLake;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.WireCiphertext;
import io.authcsher.lake.internal.api.EncryptedValue;
import io.authcsher.lake.internal.protocol.value.BlockValue;
import io.authcsher.lake.internal.protocol.value.Total;
import io.authcsher.lake.internal.protocol.wire.Keeper;
import io.authcsher.lake.internal.scheme.parameters.NoiseModel;
import io.authcsher.lake.internal.table.encoding.Values;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("heavy")
public class ExactTest {
  static final String EXACT = "precision=exact";

  final Random random = new Random(3);
  TestLake lake;
  Consumer consumer;

  @BeforeEach
  void makeHome(@TempDir Path folder) {
    lake = new TestLake(folder);
    consumer = lake.home.consumer();
  }

  public static BigDecimal sum(List<Object[]> records, int... factors) {
    return records.stream()
        .filter(values -> Arrays.stream(factors).allMatch(i -> values[i] != null))
        .map(
            values ->
                Arrays.stream(factors)
                    .mapToObj(i -> Values.toDecimal(values[i]))
                    .reduce(BigDecimal::multiply)
                    .orElseThrow())
        .reduce(BigDecimal.ZERO, BigDecimal::add);
  }

  Number openSum(List<Block> blocks, Function<Block, Encrypted> term) {
    Answer answer =
        lake.open(Encrypted.fromBytes(consumer.sum(blocks.stream().map(term)).toBytes()));
    assertThat(answer.errorBound()).isZero();
    return answer.value();
  }

  @ParameterizedTest
  @CsvSource({
    "batched=true, blocks",
    "batched=true, sums",
    "batched=false, blocks",
    "stripe.lanes=20000, sums"
  })
  void sumsOfFullRangeLongsAreExactToTheLastDigit(String geometry, String view) {
    List<Object[]> records =
        records(
            41_000,
            i ->
                record(
                    i % 11 == 0
                        ? null
                        : i == 1 ? Long.MIN_VALUE : Long.MAX_VALUE - random.nextInt(1 << 30),
                    i % 2));
    lake.append(
        List.of(new Field("a", ValueType.LONG), new Field("g", ValueType.INT)),
        records,
        geometry,
        "clear=g");
    List<Block> odd =
        lake.blocks(List.of("a", "g"), EXACT, "view=" + view, "groupBy=g").stream()
            .filter(block -> block.clear("g").equals(1))
            .toList();
    List<Object[]> plain =
        records.stream().filter(values -> values[1].equals(1) && values[0] != null).toList();
    assertThat(openSum(odd, block -> block.encrypted("a"))).isEqualTo(sum(plain, 0));
    assertThat(lake.open(consumer.count(column(odd, "a"))).value()).isEqualTo((long) plain.size());
  }

  @Test
  void columnsOfDifferentScalesAddInEitherOrderOverManyRows() {
    List<Object[]> records = records(200, i -> record(BigDecimal.valueOf(i, 2), i));
    lake.append(
        List.of(new Field("a", ValueType.decimal(9, 2)), new Field("b", ValueType.INT)),
        records,
        "stripe.lanes=10",
        "nullable.a=false",
        "nullable.b=false");
    List<Block> blocks = lake.blocks(List.of("a", "b"), EXACT);
    BigDecimal expected = sum(records, 0).add(sum(records, 1));
    assertThat(openSum(blocks, block -> consumer.add(block.encrypted("a"), block.encrypted("b"))))
        .isEqualTo(expected);
    assertThat(openSum(blocks, block -> consumer.add(block.encrypted("b"), block.encrypted("a"))))
        .isEqualTo(expected);
  }

  @Test
  void sumsOfProductsOfThreeDecimalsAreExact() {
    List<Field> fields =
        List.of(
            new Field("a", ValueType.decimal(15, 2)),
            new Field("b", ValueType.decimal(9, 4)),
            new Field("c", ValueType.INT));
    List<Object[]> records =
        records(
            20_000,
            i ->
                record(
                    BigDecimal.valueOf(random.nextLong(1L << 40), 2),
                    BigDecimal.valueOf(random.nextInt(20_000) - 10_000, 4),
                    random.nextInt()));
    lake.append(fields, records, "nullable.a=false", "nullable.b=false", "nullable.c=false");
    List<Block> blocks = lake.blocks(List.of("a", "b", "c"), EXACT, "depth=2");
    Function<Block, Encrypted> ab =
        block -> consumer.multiply(block.encrypted("a"), block.encrypted("b"));
    Function<Block, Encrypted> abc =
        block -> consumer.multiply(ab.apply(block), block.encrypted("c"));
    assertThat(openSum(blocks, abc)).isEqualTo(sum(records, 0, 1, 2));
    assertThat(openSum(blocks, block -> consumer.subtract(abc.apply(block), block.encrypted("a"))))
        .isEqualTo(sum(records, 0, 1, 2).subtract(sum(records, 0)));
    assertThatThrownBy(() -> consumer.multiply(abc.apply(blocks.get(0)), abc.apply(blocks.get(0))))
        .hasMessageContaining("'depth'");

    List<Block> shallow = lake.blocks(List.of("a", "b"), EXACT);
    assertThat(openSum(shallow, block -> consumer.add(block.encrypted("a"), block.encrypted("b"))))
        .isEqualTo(sum(records, 0).add(sum(records, 1)));
    assertThatThrownBy(() -> ab.apply(shallow.get(0))).hasMessageContaining("'depth'");
  }

  @Test
  void recordsOfFilesWithDifferentDigitsOpenExactly() {
    List<Field> fields = List.of(new Field("a", ValueType.LONG));
    lake.append(fields, List.of(record(5L), record(7L)), "batched=false");
    lake.append(
        fields,
        List.of(record(Long.MIN_VALUE), record((Object) null)),
        "bounds.a=" + Long.MIN_VALUE + "..9",
        "nullable.a=true");
    List<Block> blocks = lake.blocks(List.of("a"), EXACT, "depth=1");
    assertThat(lake.openAll(column(blocks, "a")))
        .containsExactly(
            BigDecimal.valueOf(5), BigDecimal.valueOf(7), BigDecimal.valueOf(Long.MIN_VALUE), null);
    assertThat(lake.open(consumer.variance(column(blocks, "a"))).value().doubleValue())
        .isEqualTo(0x1p126 / 3);
  }

  @Test
  void anAggregateThatCouldWrapIsRefused() {
    lake.append(ints("a"), records(1000, i -> record(Integer.MAX_VALUE)), "bounds.a=0..2147483647");
    Encrypted sum = consumer.sum(column(lake.blocks(List.of("a"), EXACT), "a"));
    assertThat(((Total) EncryptedValue.valueOf(sum)).sum().ciphertexts()).hasSize(1);
    Encrypted block = lake.blocks(List.of("a"), EXACT).get(0).encrypted("a");
    assertThat(lake.open(consumer.sum(Stream.generate(() -> block).limit(128))).value())
        .isEqualTo(BigDecimal.valueOf(64_000L * Integer.MAX_VALUE));
    assertThatThrownBy(() -> consumer.sum(Stream.generate(() -> block).limit(132)))
        .hasMessageContaining("could wrap");
  }

  @Test
  void aReleasedSumHasNoRoomForMore() {
    lake.append(
        List.of(new Field("a", ValueType.INT), new Field("b", ValueType.decimal(5, 2))),
        records(10, i -> record(i, BigDecimal.valueOf(i, 2))),
        "nullable.a=false",
        "nullable.b=false");
    List<Block> blocks = lake.blocks(List.of("a", "b"), EXACT);
    assertThatThrownBy(
            () ->
                consumer.subtract(
                    consumer.sum(column(blocks, "a")), consumer.sum(column(blocks, "b"))))
        .hasMessageContaining("is final");
    assertThat(
            openSum(blocks, block -> consumer.subtract(block.encrypted("a"), block.encrypted("b"))))
        .isEqualTo(new BigDecimal("44.55"));
  }

  @Test
  void whatCannotBeExactOrPreciseEnoughIsRefusedAtPlanning() {
    lake.append(
        List.of(new Field("a", ValueType.LONG), new Field("x", ValueType.DOUBLE)),
        records(2, i -> record(1L << 40, 1.0)),
        "bounds.x=0..4");
    assertThat(
            openSum(lake.blocks(List.of("x"), EXACT), block -> block.encrypted("x")).doubleValue())
        .isEqualTo(2);
    assertThatThrownBy(() -> lake.blocks(List.of("a"), "precision=0.5"))
        .hasMessageContaining("precision=exact");
    assertThat(
            lake.open(lake.blocks(List.of("x"), "precision=0.00001").get(0).encrypted("x"))
                .errorBound())
        .isLessThan(0.00001);
    Encrypted exact = lake.blocks(List.of("a"), EXACT).get(0).encrypted("a");
    assertThatThrownBy(() -> consumer.sigmoid(exact, 3))
        .hasMessageContaining("Exact values can only");
    assertThatThrownBy(() -> consumer.add(exact, lake.blocks(List.of("a")).get(0).encrypted("a")))
        .hasMessageContaining("different keys or schemes");
  }

  @Test
  void aTotalShowsTheSecretKeyNoSlotsShareAndFloodsItsNoise() {
    lake.append(ints("a"), records(100, i -> record(i)));
    Ciphertext total =
        Ciphertext.read(
            lake.publicKey(),
            ((Total)
                    EncryptedValue.valueOf(
                        consumer.sum(column(lake.blocks(List.of("a"), EXACT), "a"))))
                .sum()
                .ciphertexts()
                .get(0));
    SecretKey key = lake.applicationKeys().secretKey(lake.keyInfo().id());
    assertThat(
            Arrays.stream(Primes.STANDARD.get(0).decrypt(key, total)).filter(slot -> slot < 1000))
        .isEmpty();
    double constant =
        key.total(total.multiply(Primes.STANDARD.get(0).modulus()))
            * total.scale()
            / total.context().slots();
    assertThat(Math.abs(constant))
        .isGreaterThan(0x1p20 * NoiseModel.standard(total.context().ringSize()).worstPair());
  }

  @Test
  void theNoiseBudgetCoversAKeeperThatUsesAllTheRangeChecksSlack() {
    lake.append(ints("a"), records(100, i -> record(i)));
    Keeper noisy =
        CheatingKeeper.forging(
            lake,
            (request, wire) ->
                IntStream.range(0, wire.get(0).size())
                    .forEach(i -> wire.get(1).addNoise(i, 1 << 14)));
    Encrypted row = lake.blocks(noisy, List.of("a"), EXACT).get(0).encrypted("a");
    assertThat(lake.open(row).values()).startsWith(BigDecimal.ZERO, BigDecimal.ONE);
    Ciphertext ciphertext =
        Ciphertext.read(
            lake.publicKey(),
            ((BlockValue) EncryptedValue.valueOf(row)).values().ciphertexts().get(0));
    assertThat(
            Primes.STANDARD
                .get(0)
                .noise(lake.applicationKeys().secretKey(lake.keyInfo().id()), ciphertext))
        .isBetween(0x1p114, NoiseModel.standard(ciphertext.context().ringSize()).worstPair());
  }

  static Stream<Arguments> forgeries() {
    Map<String, java.util.function.Consumer<List<WireCiphertext>>> all = new LinkedHashMap<>();
    all.put("a low digit off by one", wire -> wire.get(2).addToSlot(7, 1));
    all.put("a carry off by one", wire -> wire.get(1).addToSlot(7, 1));
    all.put("junk in the last slot", wire -> wire.get(0).addToSlot(16_383, 1));
    all.put("a forged tag", wire -> wire.get(wire.size() - 2).addToSlot(7, 1));
    all.put("noise that changes no slot", wire -> wire.get(0).addNoise(5, 1 << 20));
    all.put("one over 1 - X", wire -> wire.get(0).addFraction(wire.get(0).size(), 2));
    all.put("one word of the last limb", wire -> wire.get(0).set(0, wire.get(0).limbs() - 1, 5, 1));
    all.put("two digits swapped", wire -> Collections.swap(wire, 0, 2));
    return Forgeries.batchedAndNot(all);
  }

  @ParameterizedTest(name = "{0}, batched: {1}")
  @MethodSource("forgeries")
  void aForgeryUnderOnlyTheSecondModulusIsRejected(
      java.util.function.Consumer<List<WireCiphertext>> forgery, boolean batched) {
    lake.append(
        List.of(new Field("a", ValueType.LONG)),
        records(40, i -> record(random.nextLong())),
        "batched=" + batched);
    Keeper cheat =
        CheatingKeeper.forging(
            lake,
            (request, wire) -> {
              if (request.target().modulus() == Primes.STANDARD.get(1).modulus()) {
                forgery.accept(wire);
              }
            });
    Encrypted sum = consumer.sum(column(lake.blocks(cheat, List.of("a"), EXACT), "a"));
    assertThatThrownBy(() -> lake.open(sum)).isInstanceOf(RejectedException.class);
  }
}
