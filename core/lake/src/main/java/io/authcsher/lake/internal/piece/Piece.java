package io.authcsher.lake.internal.piece;

import java.util.List;
import java.util.Set;
import java.util.UUID;

/**
 * Part of a sealed query. A result comes in pieces of a few megabytes, so that nobody needs to hold
 * all of its ciphertexts at once. The pieces may come in any order.
 */
public sealed interface Piece {
  /**
   * Says what the other pieces hold. There is one.
   *
   * @param parts how many tasks made the final pieces
   * @param plan the encoded query plan
   */
  record Head(String application, int parts, List<Listing> inputs, byte[] plan) implements Piece {}

  /** A seal, signed and encrypted as it would be in a seal store. */
  record Evidence(UUID id, byte[] envelope) implements Piece {}

  /**
   * The masked partial sums of one measure, in one ciphertext's worth of a batch's slots.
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

  /** Tells a merging task which attempt of a retrieving task it has read. It is never released. */
  record Attempt(long id) implements Piece {}

  /**
   * Ends a part, so that a lost or repeated piece shows.
   *
   * @param attempts the exclusive or of the attempts that it read, which all parts must share
   */
  record Tail(int part, int pieces, long attempts) implements Piece {}

  static Piece read(byte[] bytes) {
    return PieceCodec.read(bytes);
  }

  default byte[] toBytes() {
    return PieceCodec.write(this);
  }
}
