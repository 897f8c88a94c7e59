package io.authcsher.lake.internal.consumer.release;

import io.authcsher.lake.internal.common.crypto.RandomIds;
import io.authcsher.lake.internal.consumer.arrange.Batch;
import io.authcsher.lake.internal.protocol.piece.GroupWriter;
import io.authcsher.lake.internal.protocol.piece.KeyTable;
import io.authcsher.lake.internal.protocol.piece.Piece;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Iterator;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One task's pieces on their way to the {@link Merger}s. */
public final class Outbox {
  /** A piece, and the number of the merger that it is for. */
  public record Parcel(int part, byte[] piece) {}

  private final int input;
  private final int task;
  private final int parts;
  private final Deque<Parcel> ready = new ArrayDeque<>();
  private int sent;

  /** The task's number orders its rows among those of the input's other tasks. */
  public Outbox(int input, int task, int parts) {
    this.input = input;
    this.task = task;
    this.parts = parts;
    byte[] attempt = new Piece.Attempt(RandomIds.next().getLeastSignificantBits()).toBytes();
    IntStream.range(0, parts).forEach(part -> ready.add(new Parcel(part, attempt)));
  }

  /** Sends a piece that any merger may pass on. */
  public void send(Piece piece) {
    ready.add(new Parcel((task + sent++) % parts, piece.toBytes()));
  }

  /** Sends rows that are not merged with any others, in the order of the calls. */
  public void send(GroupWriter rows) {
    if (!rows.isEmpty()) {
      send(rows.toPiece((long) task << Integer.SIZE | sent));
    }
  }

  /** Sends a batch's groups. If they are to be merged, each goes where its key says. */
  public void sendGroups(Batch batch, BlindedBatch blinded, boolean merged) {
    int[] sizes = batch.groupSizes();
    GroupWriter[] writers = new GroupWriter[merged ? parts : 1];
    Arrays.setAll(writers, part -> new GroupWriter(input));
    for (int group = 0; group < sizes.length; group++) {
      int part = KeyTable.hash(batch.keys().key(group)) % writers.length;
      blinded.writeGroup(group, sizes[group], writers[part]);
      if (writers[part].isFull()) {
        flush(writers, part, merged);
      }
    }
    IntStream.range(0, writers.length).forEach(part -> flush(writers, part, merged));
  }

  /** Returns what was sent since the last call. */
  public Iterator<Parcel> drain() {
    return Stream.generate(ready::poll).takeWhile(Objects::nonNull).iterator();
  }

  private void flush(GroupWriter[] writers, int part, boolean merged) {
    if (!merged) {
      send(writers[part]);
    } else if (!writers[part].isEmpty()) {
      ready.add(new Parcel(part, writers[part].toPiece(0).toBytes()));
    }
    writers[part] = new GroupWriter(input);
  }
}
