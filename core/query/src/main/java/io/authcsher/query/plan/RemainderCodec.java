package io.authcsher.query.plan;

import java.nio.BufferUnderflowException;
import java.nio.charset.StandardCharsets;

/** The bytes in which a remainder travels to the application. docs/format.md specifies them. */
public final class RemainderCodec {
  static final byte[] MAGIC = "ACQR".getBytes(StandardCharsets.US_ASCII);
  static final int VERSION = 1;
  static final int MAX_BYTES = 16 << 20;
  static final int MAX_NESTING = 400;
  static final int MAX_NUMBER_BYTES = 4096;
  static final int MAX_SCALE = 8192;

  // These tags are stored, so none may change its meaning.
  static final int OPENED = 1;
  static final int FILTER = 2;
  static final int SORT = 3;
  static final int LIMIT = 4;
  static final int INNER_JOIN = 5;

  static final int COLUMN = 1;
  static final int LITERAL = 2;
  static final int CALL = 3;

  static final int KEY = 1;
  static final int CONSTANT = 2;
  static final int CHOICE = 3;
  static final int VALUE = 4;
  static final int MEAN = 5;
  static final int COMOMENT = 6;
  static final int COUNT = 7;
  static final int INTERCEPT = 8;

  static final int OVERFLOW_FAILS = 1;
  static final int OVERFLOW_WRAPS = 2;
  static final int OVERFLOW_IS_NULL = 3;

  private RemainderCodec() {}

  /**
   * Encodes a remainder.
   *
   * @throws Refusal if it is larger or deeper than a reader accepts
   */
  public static byte[] encode(Remainder remainder) {
    return new RemainderWriter().write(remainder);
  }

  /**
   * Decodes a remainder, whose expressions then use only columns that exist.
   *
   * @throws Refusal if the bytes are damaged, or of a later version
   */
  public static Remainder decode(byte[] bytes) {
    try {
      return new RemainderReader(bytes).read();
    } catch (BufferUnderflowException | IllegalArgumentException | ArithmeticException e) {
      throw damaged();
    }
  }

  public static Refusal damaged() {
    return new Refusal("The result's query plan is damaged. Run the query again.");
  }
}
