package io.authcsher.lake.internal.seal;

import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.internal.piece.Piece;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;

/**
 * Where each piece of a whole sealed query is.
 *
 * @param seals the position of each seal that it carries
 * @param needed the seals that its sums depend on, by the position of their input
 */
public record Contents(
    Piece.Head head,
    Map<UUID, Integer> seals,
    Map<Integer, Set<UUID>> needed,
    List<Integer> sums,
    List<Integer> groups) {

  /** Reads every piece, and throws if any is missing, repeated or from another run. */
  public static Contents of(SealedQuery query) {
    List<Piece.Head> heads = new ArrayList<>();
    List<Piece.Tail> tails = new ArrayList<>();
    Map<UUID, Integer> seals = new HashMap<>();
    Map<Integer, Set<UUID>> needed = new TreeMap<>();
    List<Integer> sums = new ArrayList<>();
    List<Integer> groups = new ArrayList<>();
    for (int index = 0; index < query.size(); index++) {
      Piece piece = query.piece(index);
      if (piece instanceof Piece.Head head) {
        heads.add(head);
      } else if (piece instanceof Piece.Tail tail) {
        tails.add(tail);
      } else if (piece instanceof Piece.Evidence evidence) {
        seals.put(evidence.id(), index);
      } else if (piece instanceof Piece.Sums some) {
        needed.computeIfAbsent(some.input(), absent -> new LinkedHashSet<>()).addAll(some.seals());
        sums.add(index);
      } else if (piece instanceof Piece.Groups) {
        groups.add(index);
      } else {
        throw incomplete();
      }
    }
    if (heads.size() != 1
        || tails.size() != heads.get(0).parts()
        || tails.stream().mapToInt(Piece.Tail::part).distinct().count() != tails.size()
        || tails.stream().mapToLong(Piece.Tail::attempts).distinct().count() != 1
        || tails.stream().mapToLong(tail -> tail.pieces() + 1L).sum() != query.size()) {
      throw incomplete();
    }
    return new Contents(heads.get(0), seals, needed, sums, groups);
  }

  public static IntegrityException incomplete() {
    return new IntegrityException(
        "The sealed result has lost or repeated rows, or mixes rows of two runs. Open the whole"
            + " frame as it was made, or run the query again.");
  }
}
