package io.authcsher.lake.internal.protocol.result;

import io.authcsher.lake.internal.protocol.piece.Piece;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Predicate;

/**
 * The pieces of a query's result. They are read one at a time, and again when they are needed, so a
 * large result need not fit in memory.
 */
public record SignedResult(int size, IntFunction<byte[]> pieces, Instant made, Runnable cleanUp)
    implements Received, AutoCloseable {
  private static final int COLLECTIONS = 4;

  /**
   * Gathers a job's pieces on this machine's disk, where they stay until the result is closed. If
   * the engine repeated a lost task between two parts, the new attempt has new blinds, so all parts
   * are gathered again.
   *
   * @param job gives every piece to the sink, or returns false if one is missing
   * @param afterwards runs once the job will not be asked again
   */
  public static SignedResult collect(Predicate<Consumer<byte[]>> job, Runnable afterwards) {
    for (int collection = 1; ; collection++) {
      Spool spool = new Spool();
      Set<Long> attempts = new HashSet<>();
      boolean kept = false;
      try {
        Consumer<byte[]> sink =
            piece -> {
              spool.add(piece);
              Contents.attemptsOf(piece).ifPresent(attempts::add);
            };
        if (!job.test(sink)) {
          throw Contents.incomplete();
        }
        if (attempts.size() <= 1 || collection == COLLECTIONS) {
          afterwards.run();
          kept = true;
          return new SignedResult(spool.size(), spool::read, Instant.now(), spool::close);
        }
      } finally {
        if (!kept) {
          spool.close();
        }
      }
    }
  }

  @Override
  public void close() {
    cleanUp.run();
  }

  public Piece piece(int index) {
    return Piece.read(pieces.apply(index));
  }
}
