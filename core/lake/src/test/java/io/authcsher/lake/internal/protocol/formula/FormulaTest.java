package io.authcsher.lake.internal.protocol.formula;

import static io.authcsher.lake.TestLake.record;
import static io.authcsher.lake.TestLake.records;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.authcsher.lake.Answer;
import io.authcsher.lake.Block;
import io.authcsher.lake.Consumer;
import io.authcsher.lake.Encrypted;
import io.authcsher.lake.Field;
import io.authcsher.lake.TestLake;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.api.LakeConsumer;
import io.authcsher.lake.internal.consumer.RetrievalTest;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each function is checked record by record, and as a sum, in which unused slots would show. */
@Tag("heavy")
class FormulaTest {
  static final List<Object[]> RECORDS =
      records(
          500,
          i -> record(i / 50.0 - 4, i % 4 == 0 ? null : Math.sin(i), i % 3 == 0 ? null : i % 10));
  static TestLake lake;
  static Consumer consumer;
  static Block block;

  @BeforeAll
  static void read(@TempDir Path folder) {
    lake = new TestLake(folder);
    lake.home.addKey("default", 8);
    lake.append(
        List.of(
            new Field("x", ValueType.DOUBLE),
            new Field("y", ValueType.DOUBLE),
            new Field("n", ValueType.INT)),
        RECORDS,
        "batched=false",
        "clear=n",
        "bounds.x=-4..6",
        "nullable.x=false",
        "bounds.y=-1..1");
    consumer = lake.home.consumer();
    block = lake.blocks(List.of("x", "y", "n"), "depth=8").get(0);
  }

  static Encrypted x() {
    return block.encrypted("x");
  }

  static Encrypted y() {
    return block.encrypted("y");
  }

  /** The function takes x, y and n, with NaN for NULL. */
  static void assertComputes(
      Encrypted result, double maxBound, ToDoubleFunction<double[]> function) {
    double[] expected = ofEachRecord(function);
    Answer answer = lake.open(Encrypted.fromBytes(result.toBytes()));
    assertThat(answer.errorBound()).isLessThan(maxBound);
    assertThat(numbersOf(answer)).containsExactly(expected, within(answer.errorBound()));
    RetrievalTest.assertClose(
        lake.open(consumer.sum(Stream.of(result))),
        Arrays.stream(expected).filter(Double::isFinite).sum());
  }

  /** The digits follow the soft function, and the bound covers the hard one. */
  static double assertSoftens(
      Encrypted result,
      double maxNoise,
      ToDoubleFunction<double[]> soft,
      ToDoubleFunction<double[]> hard) {
    Answer answer = lake.open(Encrypted.fromBytes(result.toBytes()));
    assertThat(numbersOf(answer))
        .containsExactly(ofEachRecord(soft), within(maxNoise))
        .containsExactly(ofEachRecord(hard), within(answer.errorBound()));
    // A thousand more in each record make the sum stand out from its bound.
    Answer sum = lake.open(consumer.sum(Stream.of(consumer.add(result, List.of(1000)))));
    assertThat(sum.value().doubleValue())
        .isCloseTo(
            Arrays.stream(ofEachRecord(soft)).filter(Double::isFinite).map(v -> v + 1000).sum(),
            within(RECORDS.size() * maxNoise));
    RetrievalTest.assertClose(
        sum, Arrays.stream(ofEachRecord(hard)).filter(Double::isFinite).map(v -> v + 1000).sum());
    return answer.errorBound();
  }

  static double[] ofEachRecord(ToDoubleFunction<double[]> function) {
    return RECORDS.stream()
        .map(
            values ->
                Arrays.stream(values)
                    .mapToDouble(
                        value -> value == null ? Double.NaN : ((Number) value).doubleValue())
                    .toArray())
        .mapToDouble(function)
        .toArray();
  }

  static double[] numbersOf(Answer answer) {
    return answer.values().stream()
        .mapToDouble(value -> value == null ? Double.NaN : value.doubleValue())
        .toArray();
  }

  @Test
  void plainOperands() {
    List<Number> n = ((List<?>) block.clear("n")).stream().map(Number.class::cast).toList();
    assertComputes(consumer.add(x(), List.of(1000.5)), 1e-5, v -> v[0] + 1000.5);
    assertComputes(consumer.add(y(), List.of(2)), 1e-5, v -> v[1] + 2);
    assertComputes(consumer.add(x(), n), 1e-5, v -> v[0] + v[2]);
    assertComputes(consumer.add(y(), n), 1e-5, v -> v[1] + v[2]);
    assertComputes(consumer.multiply(x(), List.of(-3)), 1e-5, v -> v[0] * -3);
    assertComputes(consumer.multiply(y(), List.of(0.001)), 1e-8, v -> v[1] / 1000);
    assertComputes(consumer.multiply(x(), n), 1e-4, v -> v[0] * v[2]);
  }

