package io.authcsher.lake.internal.consumer.arrange;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.protocol.piece.KeyBytes;
import io.authcsher.lake.internal.table.file.DataFile;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The records of a read's files that its options select, each with its group as its key. */
public final class SelectedRecords implements Records {
  private final Wanted wanted;
  private final Iterator<DataFile> files;
  private final Selector selector;
  private @Nullable Selection selection;
  private int record;

  public SelectedRecords(Wanted wanted, List<DataFile> files, Selector selector) {
    this.wanted = wanted;
    this.files = files.iterator();
    this.selector = selector;
  }

  /** Returns the values that {@link #putKey} wrote. */
  public GroupKey groupOf(ByteBuffer key) {
    @Nullable Object[] values = new Object[wanted.groupBy().size()];
    KeyBytes.read(key, wanted.groupBy().stream().map(this::typeOf).toList(), values);
    return new GroupKey(values);
  }

  @Override
  public boolean next() {
    record = selection == null ? -1 : selection.records().nextSetBit(record + 1);
    while (record < 0 && files.hasNext()) {
      selection = selector.select(files.next());
      record = selection.records().nextSetBit(0);
    }
    return record >= 0;
  }

  @Override
  public DataFile file(int side) {
    return requireNonNull(selection).file();
  }

  @Override
  public int record(int side) {
    return record;
  }

  @Override
  public void putKey(KeyBytes key) {
    for (int column : wanted.groupBy()) {
      key.put(requireNonNull(selection).value(column, record), typeOf(column));
    }
  }

  @Override
  public void putInputs(List<ClearColumn> inputs) {}

  private ValueType typeOf(int column) {
    return wanted.table().schema().column(column).type();
  }
}
