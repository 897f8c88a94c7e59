package io.authcsher.lake.internal.keeper;

import io.authcsher.lake.internal.protocol.wire.Request;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;

/** The reply to a pass request. It encrypts only a few pairs ahead of its reader. */
public final class PassStream extends InputStream {
  private final Request request;
  private final Shares shares;
  private final EncryptionPool.Job job;
  private final int pairs;
  private final long length;
  private final Deque<CompletableFuture<byte[]>> ahead = new ArrayDeque<>();
  private int nextPair;
  private byte[] current;
  private int position;
  private int end;

  PassStream(Request request, Shares shares, EncryptionPool.Job job) {
    this.request = request;
    this.shares = shares;
    this.job = job;
    this.pairs = request.pairs();
    this.nextPair = request.firstPair();
    this.current = request.streamHeader();
    this.end = current.length;
    this.length = end + request.replyBytes(job.key().context());
    while (nextPair < pairs && ahead.size() <= EncryptionPool.THREADS) {
      encryptNext(new byte[2 * job.wireBytes()]);
    }
  }

  public long length() {
    return length;
  }

  @Override
  public int read() {
    return hasMore() ? Byte.toUnsignedInt(current[position++]) : -1;
  }

  @Override
  public int read(byte[] bytes, int offset, int most) {
    if (!hasMore()) {
      return most == 0 ? 0 : -1;
    }
    int count = Math.min(most, end - position);
    System.arraycopy(current, position, bytes, offset, count);
    position += count;
    return count;
  }

  @Override
  public long transferTo(OutputStream out) throws IOException {
    long sent = 0;
    for (; hasMore(); position = end) {
      out.write(current, position, end - position);
      sent += end - position;
    }
    return sent;
  }

  private boolean hasMore() {
    if (position == end) {
      if (nextPair < pairs && current.length == 2 * job.wireBytes()) {
        encryptNext(current);
      }
      if (!ahead.isEmpty()) {
        end = request.pairBytes(nextPair - ahead.size(), job.key().context());
        current = ahead.remove().join();
        position = 0;
      }
    }
    return position < end;
  }

  private void encryptNext(byte[] buffer) {
    ahead.add(
        EncryptionPool.encrypt(
            job.under(request.targetOf(nextPair)), shares.pair(nextPair), buffer));
    nextPair++;
  }
}
