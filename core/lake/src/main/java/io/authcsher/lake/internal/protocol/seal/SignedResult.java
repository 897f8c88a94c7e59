package io.authcsher.lake.internal.protocol.seal;

import io.authcsher.lake.internal.protocol.piece.Piece;
import java.time.Instant;
import java.util.function.IntFunction;

/**
 * The pieces of a query's result. They are read one at a time, and again when they are needed, so a
 * large result need not fit in memory.
 */
public record SignedResult(int size, IntFunction<byte[]> pieces, Instant made, Runnable cleanUp)
    implements Received, AutoCloseable {
  @Override
  public void close() {
    cleanUp.run();
  }

  public Piece piece(int index) {
    return Piece.read(pieces.apply(index));
  }
}
