package io.authcsher.service.consumer;

import io.authcsher.lake.InvalidInputException;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.function.Consumer;

/**
 * Sends a result, and gives up at a deadline. The server's own timeout ends only a download that
 * stalls, so a slow reader could otherwise keep its place and its memory for days.
 */
final class Download extends FilterOutputStream {
  // The time is checked between pieces, so each must be small enough for a slow reader.
  private static final int PIECE_BYTES = 8192;

  private final Duration allowed;
  private final InstantSource clock;
  private final Instant deadline;
  private final Consumer<InvalidInputException> listener;

  /** The listener gets the failure, since a reply that has begun can no longer carry it. */
  Download(
      OutputStream out,
      Duration allowed,
      InstantSource clock,
      Consumer<InvalidInputException> listener) {
    super(out);
    this.allowed = allowed;
    this.clock = clock;
    this.listener = listener;
    this.deadline = clock.instant().plus(allowed);
  }

  @Override
  public void write(int octet) throws IOException {
    requireTimeLeft();
    out.write(octet);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    for (int sent = 0; sent < length; sent += PIECE_BYTES) {
      requireTimeLeft();
      out.write(bytes, offset + sent, Math.min(PIECE_BYTES, length - sent));
    }
  }

  private void requireTimeLeft() {
    if (clock.instant().isAfter(deadline)) {
      InvalidInputException late =
          new InvalidInputException(
              "The download took longer than the %s seconds that the service allows. Fetch the result over a faster connection, ask for less, or have the operator raise authcsher.queries.download-time."
                  .formatted(allowed.toSeconds()));
      listener.accept(late);
      throw late;
    }
  }
}
