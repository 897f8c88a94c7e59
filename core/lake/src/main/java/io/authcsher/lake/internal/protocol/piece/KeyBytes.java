package io.authcsher.lake.internal.protocol.piece;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.table.encoding.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Clear values of known types, as bytes that are equal whenever the values are. Each value is a
 * byte that is 0 for NULL, and then either 8 bytes or a length and that many bytes.
 */
public final class KeyBytes {
  /** A decimal of up to this many digits is its unscaled number in 8 bytes. */
  public static final int LONG_DIGITS = 18;

  static final byte PRESENT = 1;

  private ByteBuffer bytes = ByteBuffer.allocate(64);

  public void clear() {
    bytes.clear();
  }

  public void putNull() {
    reserve(1).put((byte) 0);
  }

  /** Takes a boolean, integer, short decimal, date or time, or a float as a double's bits. */
  public void putLong(long number) {
    reserve(1 + Long.BYTES).put(PRESENT).putLong(number);
  }

  /** Takes bytes, text in UTF-8, or a long decimal's unscaled number in two's complement. */
  public void putBytes(byte[] value) {
    reserve(1 + Integer.BYTES + value.length).put(PRESENT).putInt(value.length).put(value);
  }

  public void put(@Nullable Object value, ValueType type) {
    if (value == null) {
      putNull();
    } else if (value instanceof BigDecimal decimal) {
      BigInteger unscaled = decimal.setScale(type.scale()).unscaledValue();
      if (type.precision() <= LONG_DIGITS) {
        putLong(unscaled.longValueExact());
      } else {
        putBytes(unscaled.toByteArray());
      }
    } else if (type.isFloatingPoint()) {
      putLong(Double.doubleToLongBits(((Number) value).doubleValue()));
    } else if (type.isNumeric()) {
      putLong(Values.toLong(value));
    } else {
      putBytes(value instanceof String text ? text.getBytes(UTF_8) : (byte[]) value);
    }
  }

  /** Returns a view of what was put, which is valid until the next change. */
  public ByteBuffer view() {
    return ByteBuffer.wrap(bytes.array(), 0, bytes.position());
  }

  /** Reads one value of each type into the start of the row. */
  public static void read(ByteBuffer key, List<ValueType> types, @Nullable Object[] row) {
    for (int at = 0; at < types.size(); at++) {
      row[at] = key.get() == 0 ? null : valueOf(key, types.get(at));
    }
  }

  byte[] array() {
    return bytes.array();
  }

  int size() {
    return bytes.position();
  }

  private static Object valueOf(ByteBuffer key, ValueType type) {
    return switch (type.kind()) {
      case FLOAT -> (float) Double.longBitsToDouble(key.getLong());
      case DOUBLE -> Double.longBitsToDouble(key.getLong());
      case DECIMAL ->
          type.precision() <= LONG_DIGITS
              ? BigDecimal.valueOf(key.getLong(), type.scale())
              : new BigDecimal(new BigInteger(bytesOf(key)), type.scale());
      case STRING -> new String(bytesOf(key), UTF_8);
      case BINARY -> bytesOf(key);
      default -> Values.fromLong(type.kind(), key.getLong());
    };
  }

  private static byte[] bytesOf(ByteBuffer key) {
    int length = key.getInt();
    if (length < 0 || length > key.remaining()) {
      throw new BufferUnderflowException();
    }
    byte[] value = new byte[length];
    key.get(value);
    return value;
  }

  private ByteBuffer reserve(int more) {
    if (bytes.remaining() < more) {
      bytes = Buffers.withRoom(bytes, more);
    }
    return bytes;
  }
}