  @Test
  void dotProducts() {
    assertComputes(
        consumer.dot(new double[] {0.5, -200}, List.of(x(), y())),
        1e-3,
        v -> 0.5 * v[0] - 200 * v[1]);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 6, 9})
  void polynomials(int degree) {
    double[] coefficients = new Random(degree).doubles(degree + 1, -1, 1).toArray();
    DoubleUnaryOperator plain =
        value ->
            IntStream.rangeClosed(0, degree)
                .mapToDouble(k -> coefficients[k] * Math.pow(value, k))
                .sum();
    assertComputes(
        consumer.polynomial(x(), coefficients),
        1e-4 * Math.pow(6, degree),
        v -> plain.applyAsDouble(v[0]));
    assertComputes(consumer.polynomial(y(), coefficients), 1e-4, v -> plain.applyAsDouble(v[1]));
  }

  @Test
  void sigmoidsIncludeTheirFitInTheirBound() {
    assertComputes(consumer.sigmoid(x(), 7), 0.03, v -> 1 / (1 + Math.exp(-v[0])));
    assertComputes(consumer.sigmoid(x(), 31), 1e-4, v -> 1 / (1 + Math.exp(-v[0])));
    assertThatThrownBy(() -> consumer.sigmoid(consumer.multiply(x(), List.of(100)), 7))
        .hasMessageContainingAll("Raise the degree", "-400..600");
  }

  @Test
  void aSoftStepIsNearAStepOutsideItsWindow() {
    SoftStep step = new SoftStep(1, 31);
    assertThat(
            assertSoftens(
                consumer.greater(x(), 1, 31),
                1e-4,
                v -> step.at(v[0], -4, 6),
                v -> v[0] > 1 ? 1 : 0))
        .isBetween(0.5, 0.501);
    assertThat(
            DoubleStream.iterate(-4, x -> x <= 6, x -> x + 0.01).filter(x -> Math.abs(x - 1) > 0.4))
        .allMatch(x -> Math.abs(step.at(x, -4, 6) - (x > 1 ? 1 : 0)) < 0.06);
  }

  @Test
  void aForestWithUnevenTrees() {
    Forest.Node stump =
        new Forest.Split(0, new SoftStep(3, 7), new Forest.Leaf(10), new Forest.Leaf(-30));
    Forest forest =
        new Forest(
            List.of(
                new Forest.Split(1, new SoftStep(0.2, 7), new Forest.Leaf(4), stump),
                stump,
                new Forest.Leaf(7)));
    assertThat(forest.depth()).isEqualTo(5);
    ToDoubleFunction<double[]> hardStump = v -> v[0] > 3 ? -30 : 10;
    assertSoftens(
        ((LakeConsumer) consumer).apply(forest, List.of(x(), y())),
        1e-3,
        v -> forest.at(v, new double[] {-4, -1}, new double[] {6, 1}),
        v ->
            Double.isNaN(v[1])
                ? Double.NaN
                : ((v[1] > 0.2 ? hardStump.applyAsDouble(v) : 4) + hardStump.applyAsDouble(v) + 7)
                    / 3);
  }

  @Test
  void whatASoftStepMissesByFollowsItThroughOtherFunctions() {
    SoftStep step = new SoftStep(1, 3);
    Encrypted flag = consumer.greater(x(), 1, 3);
    ToDoubleFunction<double[]> soft = v -> step.at(v[0], -4, 6);
    ToDoubleFunction<double[]> hard = v -> v[0] > 1 ? 1 : 0;

    assertSoftens(
        consumer.multiply(flag, x()),
        1e-3,
        v -> soft.applyAsDouble(v) * v[0],
        v -> hard.applyAsDouble(v) * v[0]);
    assertSoftens(
        consumer.polynomial(flag, 1, 0, 5),
        1e-3,
        v -> 1 + 5 * Math.pow(soft.applyAsDouble(v), 2),
        v -> 1 + 5 * hard.applyAsDouble(v));
    Answer again = lake.open(consumer.greater(flag, 0.9, 7));
    assertThat(numbersOf(again)).containsExactly(ofEachRecord(hard), within(again.errorBound()));
  }

  @Test
  void aFormulaTakesExactlyItsStatedDepth() {
    assertThat(new Curve.Sigmoid(3).depth()).isEqualTo(3);
    assertThat(
            lake.open(
                    consumer.polynomial(
                        lake.blocks(List.of("x"), "depth=3").get(0).encrypted("x"), 1, 0, 0, 1))
                .values()
                .get(0))
        .isEqualTo(-63.0);
    assertThatThrownBy(
            () ->
                consumer.polynomial(
                    lake.blocks(List.of("x"), "depth=2").get(0).encrypted("x"), 1, 0, 0, 1))
        .hasMessageContaining("'depth'");
  }

  @Test
  void variancesSkipNulls() {
    double[] present =
        RECORDS.stream()
            .filter(values -> values[1] != null)
            .mapToDouble(values -> (Double) values[1])
            .toArray();
    double mean = Arrays.stream(present).average().orElseThrow();
    Answer variance = lake.open(consumer.variance(Stream.of(y())));
    RetrievalTest.assertClose(
        variance,
        Arrays.stream(present).map(value -> (value - mean) * (value - mean)).sum()
            / (present.length - 1));
    assertThat(variance.errorBound()).isLessThan(1e-5);
  }

  @Test
  void overflowAndBadOperandsAreRefused() {
    assertThatThrownBy(() -> consumer.add(x(), List.of(1e300))).hasMessageContaining("overflow");
    assertThatThrownBy(() -> consumer.add(x(), List.of(Double.NaN))).hasMessageContaining("NaN");
    assertThatThrownBy(() -> consumer.add(x(), List.of(1, 2)))
        .hasMessageContaining("500 records met 2");
    assertThatThrownBy(() -> consumer.dot(new double[1], List.of(x(), y())))
        .hasMessageContaining("1 weights for 2 columns");
    assertThatThrownBy(() -> consumer.sigmoid(x(), 256)).hasMessageContaining("1 to 255");
  }
}
