package io.authcsher.pool.internal.record;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.he.Bfv;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.table.encoding.Values;
import io.authcsher.pool.PoolAnswer;
import io.authcsher.pool.PoolLayout;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Encodes numbers as polynomials with a bit in each coefficient: a 1 that counts the record, and
 * then each value's distance from its low end, lowest bit first. So both additions and gates can
 * sum them.
 */
public record NumberCode(List<PoolLayout.Column> columns) {
  /** Each coefficient has this many bits, which is room for the sum over a full pool. */
  public static final int PLAIN_BITS = 22;

  public static NumberCode of(PoolLayout layout) {
    if (layout.columns().isEmpty()) {
      throw new InvalidInputException(
          "This pool holds templates, and no numbers. Contribute templates to it, and ask for a"
              + " distance or a match.");
    }
    return new NumberCode(layout.columns());
  }

  /** Returns the bits of the count and of each column, with that many more for carries. */
  public List<Integer> widths(int carryBits) {
    return Stream.concat(
            Stream.of(1),
            columns.stream().map(column -> stepsTo(column.high(), column).bitLength()))
        .map(bits -> bits + carryBits)
        .toList();
  }

  public int size(int carryBits) {
    return widths(carryBits).stream().mapToInt(Integer::intValue).sum();
  }

  public Bfv record(List<? extends @Nullable Number> values) {
    if (values.size() != columns.size()) {
      throw new InvalidInputException(
          "A record has %s numbers, and this pool has %s columns. Give one for each."
              .formatted(values.size(), columns.size()));
    }
    IntStream.Builder bits = IntStream.builder().add(1);
    List<Integer> widths = widths(0);
    for (int i = 0; i < columns.size(); i++) {
      BigInteger steps = stepsTo(checked(values.get(i), columns.get(i)), columns.get(i));
      IntStream.range(0, widths.get(i + 1)).forEach(bit -> bits.add(steps.testBit(bit) ? 1 : 0));
    }
    return Bfv.plain(bits.build().toArray(), PLAIN_BITS);
  }

  /** Returns the sums, given either how many records have each bit set, or the bits of the sums. */
  public PoolAnswer.Sum sumOf(int[] digits, int carryBits) {
    List<BigInteger> totals = new ArrayList<>();
    int next = 0;
    for (int width : widths(carryBits)) {
      BigInteger total = BigInteger.ZERO;
      for (int bit = 0; bit < width; bit++) {
        total = total.add(BigInteger.valueOf(digits[next++]).shiftLeft(bit));
      }
      totals.add(total);
    }
    BigDecimal count = new BigDecimal(totals.remove(0));
    Map<String, BigDecimal> sums = new LinkedHashMap<>();
    for (PoolLayout.Column column : columns) {
      BigDecimal aboveLow = new BigDecimal(totals.get(sums.size()), scaleOf(column));
      sums.put(column.name(), aboveLow.add(column.low().multiply(count)));
    }
    return new PoolAnswer.Sum(count.longValueExact(), Collections.unmodifiableMap(sums));
  }

  private static BigDecimal checked(@Nullable Number value, PoolLayout.Column column) {
    try {
      BigDecimal number = Values.parseDecimal(String.valueOf(value)).stripTrailingZeros();
      if (number.compareTo(column.low()) >= 0
          && number.compareTo(column.high()) <= 0
          && number.scale() <= scaleOf(column)) {
        return number;
      }
    } catch (NumberFormatException noNumber) {
      throw misfit(column);
    }
    throw misfit(column);
  }

  private static InvalidInputException misfit(PoolLayout.Column column) {
    return new InvalidInputException(
        "A value of column %s is missing, or is not a number from %s to %s with at most %s decimals. Correct it, or leave the record out."
            .formatted(
                quote(column.name()),
                column.low().toPlainString(),
                column.high().toPlainString(),
                scaleOf(column)));
  }

  private static BigInteger stepsTo(BigDecimal value, PoolLayout.Column column) {
    return value.subtract(column.low()).movePointRight(scaleOf(column)).toBigIntegerExact();
  }

  private static int scaleOf(PoolLayout.Column column) {
    return Math.max(0, Math.max(column.low().scale(), column.high().scale()));
  }
}
