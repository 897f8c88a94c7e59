package io.authcsher.lake.internal.protocol.piece;

import java.nio.ByteBuffer;

public final class Buffers {
  private Buffers() {}

  /** Returns the buffer, or a larger copy if that many more bytes would not fit. */
  public static ByteBuffer withRoom(ByteBuffer buffer, int more) {
    return buffer.remaining() >= more
        ? buffer
        : ByteBuffer.allocate(
                Math.addExact(buffer.capacity(), Math.max(more, buffer.capacity() / 2)))
            .put(buffer.flip());
  }
}
