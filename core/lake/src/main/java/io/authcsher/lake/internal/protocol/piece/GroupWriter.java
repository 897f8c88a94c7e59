package io.authcsher.lake.internal.protocol.piece;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Lists groups in the bytes of a {@link Piece.Groups}. A group is its key, the total of its blinds
 * under each prime of each measure, and the runs of slots that hold its partial sums.
 */
public final class GroupWriter {
  private static final int FULL_BYTES = 4 << 20;

  private final int input;
  private final Map<UUID, Integer> batches = new LinkedHashMap<>();
  private ByteBuffer bytes = ByteBuffer.allocate(256);
  private int groups;
  private int runCountAt;
  private long records;

  public GroupWriter(int input) {
    this.input = input;
  }

  /** Starts a group, whose totals are that many numbers of the array. */
  public void addGroup(ByteBuffer key, long[] totals, int first, int count) {
    bytes =
        Buffers.withRoom(bytes, 2 * Integer.BYTES + key.remaining() + count * Long.BYTES)
            .putInt(key.remaining())
            .put(key.duplicate());
    for (int at = first; at < first + count; at++) {
      bytes.putLong(totals[at]);
    }
    runCountAt = bytes.position();
    bytes.putInt(0);
    groups++;
  }

  /** Gives the last group some consecutive slots of a batch. */
  public void addRun(UUID batch, int firstSlot, int slots) {
    bytes =
        Buffers.withRoom(bytes, 3 * Integer.BYTES)
            .putInt(batches.computeIfAbsent(batch, absent -> batches.size()))
            .putInt(firstSlot)
            .putInt(slots);
    bytes.putInt(runCountAt, bytes.getInt(runCountAt) + 1);
  }

  public void countRecords(long more) {
    records += more;
  }

  public boolean isEmpty() {
    return groups == 0;
  }

  public boolean isFull() {
    return bytes.position() >= FULL_BYTES;
  }

  public Piece.Groups toPiece(long order) {
    return new Piece.Groups(
        input,
        order,
        groups,
        records,
        List.copyOf(batches.keySet()),
        Arrays.copyOf(bytes.array(), bytes.position()));
  }
}
