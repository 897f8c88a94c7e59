package io.authcsher.lake.internal.kernel.query;

import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.common.codec.Json;
import io.authcsher.lake.internal.consumer.arrange.ClearColumn;
import io.authcsher.lake.internal.consumer.arrange.Records;
import io.authcsher.lake.internal.protocol.piece.KeyBytes;
import io.authcsher.lake.internal.protocol.piece.Listing;
import io.authcsher.lake.internal.table.file.DataFile;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An engine's rows, as the records that the consumer arranges. */
final class SelectedRows implements Records {
  private final InputRows rows;
  private final KeyColumns keys;
  private final @Nullable ValueType[] types;
  private final List<Map<Long, String>> files;
  private final List<Map<Long, DataFile>> parsed;
  private final @Nullable DataFile[] current;

  /** Takes the types of the clear inputs, and what {@link PlannedQuery#filesOf} gave. */
  SelectedRows(
      InputRows rows, Listing listing, @Nullable ValueType[] types, List<Map<Long, String>> files) {
    this.rows = rows;
    this.keys = new KeyColumns(listing.keys(), InputRows.firstKey(files.size()), listing.merged());
    this.types = types;
    this.files = files;
    this.parsed = files.stream().<Map<Long, DataFile>>map(side -> new HashMap<>()).toList();
    this.current = new DataFile[files.size()];
  }

  @Override
  public boolean next() {
    if (!rows.next()) {
      return false;
    }
    for (int side = 0; side < current.length; side++) {
      int column = InputRows.fileColumn(side);
      current[side] =
          rows.isNullAt(column) ? null : fileOf(side, rows.longAt(column, ValueType.LONG));
    }
    return true;
  }

  @Override
  public @Nullable DataFile file(int side) {
    return current[side];
  }

  @Override
  public int record(int side) {
    return current[side] == null
        ? 0
        : (int) rows.longAt(InputRows.fileColumn(side) + 1, ValueType.INT);
  }

  @Override
  public void putKey(KeyBytes key) {
    keys.put(rows, key);
  }

  @Override
  public void putInputs(List<ClearColumn> inputs) {
    for (int at = 0; at < types.length; at++) {
      ValueType type = types[at];
      int column = keys.first() + keys.types().size() + at;
      if (type == null || rows.isNullAt(column)) {
        inputs.get(at).addZero();
      } else if (type.isFloatingPoint()) {
        inputs.get(at).add(rows.doubleAt(column, type));
      } else if (type.precision() > KeyBytes.LONG_DIGITS) {
        inputs.get(at).add(rows.unscaledAt(column, type));
      } else {
        inputs.get(at).add(rows.longAt(column, type));
      }
    }
  }

  private DataFile fileOf(int side, long number) {
    DataFile last = current[side];
    if (last != null && last.number() == number) {
      return last;
    }
    String described = files.get(side).get(number);
    if (described == null) {
      throw ClearColumn.changed();
    }
    return parsed.get(side).computeIfAbsent(number, absent -> Json.read(described, DataFile.class));
  }
}
