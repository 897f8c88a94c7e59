package io.authcsher.lake.internal.consumer.retrieve;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.he.Context;
import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.internal.common.codec.Threads;
import io.authcsher.lake.internal.common.store.Clock;
import io.authcsher.lake.internal.common.store.Retries;
import io.authcsher.lake.internal.protocol.wire.Keeper;
import io.authcsher.lake.internal.protocol.wire.Replicas;
import io.authcsher.lake.internal.protocol.wire.Request;
import io.authcsher.lake.internal.protocol.wire.Service;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.util.Arrays;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Receives a pass on a thread of its own, so that receiving overlaps with folding. A broken stream
 * resumes at the first pair that has not arrived, and no pair is ever delivered twice.
 */
final class PairStream implements AutoCloseable {
  private static final int BUFFERS = 3;
  private static final long IDLE_SECONDS = 10;
  private static final byte[] END = new byte[0];

  private final Keeper keeper;
  private final Request request;
  private final Context context;
  private final Clock clock;
  private final BlockingQueue<byte[]> free = new LinkedBlockingQueue<>();
  private final BlockingQueue<byte[]> filled = new LinkedBlockingQueue<>();
  private final Thread receiver;
  private volatile @Nullable Throwable failure;
  private byte[] lent = END;
  private byte[] receiving = END;
  private int received;

  PairStream(Keeper keeper, Request request, Context context, Clock clock) {
    this.keeper = keeper;
    this.request = request;
    this.context = context;
    this.clock = clock;
    int longest = request.pairBytes(0, context);
    Stream.generate(() -> new byte[longest]).limit(BUFFERS).forEach(free::add);
    this.receiver = Threads.daemons("authcsher-receive").newThread(this::run);
    receiver.start();
  }

  /** Returns an array that starts with the next pair, and is valid until the next call. */
  byte[] next() {
    if (lent != END) {
      free.add(lent);
    }
    try {
      lent = filled.take();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AuthCsherException("The read was interrupted while it waited for the keeper.", e);
    }
    Throwable cause = failure;
    if (lent == END && cause != null) {
      throw cause instanceof AuthCsherException known
          ? known
          : new AuthCsherException("Receiving from the keeper failed: " + cause, cause);
    }
    return lent;
  }

  /** Throws unless the stream has ended after its last pair. */
  void requireEnd() {
    if (next() != END) {
      throw new IllegalStateException("pairs remain");
    }
  }

  @Override
  public void close() {
    receiver.interrupt();
  }

  private void run() {
    try {
      receiveAll();
    } catch (InterruptedException | RuntimeException | Error e) {
      failure = e;
    } finally {
      filled.add(END);
    }
  }

  private void receiveAll() throws InterruptedException {
    Retries retries = new Retries(clock);
    while (received < request.pairs()) {
      int before = received;
      receiving = receiving == END ? free.take() : receiving;
      try {
        receive(request.from(received));
        retries = new Retries(clock);
      } catch (IOException e) {
        if (received > before) {
          retries = new Retries(clock); // Only attempts without progress count.
        }
        if (!retries.waitAfterFailure()) {
          throw e instanceof EOFException
              ? misbehaved("stopped before the end of a pass")
              : Replicas.unreachable(Service.KEEPER, keeper, e);
        }
      }
    }
  }

  private void receive(Request attempt) throws IOException, InterruptedException {
    try (DataInputStream in = new DataInputStream(attempt.sendTo(keeper))) {
      byte[] expected = attempt.streamHeader();
      byte[] header = new byte[expected.length];
      in.readFully(header);
      if (!Arrays.equals(header, expected)) {
        throw misbehaved("answered another request than the one it was sent");
      }
      for (int pairs = request.pairs(); received < pairs; received++) {
        byte[] buffer = receiving == END ? free.poll(IDLE_SECONDS, TimeUnit.SECONDS) : receiving;
        if (buffer == null) {
          // The stream gives up its place, since the task may be waiting for another request that a
          // full keeper would admit only after this one.
          return;
        }
        receiving = buffer;
        in.readFully(receiving, 0, request.pairBytes(received, context));
        filled.add(receiving);
        receiving = END;
      }
      if (in.read() != -1) {
        throw misbehaved("sent more than the pass holds");
      }
    }
  }

  private IntegrityException misbehaved(String how) {
    return new IntegrityException(
        "The keeper at %s %s. Check its log and the network, and read again."
            .formatted(quote(keeper), how));
  }
}
