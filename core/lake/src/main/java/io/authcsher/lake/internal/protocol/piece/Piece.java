package io.authcsher.lake.internal.protocol.piece;

import io.authcsher.lake.Origin;
import io.authcsher.lake.internal.common.signing.Signed;
import io.authcsher.lake.internal.common.signing.Signer;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/**
 * Part of a signed result. A result comes in pieces of a few megabytes, so that nobody needs to
 * hold all of its ciphertexts at once. The pieces may come in any order.
 */
public sealed interface Piece {
  /**
   * Says what the other pieces hold. There is one.
   *
   * @param parts how many tasks made the final pieces
   * @param inputs none for the result of column functions, which has {@link Rows} instead
   * @param plan the encoded query plan
   */
  record Head(String application, Origin origin, int parts, List<Listing> inputs, byte[] plan)
      implements Piece {}

  /** A seal, signed and encrypted as it would be in a seal store. */
  record Evidence(UUID id, byte[] envelope) implements Piece {}

  /**
   * The blinded partial sums of one measure, in one ciphertext's worth of a batch's slots.
   *
   * @param slots how many slots, from the first one on, belong to groups
   * @param factors what each prime's slots have been multiplied by
   */
  record Sums(
      int input,
      UUID batch,
      int firstSlot,
      int slots,
      int measure,
      Set<UUID> seals,
      List<Long> factors,
      List<byte[]> ciphertexts)
      implements Piece {}

  /**
   * Some groups, as {@link GroupWriter} lists them.
   *
   * @param order where its rows come among those of the input's other pieces
   */
  record Groups(int input, long order, int count, long records, List<UUID> batches, byte[] bytes)
      implements Piece {}

  /**
   * Some of the locks on the groups of one other piece, in stretches. docs/spec/format.md has the
   * bytes.
   *
   * @param order that of the groups
   * @param index where it comes among the locks of those groups
   */
  record Locks(int input, long order, int index, byte[] bytes) implements Piece {}

  /** Some rows of a job of column functions, as a signed result encodes them. */
  record Rows(int order, byte[] bytes) implements Piece {}

  /** Tells a merging task which attempt of a retrieving task it has read. It is never released. */
  record Attempt(long id) implements Piece {}

  /**
   * Ends a part. The consumer signs it, so that a changed, lost or repeated piece shows.
   *
   * @param head the SHA-256 of the head, which ties the part to one request
   * @param pieces the SHA-256 of each of the part's other pieces
   * @param attempts the exclusive or of the attempts that it read, which all parts must share
   */
  record Tail(int part, String head, List<String> pieces, long attempts) implements Piece {
    public byte[] signedBy(Signer consumer) {
      return Signed.sign(consumer, toBytes());
    }
  }

  static Piece read(byte[] bytes) {
    return PieceCodec.read(bytes);
  }

  default byte[] toBytes() {
    return PieceCodec.write(this);
  }
}
