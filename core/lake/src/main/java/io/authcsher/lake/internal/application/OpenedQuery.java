package io.authcsher.lake.internal.application;

import io.authcsher.he.SecretKey;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.protocol.piece.Piece;
import io.authcsher.lake.internal.protocol.result.Contents;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A query's verified sums and clear values, before the rest of its plan runs on them. Closing it
 * removes the temporary file that they are read from.
 */
public final class OpenedQuery implements AutoCloseable {
  private final Scratch scratch = new Scratch();
  private final Contents contents;
  private final List<OpenedInput> inputs;

  OpenedQuery(Contents contents) {
    this.contents = contents;
    this.inputs =
        IntStream.range(0, contents.head().inputs().size())
            .mapToObj(input -> new OpenedInput(contents, input, scratch))
            .toList();
  }

  /** Checks the groups, which needs no key. */
  void listGroups() {
    for (int index : contents.groups()) {
      Piece.Groups piece = (Piece.Groups) contents.pieces().piece(index);
      inputOf(piece.input()).list(index, piece);
    }
    for (int index : contents.locks()) {
      Piece.Locks piece = (Piece.Locks) contents.pieces().piece(index);
      inputOf(piece.input()).list(index, piece);
    }
    Set<UUID> batches = new HashSet<>();
    inputs.forEach(input -> batches.addAll(input.batches()));
    if (!batches.containsAll(contents.sums().keySet())) {
      throw Contents.incomplete();
    }
  }

  /** The caller must have accepted every seal. */
  OpenedQuery decrypted(Map<UUID, SecretKey> secrets) {
    inputs.forEach(input -> input.decrypt(secrets));
    return this;
  }

  public int inputs() {
    return inputs.size();
  }

  public long count(int input) {
    return inputOf(input).count();
  }

  /** Returns rows that hold their keys, and then an exact BigDecimal for each measure. */
  public Iterator<@Nullable Object[]> rows(int input) {
    return inputOf(input).rows();
  }

  @Override
  public void close() {
    scratch.close();
  }

  private OpenedInput inputOf(int input) {
    if (input < 0 || input >= inputs.size()) {
      throw Format.PIECE.damaged();
    }
    return inputs.get(input);
  }
}
