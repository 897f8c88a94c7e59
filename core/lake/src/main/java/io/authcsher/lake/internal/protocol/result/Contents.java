package io.authcsher.lake.internal.protocol.result;

import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.internal.authority.Registry;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.crypto.Sha256;
import io.authcsher.lake.internal.common.signing.Signed;
import io.authcsher.lake.internal.protocol.piece.Piece;
import io.authcsher.lake.internal.protocol.seal.Envelope;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;

/**
 * A signed result that is whole and as its consumer signed it, and where each of its pieces is.
 *
 * @param seals the position of each seal that it carries
 * @param needed the seals that its sums depend on, by the position of their input
 * @param sums the positions of its sums, by their batch
 */
public record Contents(
    SignedResult pieces,
    Piece.Head head,
    Map<UUID, Integer> seals,
    Map<Integer, Set<UUID>> needed,
    Map<UUID, List<Integer>> sums,
    List<Integer> groups,
    List<Integer> locks,
    List<Integer> rows) {

  /** Reads every piece, and throws if any is changed, missing, repeated or from another run. */
  public static Contents of(SignedResult query, Registry registry) {
    Map<String, Piece.Head> heads = new HashMap<>();
    List<String> hashes = new ArrayList<>();
    List<byte[]> tails = new ArrayList<>();
    Map<UUID, Integer> seals = new HashMap<>();
    Map<Integer, Set<UUID>> needed = new TreeMap<>();
    Map<UUID, List<Integer>> sums = new HashMap<>();
    List<Integer> groups = new ArrayList<>();
    List<Integer> locks = new ArrayList<>();
    List<Integer> rows = new ArrayList<>();
    for (int index = 0; index < query.size(); index++) {
      byte[] bytes = query.pieces().apply(index);
      if (Format.SIGNED.starts(bytes)) {
        tails.add(bytes);
        continue;
      }
      String hash = Sha256.hex(bytes);
      hashes.add(hash);
      Piece piece = Piece.read(bytes);
      if (piece instanceof Piece.Head head) {
        heads.put(hash, head);
      } else if (piece instanceof Piece.Evidence evidence) {
        seals.put(evidence.id(), index);
      } else if (piece instanceof Piece.Sums some) {
        needed.computeIfAbsent(some.input(), absent -> new LinkedHashSet<>()).addAll(some.seals());
        sums.computeIfAbsent(some.batch(), absent -> new ArrayList<>()).add(index);
      } else if (piece instanceof Piece.Groups) {
        groups.add(index);
      } else if (piece instanceof Piece.Locks) {
        locks.add(index);
      } else if (piece instanceof Piece.Rows) {
        rows.add(index);
      } else {
        throw incomplete();
      }
    }
    if (heads.size() != 1) {
      throw incomplete();
    }
    Map.Entry<String, Piece.Head> head = heads.entrySet().iterator().next();
    requireWhole(
        head,
        tails.stream().map(tail -> verified(tail, head.getValue(), registry)).toList(),
        hashes);
    return new Contents(query, head.getValue(), seals, needed, sums, groups, locks, rows);
  }

  /** Returns the attempts that a tail names, without checking it, and nothing for another piece. */
  static Optional<Long> attemptsOf(byte[] piece) {
    return Format.SIGNED.starts(piece)
            && Piece.read(Signed.unchecked(piece)) instanceof Piece.Tail tail
        ? Optional.of(tail.attempts())
        : Optional.empty();
  }

  /** Returns false for the result of column functions. */
  public boolean isQuery() {
    return rows.isEmpty();
  }

  /** Returns the envelope of a seal that the result carries. */
  public Optional<byte[]> envelope(UUID seal) {
    return Optional.ofNullable(seals.get(seal))
        .map(index -> ((Piece.Evidence) pieces.piece(index)).envelope());
  }

  public static IntegrityException incomplete() {
    return new IntegrityException(
        "The signed result has changed, lost or repeated rows, or mixes rows of two runs. Open the"
            + " whole frame as it was made, or run the query again.");
  }

  private static void requireWhole(
      Map.Entry<String, Piece.Head> head, List<Piece.Tail> tails, List<String> hashes) {
    if (tails.size() != head.getValue().parts()
        || !tails.stream().allMatch(tail -> tail.head().equals(head.getKey()))
        || tails.stream().mapToInt(Piece.Tail::part).distinct().count() != tails.size()
        || tails.stream().mapToLong(Piece.Tail::attempts).distinct().count() != 1
        || !tails.stream()
            .flatMap(tail -> tail.pieces().stream())
            .sorted()
            .toList()
            .equals(hashes.stream().sorted().toList())) {
      throw incomplete();
    }
  }

  private static Piece.Tail verified(byte[] bytes, Piece.Head head, Registry registry) {
    Signed signed =
        new Envelope(registry)
            .verify(head.application(), bytes)
            .filter(found -> found.signer().equals(head.origin().consumer()))
            .orElseThrow(
                () ->
                    new IntegrityException(
                        "The signed result is not signed with the current key of a consumer that"
                            + " works for the application, so nothing was decrypted. Run the job"
                            + " again."));
    if (!(Piece.read(signed.payload()) instanceof Piece.Tail tail)) {
      throw incomplete();
    }
    return tail;
  }
}
