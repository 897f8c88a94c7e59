package io.authcsher.dataflow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.InvalidInputException;
import java.io.IOException;
import java.lang.reflect.Method;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompilerTest {
  static final DataflowKey KEY = DataflowKey.generate();

  @TempDir Path folder;

  static Object run(Compilation compiled, Object... arguments) {
    DataflowClient client = DataflowClient.of(KEY, compiled.program());
    byte[] input = client.encrypt(arguments);
    return client.open(
        DataflowClient.idOf(input),
        new DataflowServer(compiled.program(), null, TrustedModule.inProcess(KEY))
            .run(List.of(input))
            .get(0));
  }

  Compilation compile(String members) throws IOException {
    return Compilation.of(KEY, Sources.compile(folder, members), "P", "f", 6);
  }

  @Test
  void randomProgramsGiveTheSameResultsCompiledAndPlain() throws Exception {
    Random random = new Random(1);
    List<String> methods =
        IntStream.range(0, 60)
            .mapToObj(at -> new ProgramGenerator(random).method("f" + at))
            .toList();
    ClassLoader classes =
        Sources.compile(folder, ProgramGenerator.HELPERS + String.join("", methods));
    for (int at = 0; at < methods.size(); at++) {
      Compilation compiled = Compilation.of(KEY, classes, "P", "f" + at, 6);
      Method plain =
          classes
              .loadClass("P")
              .getMethod("f" + at, int.class, long.class, double.class, int[].class, int.class);
      for (int shift : new int[] {0, 28}) {
        Object[] arguments = {
          random.nextInt() >> shift,
          random.nextLong() >> (2 * shift),
          random.nextInt(-40, 40) / 4.0,
          random.ints(3).map(x -> x >> shift).toArray(),
          random.nextInt(4)
        };
        assertThat(run(compiled, arguments))
            .as(methods.get(at))
            .isEqualTo(plain.invoke(null, arguments));
      }
    }
  }

  @Test
  void longSumsAndProductsAreConvertedBeforeTheyOutgrowTheirSchemes() throws IOException {
    Compilation compiled =
        compile(
            """
            static long[] f(@Secret long[] v, @Secret long x) {
              long sum = 0, power = x, doubled = x * x;
              for (long each : v) { sum += each; }
              for (int i = 0; i < 40; i++) { power *= x; doubled += doubled; }
              return new long[] {sum, power, doubled};
            }\
            """);
    long[] values =
        LongStream.range(0, 200).map(i -> i % 2 == 0 ? Long.MIN_VALUE + i : -1024).toArray();
    assertThat(run(compiled, values, -3L))
        .isEqualTo(
            new long[] {
              Arrays.stream(values).sum(), BigInteger.valueOf(-3).pow(41).longValue(), 9L << 40
            });
  }

  @Test
  void doublesRoundHalfToEvenAndStopTheRunIfTheyOverflow() throws IOException {
    Compilation compiled =
        compile("static double f(@Secret double a, @Secret double b) { return a * b; }");
    assertThat(run(compiled, 17.99, -0.1)).isEqualTo(-1.799);
    assertThat(run(compiled, 0.000005, 0.5)).isEqualTo(0.000002);
    assertThatThrownBy(() -> run(compiled, 1e9, 1e9)).isInstanceOf(IntegrityException.class);
    assertThatThrownBy(() -> run(compiled, Double.NaN, 1.0)).hasMessageContaining("'a' is NaN");
    assertThatThrownBy(() -> run(compiled, 1, 1.0)).hasMessageContaining("must be a Double");
  }

  @Test
  void itReportsWhatIsRevealedAndHidesChosenLiterals() throws IOException {
    Compilation compiled =
        compile(
            """
            static double f(@Secret double total, int count) {
              double rate = total > 512.25 ? 0.875 : 0.9375;
              if (count > 3) { total += count; }
              return total * rate;
            }\
            """);
    assertThat(compiled.revealedBranches()).containsExactly("P.java:3");
    assertThat(compiled.publicOperands()).containsExactly("P.java:4");
    assertThat(run(compiled, 600.0, 4)).isEqualTo(528.5);
    for (double literal : new double[] {512.25, 0.875, 0.9375}) {
      assertThat(HexFormat.of().formatHex(compiled.program()))
          .doesNotContain(Long.toHexString(Double.doubleToLongBits(literal)));
    }
  }

  @Test
  void aProgramIsAsLongWhateverItsThresholds() throws IOException {
    assertThat(
            Stream.of("0", "-2000000000")
                .map(
                    threshold ->
                        assertDoesNotThrow(
                                () ->
                                    compile(
                                        "static int f(@Secret int a) { return a + a > "
                                            + threshold
                                            + " + 1 ? a : -a; }"))
                            .program()
                            .length)
                .distinct())
        .hasSize(1);
  }

  @Test
  void anEndlessLoopIsStopped() throws IOException {
    Compilation compiled =
        compile("static int f(@Secret int a, int n) { while (n > 0) { n |= 1; } return a; }");
    assertThatThrownBy(() -> run(compiled, 1, 1)).hasMessageContaining("ten million");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      value = {
        "return a / 2; # dividing with a secret", "return 7 % a; # dividing with a secret",
            "return a & 1; # a bit operation",
        "return v[a]; # a secret index", "return new int[a].length; # a secret length",
            "return field + a; # a field",
        "return Math.abs(a); # the call of 'abs'", "return f(a, v); # recursion",
            "return new Object().hashCode(); # an object",
        "try { return a; } finally { v[0] = 1; } # try or synchronized",
            "return (int) (a * 1.5f); # this type", "return (byte) a; # this type",
        "return new int[2][2].length; # an object",
            "return (int) (a * 1e-9); # a constant that loses"
      })
  void whatIsOutsideTheSubsetIsRefusedWithItsLine(String body, String cause) {
    assertThatThrownBy(
            () ->
                compile(
                    "static int field; static int f(@Secret int a, int[] v) {\n" + body + "\n}"))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageStartingWith("P.java:3: " + (body.contains("[2][2]") ? "this type" : cause));
  }
}
