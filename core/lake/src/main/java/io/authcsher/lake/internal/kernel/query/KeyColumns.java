package io.authcsher.lake.internal.kernel.query;

import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.common.codec.Json;
import io.authcsher.lake.internal.protocol.piece.KeyBytes;
import java.util.List;

/**
 * Consecutive columns of an engine's rows, as {@link KeyBytes}.
 *
 * @param grouping true if 0.0 and -0.0 are to be one key, as they are in a GROUP BY
 */
record KeyColumns(List<ValueType> types, int first, boolean grouping) {
  void put(InputRows row, KeyBytes key) {
    for (int at = 0; at < types.size(); at++) {
      ValueType type = types.get(at);
      int column = first + at;
      if (row.isNullAt(column)) {
        key.putNull();
        continue;
      }
      switch (type.kind()) {
        case STRING, BINARY -> key.putBytes(row.bytesAt(column, type));
        case FLOAT, DOUBLE -> {
          double number = row.doubleAt(column, type);
          key.putLong(Double.doubleToLongBits(grouping ? number + 0.0 : number));
        }
        default -> {
          if (type.precision() > KeyBytes.LONG_DIGITS) {
            key.putBytes(row.unscaledAt(column, type).toByteArray());
          } else {
            key.putLong(row.longAt(column, type));
          }
        }
      }
    }
  }

  /** Returns a pass that answers with the size of all its rows' keys. */
  static QueryInput.Pass sizeOf(List<ValueType> types, int first) {
    String described = Json.write(types);
    return rows -> {
      KeyColumns columns =
          new KeyColumns(List.of(Json.read(described, ValueType[].class)), first, false);
      KeyBytes key = new KeyBytes();
      long bytes = 0;
      while (rows.next()) {
        key.clear();
        columns.put(rows, key);
        bytes += key.view().remaining();
      }
      return new long[] {bytes};
    };
  }
}
