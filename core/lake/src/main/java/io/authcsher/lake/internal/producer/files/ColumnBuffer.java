package io.authcsher.lake.internal.producer.files;

import io.authcsher.lake.internal.table.encoding.Fit;
import io.authcsher.lake.internal.table.schema.Column;
import io.authcsher.lake.internal.table.schema.ColumnCodec;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The digits of one protected column of an open file. */
final class ColumnBuffer {
  private final Column column;
  private Fit fit;
  private ColumnCodec codec;
  private int[][] digits;
  private int records;

  ColumnBuffer(Column column, Fit fit, int capacity) {
    this.column = column;
    this.fit = fit;
    this.codec = new ColumnCodec(column, fit.encoding(), fit.policy().rounds());
    this.digits = new int[fit.encoding().digits().length][capacity];
  }

  Fit fit() {
    return fit;
  }

  /** Grows the encoding if the value needs that. */
  void add(@Nullable Object value) {
    while (!codec.encode(value, digits, records)) {
      refit(fit.holding(value));
    }
    records++;
  }

  /** Encodes the values so far again, under a fit that holds all of them. */
  void refit(Fit wider) {
    if (wider.equals(fit)) {
      return;
    }
    ColumnBuffer copy = new ColumnBuffer(column, wider, digits[0].length);
    for (int record = 0; record < records; record++) {
      copy.add(codec.decode(digits, record));
    }
    fit = copy.fit;
    codec = copy.codec;
    digits = copy.digits;
  }

  void growTo(int capacity) {
    Arrays.setAll(digits, digit -> Arrays.copyOf(digits[digit], capacity));
  }

  int digitCount() {
    return digits.length;
  }

  int[] valuesOf(int digit) {
    return digits[fit.encoding().position(digit)];
  }
}
