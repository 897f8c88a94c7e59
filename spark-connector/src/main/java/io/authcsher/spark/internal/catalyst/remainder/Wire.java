package io.authcsher.spark.internal.catalyst.remainder;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.authcsher.query.plan.Refusal;
import io.authcsher.query.plan.RemainderCodec;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The numbers, texts and lists that a remainder is written in, and its limits. */
final class Wire {
  static final int MAX_BYTES = 16 << 20;
  static final int MAX_NESTING = 300;
  static final int MAX_VALUES = 500_000;

  private Wire() {}

  static void require(boolean valid) {
    if (!valid) {
      throw RemainderCodec.damaged();
    }
  }

  static final class Out {
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

    void tag(int tag) {
      bytes.write(tag);
    }

    void flag(boolean flag) {
      bytes.write(flag ? 1 : 0);
    }

    void integer(int number) {
      bytes.writeBytes(ByteBuffer.allocate(Integer.BYTES).putInt(number).array());
    }

    void wide(long number) {
      bytes.writeBytes(ByteBuffer.allocate(Long.BYTES).putLong(number).array());
    }

    void bytes(byte[] some) {
      integer(some.length);
      bytes.writeBytes(some);
      requireWithinLimits(bytes.size() <= MAX_BYTES);
    }

    void text(String text) {
      bytes(text.getBytes(UTF_8));
    }

    <T> void list(Collection<T> items, Consumer<T> item) {
      integer(items.size());
      items.forEach(item);
    }

    byte[] toBytes() {
      requireWithinLimits(bytes.size() <= MAX_BYTES);
      return bytes.toByteArray();
    }

    static void requireWithinLimits(boolean within) {
      if (!within) {
        throw Refusal.ofQuery(
            "what is left for the application takes over 16 MB, has over 500,000 items, or is"
                + " nested over 300 deep",
            "Select the aggregates or columns, and compute on the opened result.");
      }
    }
  }

  /** Trusts no length. It throws {@link BufferUnderflowException} at the end of the bytes. */
  static final class In {
    private final ByteBuffer buffer;

    In(byte[] bytes) {
      require(bytes.length <= MAX_BYTES);
      this.buffer = ByteBuffer.wrap(bytes);
    }

    int tag() {
      return Byte.toUnsignedInt(buffer.get());
    }

    boolean flag() {
      int flag = tag();
      require(flag <= 1);
      return flag == 1;
    }

    int integer() {
      return buffer.getInt();
    }

    long wide() {
      return buffer.getLong();
    }

    byte[] bytes() {
      byte[] bytes = new byte[length()];
      buffer.get(bytes);
      return bytes;
    }

    String text() {
      return new String(bytes(), UTF_8);
    }

    <T extends @Nullable Object> List<T> list(Supplier<T> item) {
      List<T> items = new ArrayList<>();
      for (int left = length(); left > 0; left--) {
        items.add(item.get());
      }
      return items;
    }

    /** Every item takes at least a byte, so no honest length exceeds what is left. */
    int length() {
      int length = integer();
      require(length >= 0 && length <= buffer.remaining());
      return length;
    }

    void requireEnd() {
      require(!buffer.hasRemaining());
    }
  }
}
