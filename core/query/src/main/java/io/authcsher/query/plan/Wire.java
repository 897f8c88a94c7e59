package io.authcsher.query.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The numbers, texts and lists that a remainder is written in, and its limits. */
public final class Wire {
  private static final int MAX_BYTES = 16 << 20;
  public static final int MAX_NESTING = 300;
  public static final int MAX_VALUES = 500_000;

  private Wire() {}

  public static void require(boolean valid) {
    if (!valid) {
      throw damaged();
    }
  }

  public static Refusal damaged() {
    return new Refusal("The result's query plan is damaged. Run the query again.");
  }

  public static final class Out {
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

    public void tag(int tag) {
      bytes.write(tag);
    }

    public void flag(boolean flag) {
      bytes.write(flag ? 1 : 0);
    }

    public void integer(int number) {
      bytes.writeBytes(ByteBuffer.allocate(Integer.BYTES).putInt(number).array());
    }

    public void wide(long number) {
      bytes.writeBytes(ByteBuffer.allocate(Long.BYTES).putLong(number).array());
    }

    public void bytes(byte[] some) {
      integer(some.length);
      bytes.writeBytes(some);
      requireWithinLimits(bytes.size() <= MAX_BYTES);
    }

    public void text(String text) {
      bytes(text.getBytes(UTF_8));
    }

    public <T> void list(Collection<T> items, Consumer<T> item) {
      integer(items.size());
      items.forEach(item);
    }

    public byte[] toBytes() {
      requireWithinLimits(bytes.size() <= MAX_BYTES);
      return bytes.toByteArray();
    }

    public static void requireWithinLimits(boolean within) {
      if (!within) {
        throw Refusal.ofQuery(
            "what is left for the application takes over 16 MB, has over 500,000 items, or is"
                + " nested over 300 deep",
            "Select the aggregates or columns, and compute on the opened result.");
      }
    }
  }

  /** Trusts no length. It throws {@link BufferUnderflowException} at the end of the bytes. */
  public static final class In {
    private final ByteBuffer buffer;

    public In(byte[] bytes) {
      require(bytes.length <= MAX_BYTES);
      this.buffer = ByteBuffer.wrap(bytes);
    }

    public int tag() {
      return Byte.toUnsignedInt(buffer.get());
    }

    public boolean flag() {
      int flag = tag();
      require(flag <= 1);
      return flag == 1;
    }

    public int integer() {
      return buffer.getInt();
    }

    public long wide() {
      return buffer.getLong();
    }

    public byte[] bytes() {
      byte[] bytes = new byte[length()];
      buffer.get(bytes);
      return bytes;
    }

    public String text() {
      return new String(bytes(), UTF_8);
    }

    public <T extends @Nullable Object> List<T> list(Supplier<T> item) {
      List<T> items = new ArrayList<>();
      for (int left = length(); left > 0; left--) {
        items.add(item.get());
      }
      return items;
    }

    /** Every item takes at least a byte, so no honest length exceeds what is left. */
    public int length() {
      int length = integer();
      require(length >= 0 && length <= buffer.remaining());
      return length;
    }

    public void requireEnd() {
      require(!buffer.hasRemaining());
    }
  }
}
