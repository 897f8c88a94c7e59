package io.authcsher.lake.internal.table.encoding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.authcsher.lake.Field;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.ValueType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.BigRange;
import net.jqwik.api.constraints.DoubleRange;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Scale;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.WithNull;

class EncodingTest {
  @Property(seed = "1")
  void longsReadBackExactly(@ForAll @Size(min = 1, max = 9) List<@WithNull Long> values) {
    assertRoundTrip(ValueType.LONG, values);
  }

  @Property(seed = "2")
  void decimalsReadBackExactly(
      @ForAll @Size(min = 1, max = 9)
          List<@BigRange(min = "-1e37", max = "1e37") BigInteger> unscaled,
      @ForAll @IntRange(max = 38) int scale) {
    assertRoundTrip(
        ValueType.decimal(38, scale),
        unscaled.stream().map(digits -> new BigDecimal(digits, scale)).toList());
  }

  @Property(seed = "3")
  void doublesReadBackAsTyped(
      @ForAll @Size(min = 1, max = 9)
          List<@DoubleRange(min = -1e9, max = 1e9) @Scale(5) Double> values) {
    assertRoundTrip(ValueType.DOUBLE, values);
  }

  @Property(seed = "6")
  void doublesOfAnySizeWithinTheLimitReadBackEqual(@ForAll long seed) {
    Random random = new Random(seed);
    int least = random.nextInt(-600, 600);
    assertRoundTrip(
        ValueType.DOUBLE,
        Stream.generate(
                () ->
                    Math.scalb(
                        (1 + random.nextDouble()) * (random.nextBoolean() ? 1 : -1),
                        least + random.nextInt(240)))
            .limit(9)
            .toList());
  }

  @Property(seed = "4")
  void theTopDigitPlacesAValueWithinTheTruncation(@ForAll long value, @ForAll long other) {
    Field field = new Field("c", ValueType.LONG);
    Encoding encoding = infer(field, List.of(value, other));
    int[][] digits = new int[encoding.digits().length][1];
    new DigitCodec(field, encoding, false).encode(value, digits, 0);
    double estimate =
        encoding.base()
            + encoding.span()
                * Math.scalb((double) Integer.toUnsignedLong(digits[0][0]), -encoding.bits(0));
    assertThat(estimate)
        .isCloseTo((double) value, within(encoding.truncation() + 0x1p-50 * encoding.span()));
  }

  @Property(seed = "5")
  void declaredBoundsAreInclusiveAndEnforced(
      @ForAll int low, @ForAll @IntRange(max = 1000) int width, @ForAll boolean nullable) {
    Field field = new Field("c", ValueType.LONG);
    long high = (long) low + width;
    Fit fit =
        new Declaration(field, low + ".." + high, null, nullable, null, ZoneOffset.UTC)
            .fit(null, Profile.EMPTY, true, null);
    Encoding encoding = fit.encoding();
    DigitCodec codec = new DigitCodec(field, encoding, false);
    int[][] digits = new int[encoding.digits().length][1];
    for (long value : new long[] {low, high}) {
      codec.encode(value, digits, 0);
      assertThat(codec.decode(digits, 0)).isEqualTo(value);
    }
    for (long value : new long[] {low - 1L, high + 1}) {
      assertThat(codec.encode(value, digits, 0)).isFalse();
      assertThatThrownBy(() -> fit.holding(value)).isInstanceOf(InvalidInputException.class);
    }
  }

  private static Encoding infer(Field field, List<?> values) {
    Profile.Builder profile = new Profile.Builder(field.name());
    values.forEach(profile::add);
    return Declaration.none(field).fit(null, profile.build(), true, null).encoding();
  }

  private static void assertRoundTrip(ValueType type, List<?> values) {
    Field field = new Field("c", type);
    Encoding encoding = infer(field, values);
    DigitCodec codec = new DigitCodec(field, encoding, false);
    int[][] digits = new int[encoding.digits().length][values.size()];
    for (int i = 0; i < values.size(); i++) {
      assertThat(codec.encode(values.get(i), digits, i)).isTrue();
      assertThat(codec.decode(digits, i)).isEqualTo(values.get(i));
    }
  }
}
