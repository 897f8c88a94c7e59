package io.authcsher.lake.internal.protocol.result;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.Origin;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.crypto.Sha256;
import io.authcsher.lake.internal.common.signing.Signer;
import io.authcsher.lake.internal.protocol.piece.Piece;
import io.authcsher.lake.internal.protocol.seal.SealStore;
import io.authcsher.lake.internal.protocol.value.Lineage;
import io.authcsher.lake.internal.protocol.value.Total;
import io.authcsher.lake.internal.protocol.value.Twins;
import io.authcsher.lake.internal.protocol.value.Value;
import io.authcsher.lake.internal.protocol.value.ValueCodec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns the rows of a job of column functions into signed pieces, and back. */
public final class RowPieces {
  private static final int PIECE_BYTES = 4 << 20;
  private static final int PIECE_ROWS = 1024;

  private RowPieces() {}

  /**
   * The pieces read their seals from the store that the job wrote them to, so that must keep them
   * until the pieces have been copied.
   */
  public static SignedResult of(
      Signer consumer, String application, Origin origin, ResultRows result, SealStore store) {
    result.rows().stream().flatMap(Arrays::stream).forEach(RowPieces::requireReleased);
    List<Lineage> lineages =
        result.values().stream().map(Value::lineage).filter(Objects::nonNull).toList();
    lineages.forEach(lineage -> ResultFile.requireFor(application, lineage.application()));

    byte[] head = new Piece.Head(application, origin, 1, List.of(), new byte[0]).toBytes();
    List<Supplier<byte[]>> pieces = new ArrayList<>();
    pieces.add(() -> head);
    for (List<@Nullable Object[]> rows : runsOf(result.rows())) {
      int order = pieces.size();
      pieces.add(() -> new Piece.Rows(order, encode(result, rows)).toBytes());
    }
    for (UUID id :
        lineages.stream().flatMap(lineage -> lineage.seals().stream()).distinct().toList()) {
      pieces.add(
          () ->
              new Piece.Evidence(id, store.find(id).orElseThrow(() -> SealStore.missing(id)))
                  .toBytes());
    }
    List<String> hashes = pieces.stream().map(piece -> Sha256.hex(piece.get())).toList();
    byte[] tail = new Piece.Tail(0, hashes.get(0), hashes, 0).signedBy(consumer);
    pieces.add(() -> tail);
    return new SignedResult(
        pieces.size(), index -> pieces.get(index).get(), origin.made(), () -> {});
  }

  public static ResultRows read(Contents contents) {
    List<ResultRows> runs =
        contents.rows().stream()
            .map(index -> (Piece.Rows) contents.pieces().piece(index))
            .sorted(Comparator.comparingInt(Piece.Rows::order))
            .map(piece -> decode(piece.bytes()))
            .toList();
    ResultRows first = runs.get(0);
    if (!runs.stream().allMatch(run -> run.columns().equals(first.columns()))) {
      throw Format.RESULT.damaged();
    }
    return new ResultRows(
        first.columns(),
        runs.stream().flatMap(run -> run.rows().stream()).toList(),
        first.made(),
        first.finishing());
  }

  /**
   * Refuses a partial total. Each of its slots holds only a record or two, which the application
   * could decrypt.
   */
  private static void requireReleased(@Nullable Object cell) {
    if (cell instanceof List<?> elements) {
      elements.forEach(RowPieces::requireReleased);
    } else if (cell instanceof byte[] bytes && Format.VALUE.starts(bytes)) {
      requireReleased(ValueCodec.read(bytes));
    } else if (cell instanceof Twins twins) {
      requireReleased(twins.exact());
      requireReleased(twins.approximate());
    } else if (cell instanceof Total total && total.kind() == Total.Kind.PARTIAL) {
      throw new InvalidInputException(
          "The rows of view=sums are parts of totals, which would show single records, so they"
              + " cannot leave the consumer. Aggregate them with he_sum, he_count or he_avg"
              + " first.");
    }
  }

  /** Cuts rows into runs of a few megabytes. There is always one, which carries the headings. */
  private static List<List<@Nullable Object[]>> runsOf(List<@Nullable Object[]> rows) {
    List<List<@Nullable Object[]>> runs = new ArrayList<>();
    int first = 0;
    long bytes = 0;
    for (int at = 0; at < rows.size(); at++) {
      if (bytes >= PIECE_BYTES || at - first == PIECE_ROWS) {
        runs.add(rows.subList(first, at));
        first = at;
        bytes = 0;
      }
      for (Object cell : rows.get(at)) {
        bytes +=
            cell instanceof Value value
                ? ValueCodec.write(value).length
                : cell instanceof List<?> list ? (long) Long.BYTES * list.size() : Long.BYTES;
      }
    }
    runs.add(rows.subList(first, rows.size()));
    return runs;
  }

  private static byte[] encode(ResultRows whole, List<@Nullable Object[]> rows) {
    ResultRows run = new ResultRows(whole.columns(), rows, whole.made(), whole.finishing());
    return Format.RESULT.encode(
        ResultContent.CODEC,
        ResultContent.of(run),
        run.values().stream().map(ValueCodec::write).toList());
  }

  private static ResultRows decode(byte[] bytes) {
    Format.Message<ResultContent> message = Format.RESULT.decode(bytes, ResultContent.CODEC);
    if (!(message.header() instanceof ResultContent.Rows rows)) {
      throw Format.RESULT.damaged();
    }
    return rows.toResult(message.parts().iterator());
  }
}
