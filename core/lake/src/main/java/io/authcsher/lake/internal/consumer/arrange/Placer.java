package io.authcsher.lake.internal.consumer.arrange;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.protocol.piece.Ints;
import io.authcsher.lake.internal.protocol.wire.ArrangedRequest;
import io.authcsher.lake.internal.protocol.wire.Arrangement;
import io.authcsher.lake.internal.protocol.wire.Request;
import io.authcsher.lake.internal.protocol.wire.StoredRows;
import io.authcsher.lake.internal.scheme.shares.Stripe;
import io.authcsher.lake.internal.table.encoding.Encoding;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.schema.Schema;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Finds one side's records in the stored rows of a batch, and adds each stripe when it comes up.
 */
final class Placer {
  // The places take up to half of a request.
  private static final long DESCRIBED_BYTES = Request.MAX_BYTES / 3;
  private static final int DESCRIBED_FILE_BYTES = 400;
  private static final int DESCRIBED_DIGIT_BYTES = 64;

  private record Name(UUID file, int stripe) {}

  private record Added(UUID file, Stripe stripe, int firstRow, int firstShare) {
    boolean holds(DataFile other, int record) {
      int offset = record - stripe.firstRecord();
      return offset >= 0 && offset < stripe.records() && other.id().equals(file);
    }
  }

  private final Schema schema;
  private final Load load;
  private final List<DataFile> files = new ArrayList<>();
  private final Map<UUID, Integer> positions = new HashMap<>();
  private final List<StoredRows.Source> sources = new ArrayList<>();
  private final Map<Name, Added> added = new HashMap<>();
  private final Ints places = new Ints();
  private final BitSet placed = new BitSet();
  private final BitSet repeated = new BitSet();
  private @Nullable Added last;
  private int rows;
  private int shares;
  private long stripeBytes;
  private long repeatBytes;
  private long describedBytes;

  Placer(Schema schema, Load load) {
    this.schema = schema;
    this.load = load;
  }

  /** Returns the record's stripe, or null if the batch has that already. */
  @Nullable Stripe missingStripe(DataFile file, int record) {
    if (last != null && last.holds(file, record)) {
      return null;
    }
    int index = Objects.checkIndex(record, file.records()) / file.geometry().stripeRecords();
    last = added.get(new Name(file.id(), index));
    return last == null ? file.geometry().stripe(index, file.records()) : null;
  }

  boolean isEmpty() {
    return sources.isEmpty();
  }

  /** Returns true if one request can name that stripe beside the others. */
  boolean hasRoomFor(DataFile file, Stripe next) {
    return rows + next.rows() <= StoredRows.MAX_ROWS
        && shares + StoredRows.sharesOf(next) <= StoredRows.MAX_SHARES
        && describedBytes + describedBytes(file) <= DESCRIBED_BYTES;
  }

  long bytesOf(Stripe stripe) {
    return load.bytes(stripe);
  }

  long stripeBytes() {
    return stripeBytes;
  }

  long repeatBytes() {
    return repeatBytes;
  }

  /** Adds an entry, which has no record on this side if the file is null. */
  void place(@Nullable DataFile file, int record) {
    if (file == null) {
      places.add(Arrangement.EMPTY);
      return;
    }
    Stripe missing = missingStripe(file, record);
    Added own = missing == null ? requireNonNull(last) : add(file, missing);
    int offset = record - own.stripe().firstRecord();
    int lanes = own.stripe().lanes();
    places.add(StoredRows.place(own.firstRow() + offset / lanes, offset % lanes));
    int share = own.firstShare() + offset;
    if (placed.get(share) && !repeated.get(share)) {
      repeated.set(share);
      repeatBytes += load.bytesPerRepeat();
    }
    placed.set(share);
  }

  Batch.Side finish() {
    return new Batch.Side(files, new StoredRows(sources), places);
  }

  private Added add(DataFile file, Stripe stripe) {
    if (load.sharedBytes(stripe) > ArrangedRequest.MAX_HELD_BYTES) {
      throw new InvalidInputException(
          "One of the query's sums reads over 256 MB of a stripe. Use fewer columns or categories"
              + " in it, or write the table with a smaller 'stripe.lanes'.");
    }
    if (positions.putIfAbsent(file.id(), files.size()) == null) {
      files.add(file);
    }
    sources.add(new StoredRows.Source(requireNonNull(positions.get(file.id())), stripe));
    Added next = new Added(file.id(), stripe, rows, shares);
    added.put(new Name(file.id(), stripe.index()), next);
    rows += stripe.rows();
    shares += StoredRows.sharesOf(stripe);
    stripeBytes += load.bytes(stripe);
    describedBytes += describedBytes(file);
    last = next;
    return next;
  }

  /** Returns at least the size of the file's layout in a request. */
  private long describedBytes(DataFile file) {
    long bytes = DESCRIBED_FILE_BYTES;
    for (Map.Entry<Integer, Encoding> column : file.encodings().entrySet()) {
      // JSON may spell a character with six bytes.
      long name = 6L * schema.column(column.getKey()).name().length();
      Encoding encoding = column.getValue();
      bytes +=
          (DESCRIBED_DIGIT_BYTES + name) * (encoding.valueDigits() + 1 + encoding.indicators());
    }
    return bytes;
  }
}
