package io.authcsher.cli.companion;

import io.authcsher.cli.input.text.CsvRecords;
import io.authcsher.cli.input.text.TextFile;
import io.authcsher.lake.Field;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.common.codec.Iterators;
import io.authcsher.pool.PoolLayout;
import io.authcsher.pool.internal.record.StoredPool;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the templates or numbers in a user's file. Columns that the pool does not have are left
 * out.
 */
final class PoolRows {
  private static final List<Field> TEMPLATE = List.of(new Field("template", ValueType.STRING));
  private static final ValueType ANY_NUMBER = ValueType.decimal(38, 18);

  private PoolRows() {}

  static List<byte[]> templates(TextFile file) {
    List<byte[]> templates = new ArrayList<>();
    for (@Nullable Object[] row : rowsOf(file, TEMPLATE)) {
      try {
        templates.add(
            HexFormat.of().parseHex(String.valueOf(row[0]).strip().replaceFirst("^0[xX]", "")));
      } catch (IllegalArgumentException e) {
        throw new InvalidInputException(
            "Record %s has no template in hexadecimal. Give two digits for each 8 bits."
                .formatted(templates.size() + 1));
      }
    }
    return templates;
  }

  static List<List<Number>> numbers(TextFile file, PoolLayout layout) {
    List<Field> fields =
        layout.columns().stream().map(column -> new Field(column.name(), ANY_NUMBER)).toList();
    return rowsOf(file, fields).stream()
        .map(row -> Arrays.stream(row).map(Number.class::cast).toList())
        .toList();
  }

  /**
   * Reads at most one row more than a pool can hold, which is enough for the pool to refuse them.
   */
  private static List<@Nullable Object[]> rowsOf(TextFile file, List<Field> fields) {
    return Iterators.stream(CsvRecords.only(file, fields).iterator())
        .limit(StoredPool.MAX_RECORDS + 1)
        .toList();
  }
}
