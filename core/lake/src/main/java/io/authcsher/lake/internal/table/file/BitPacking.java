package io.authcsher.lake.internal.table.file;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Numbers of up to 57 bits, end to end, least significant bit first. */
final class BitPacking {
  private BitPacking() {}

  static int bytes(int count, int bits) {
    return (count * bits + Byte.SIZE - 1) / Byte.SIZE;
  }

  static byte[] pack(long[] numbers, int bits) {
    int length = bytes(numbers.length, bits);
    ByteBuffer out = ByteBuffer.allocate(length + Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    long pending = 0;
    int filled = 0;
    for (long number : numbers) {
      pending |= number << filled;
      filled += bits;
      if (filled >= Long.SIZE) {
        out.putLong(pending);
        filled -= Long.SIZE;
        pending = number >>> (bits - filled);
      }
    }
    return Arrays.copyOf(out.putLong(pending).array(), length);
  }

  static long[] unpack(byte[] packed, int count, int bits) {
    ByteBuffer in =
        ByteBuffer.wrap(Arrays.copyOf(packed, packed.length + Long.BYTES))
            .order(ByteOrder.LITTLE_ENDIAN);
    long mask = (1L << bits) - 1;
    long[] numbers = new long[count];
    for (int i = 0, bit = 0; i < count; i++, bit += bits) {
      numbers[i] = (in.getLong(bit / Byte.SIZE) >>> (bit % Byte.SIZE)) & mask;
    }
    return numbers;
  }
}
