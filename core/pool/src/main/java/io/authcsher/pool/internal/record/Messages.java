package io.authcsher.pool.internal.record;

import io.authcsher.he.MalformedDataException;
import io.authcsher.lake.internal.common.codec.Format;
import java.nio.BufferUnderflowException;
import java.util.function.Supplier;

/** Reads the messages of pools, none of which is signed. */
public final class Messages {
  private Messages() {}

  /**
   * Runs the parser, and reports a message that lacks the expected parts as a damaged one of that
   * format.
   */
  public static <T> T parse(Format format, Supplier<T> parser) {
    try {
      return parser.get();
    } catch (MalformedDataException | IndexOutOfBoundsException | BufferUnderflowException e) {
      throw format.damaged();
    }
  }
}
