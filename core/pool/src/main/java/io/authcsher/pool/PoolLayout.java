package io.authcsher.pool;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.InvalidInputException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;

/**
 * Says what every record of a pool holds: a template of bits, or a number for each column. It is
 * public.
 *
 * @param templateBits a multiple of 8 up to 1976, or zero for a pool of numbers
 * @param recordKeys true if records carry the keys that {@link Scenario#KEY_PER_RECORD} needs
 */
public record PoolLayout(int templateBits, List<Column> columns, boolean recordKeys) {
  private static final int MAX_TEMPLATE_BITS = 1976;

  private static final int MAX_NAME = 200;
  private static final int MAX_DIGITS = 18;

  /**
   * Gives a column's range, which includes both ends. Values may have as many decimals as the end
   * with more of them.
   */
  public record Column(String name, BigDecimal low, BigDecimal high) {
    public Column {
      if (name.isBlank() || name.length() > MAX_NAME) {
        throw new InvalidInputException(
            "A column's name is blank or too long. Give 1 to %s characters.".formatted(MAX_NAME));
      }
      if (!isShort(low) || !isShort(high) || low.compareTo(high) >= 0) {
        throw new InvalidInputException(
            "Column %s has no usable range. Give a low end below its high end, each with at most %s digits on either side of the point."
                .formatted(quote(name), MAX_DIGITS));
      }
    }

    public static Column of(String name, long low, long high) {
      return new Column(name, BigDecimal.valueOf(low), BigDecimal.valueOf(high));
    }

    private static boolean isShort(BigDecimal end) {
      return end.scale() <= MAX_DIGITS && (long) end.precision() - end.scale() <= MAX_DIGITS;
    }
  }

  public PoolLayout {
    columns = List.copyOf(columns);
    if (columns.isEmpty()
        ? templateBits <= 0 || templateBits > MAX_TEMPLATE_BITS || templateBits % Byte.SIZE != 0
        : templateBits != 0 || recordKeys) {
      throw new InvalidInputException(
          "A pool holds templates or numbers. Give a multiple of 8 bits up to %s, with or without record keys, or else columns alone."
              .formatted(MAX_TEMPLATE_BITS));
    }
    if (columns.stream().map(column -> column.name().toLowerCase(Locale.ROOT)).distinct().count()
        != columns.size()) {
      throw new InvalidInputException("Two columns have the same name. Rename one.");
    }
    LoadedProvider.get().requireRoomFor(columns);
  }

  /** Returns a layout for Hamming distances and matches. */
  public static PoolLayout templates(int bits) {
    return new PoolLayout(bits, List.of(), false);
  }

  /**
   * Returns a layout for sums and counts. A compact search takes time for each bit of each range.
   */
  public static PoolLayout numbers(List<Column> columns) {
    return new PoolLayout(0, columns, false);
  }

  /** Returns this layout with a key in each record, which makes records four times as large. */
  public PoolLayout withRecordKeys() {
    return new PoolLayout(templateBits, columns, true);
  }
}
