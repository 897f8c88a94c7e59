package io.authcsher.lake.internal.protocol.piece;

import io.authcsher.lake.internal.common.codec.Format;
import java.nio.ByteBuffer;
import java.util.UUID;

/** Goes through the groups that a {@link GroupWriter} listed. */
public final class GroupReader {
  private static final int RUN_BYTES = 3 * Integer.BYTES;

  private final Piece.Groups piece;
  private final int totals;
  private final ByteBuffer bytes;
  private int read;
  private int keyAt;
  private int totalsAt;
  private int runsAt;
  private int end;

  public GroupReader(Piece.Groups piece, int totals) {
    this.piece = piece;
    this.totals = totals;
    this.bytes = ByteBuffer.wrap(piece.bytes());
  }

  public boolean next() {
    if (read == piece.count()) {
      require(end == bytes.limit());
      return false;
    }
    keyAt = after(end, 1, Integer.BYTES);
    totalsAt = after(keyAt, bytes.getInt(end), 1);
    runsAt = after(after(totalsAt, totals, Long.BYTES), 1, Integer.BYTES);
    end = after(runsAt, runs(), RUN_BYTES);
    read++;
    return true;
  }

  public ByteBuffer key() {
    return ByteBuffer.wrap(bytes.array(), keyAt, totalsAt - keyAt);
  }

  public long total(int index) {
    return bytes.getLong(totalsAt + index * Long.BYTES);
  }

  public int runs() {
    return bytes.getInt(runsAt - Integer.BYTES);
  }

  public UUID batch(int run) {
    int position = bytes.getInt(runsAt + run * RUN_BYTES);
    require(position >= 0 && position < piece.batches().size());
    return piece.batches().get(position);
  }

  public int firstSlot(int run) {
    return bytes.getInt(runsAt + run * RUN_BYTES + Integer.BYTES);
  }

  public int slots(int run) {
    return bytes.getInt(runsAt + run * RUN_BYTES + 2 * Integer.BYTES);
  }

  private int after(int start, int count, int size) {
    require(count >= 0 && start + (long) count * size <= bytes.limit());
    return start + count * size;
  }

  private static void require(boolean wellFormed) {
    if (!wellFormed) {
      throw Format.PIECE.damaged();
    }
  }
}
