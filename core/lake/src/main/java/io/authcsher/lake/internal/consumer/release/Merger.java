package io.authcsher.lake.internal.consumer.release;

import io.authcsher.lake.internal.common.codec.Iterators;
import io.authcsher.lake.internal.common.crypto.Sha256;
import io.authcsher.lake.internal.common.signing.Signer;
import io.authcsher.lake.internal.protocol.piece.Piece;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The last step in the consumer. It adds up each group's totals of blinds over all batches and
 * tasks, so that the application can uncover a whole group and no part of one. All pieces of a
 * group must come to the same merger.
 */
public final class Merger {
  private final Piece.Head head;
  private final int part;
  private final Map<Integer, Veil> veils;
  private final Map<Integer, MergedGroups> merged = new TreeMap<>();
  private final List<String> hashes = new ArrayList<>();
  private long attempts;

  private Merger(Piece.Head head, int part, Map<Integer, Veil> veils) {
    this.veils = veils;
    this.head = head;
    this.part = part;
  }

  /**
   * Returns the pieces that may leave the consumer, as it reads those of the retrieving tasks.
   *
   * @param veils by the position of each input that a rule applies to
   */
  public static Iterator<byte[]> merge(
      Signer consumer,
      Piece.Head head,
      int part,
      Map<Integer, Veil> veils,
      Iterator<byte[]> received) {
    Merger merger = new Merger(head, part, veils);
    return Iterators.inTurn(
        () -> part == 0 ? merger.emit(head.toBytes()) : Collections.emptyIterator(),
        () -> Iterators.flatten(received, merger::take),
        () ->
            Iterators.flatten(
                Iterators.flatten(merger.merged.values().iterator(), all -> all.pieces(part)),
                piece -> merger.emit(piece.toBytes())),
        () -> List.of(merger.tail().signedBy(consumer)).iterator());
  }

  private Iterator<byte[]> take(byte[] bytes) {
    Piece piece = Piece.read(bytes);
    if (piece instanceof Piece.Attempt attempt) {
      attempts ^= attempt.id();
      return Collections.emptyIterator();
    }
    if (piece instanceof Piece.Groups groups && head.inputs().get(groups.input()).merged()) {
      merged
          .computeIfAbsent(
              groups.input(),
              input -> new MergedGroups(input, head.inputs().get(input), veils.get(input)))
          .add(groups);
      return Collections.emptyIterator();
    }
    return emit(bytes);
  }

  private Iterator<byte[]> emit(byte[] piece) {
    hashes.add(Sha256.hex(piece));
    return List.of(piece).iterator();
  }

  private Piece.Tail tail() {
    return new Piece.Tail(part, Sha256.hex(head.toBytes()), hashes, attempts);
  }
}
