package io.authcsher.lake.internal.table.parquet;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.ValueType;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.Dictionary;
import org.apache.parquet.column.impl.ColumnReaderImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** Decodes one column of a Parquet row group, and makes no object for a number or a repeat. */
final class ColumnDecoder extends PrimitiveConverter {
  private final ValueType type;
  private final boolean isBinary;
  private final ColumnReader reader;
  private @Nullable ClearValues dictionary;
  private ClearValues target;
  private int at;

  ColumnDecoder(ColumnDescriptor column, ValueType type, PageReadStore group) {
    this.type = type;
    this.isBinary = column.getPrimitiveType().getPrimitiveTypeName() == PrimitiveTypeName.BINARY;
    this.target = new ClearValues(type, 0);
    this.reader = new ColumnReaderImpl(column, group.getPageReader(column), this, null);
  }

  /** Decodes the next values into that range. */
  void decode(ClearValues into, int from, int to) {
    target = into;
    for (at = from; at < to; at++) {
      if (reader.getCurrentDefinitionLevel() > 0) {
        reader.writeCurrentValueToConverter();
      }
      reader.consume();
    }
  }

  /** Only bytes and text use the dictionary here, since Parquet looks numbers up itself. */
  @Override
  public boolean hasDictionarySupport() {
    return isBinary;
  }

  @Override
  public void setDictionary(Dictionary entries) {
    ClearValues values = new ClearValues(type, entries.getMaxId() + 1);
    for (int id = 0; id < values.size(); id++) {
      values.putBytes(id, entries.decodeToBinary(id).getBytes());
    }
    dictionary = values;
  }

  @Override
  public void addValueFromDictionary(int id) {
    target.copy(at, requireNonNull(dictionary), id);
  }

  @Override
  public void addBinary(Binary value) {
    target.putBytes(at, value.getBytes());
  }

  @Override
  public void addBoolean(boolean value) {
    target.putLong(at, value ? 1 : 0);
  }

  @Override
  public void addInt(int value) {
    target.putLong(at, value);
  }

  @Override
  public void addLong(long value) {
    target.putLong(at, value);
  }

  @Override
  public void addFloat(float value) {
    target.putDouble(at, value);
  }

  @Override
  public void addDouble(double value) {
    target.putDouble(at, value);
  }
}
