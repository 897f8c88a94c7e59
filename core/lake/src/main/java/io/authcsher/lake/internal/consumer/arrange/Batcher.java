package io.authcsher.lake.internal.consumer.arrange;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.encoding.Encoding;
import io.authcsher.lake.internal.format.DataFile;
import io.authcsher.lake.internal.format.Schema;
import io.authcsher.lake.internal.piece.Ints;
import io.authcsher.lake.internal.piece.KeyBytes;
import io.authcsher.lake.internal.piece.KeyTable;
import io.authcsher.lake.internal.shares.Stripe;
import io.authcsher.lake.internal.wire.ArrangedRequest;
import io.authcsher.lake.internal.wire.Request;
import io.authcsher.lake.internal.wire.StoredRows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Cuts selected records into batches that fit in memory and in a request. A batch may span many
 * files. It ends between two stripes where it can, since a lane that two batches touch is retrieved
 * twice.
 */
public final class Batcher implements Iterator<Batch> {
  public static final int MAX_ENTRIES = 1 << 21;

  private static final long STRIPE_BYTES = 96 << 20;
  private static final long REPEAT_BYTES = 64 << 20;
  private static final long KEY_BYTES = 64 << 20;
  private static final long INPUT_BITS = 1L << 30;
  // The places take up to half of a request.
  private static final long DESCRIBED_BYTES = Request.MAX_BYTES / 3;
  private static final int DESCRIBED_FILE_BYTES = 400;
  private static final int DESCRIBED_DIGIT_BYTES = 64;

  private final Schema schema;
  private final Records records;
  private final List<ClearInput> inputs;
  private final Load load;
  private final int maxEntries;
  private final int maxGroups;
  private final boolean merged;
  private final KeyBytes key = new KeyBytes();
  private boolean started;
  private boolean more;

  /** Unless records of one key are merged, each is a group of its own. */
  public Batcher(
      Schema schema,
      Records records,
      List<ClearInput> inputs,
      Load load,
      int maxGroups,
      boolean merged) {
    this.schema = schema;
    this.records = records;
    this.inputs = inputs;
    this.load = load;
    this.maxGroups = maxGroups;
    this.merged = merged;
    this.maxEntries = maxEntries(inputs);
  }

  /** Returns the most records of a batch that holds those clear values for each. */
  public static int maxEntries(List<ClearInput> inputs) {
    long bits = inputs.stream().mapToLong(ClearColumn::bitsOf).sum();
    return (int) Math.min(MAX_ENTRIES, INPUT_BITS / Math.max(1, bits));
  }

  @Override
  public boolean hasNext() {
    if (!started) {
      started = true;
      more = records.next();
    }
    return more;
  }

  @Override
  public Batch next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    Draft draft = new Draft();
    while (more && draft.takes(records.file(), records.record())) {
      more = records.next();
    }
    return new Batch(
        draft.files,
        new StoredRows(draft.sources),
        draft.places,
        draft.groups,
        draft.keys,
        draft.columns);
  }

  private final class Draft {
    final List<DataFile> files = new ArrayList<>();
    final List<StoredRows.Source> sources = new ArrayList<>();
    final Ints places = new Ints();
    final Ints groups = new Ints();
    final KeyTable keys = new KeyTable();
    final List<ClearColumn> columns = inputs.stream().map(ClearColumn::new).toList();
    private final Map<UUID, Integer> positions = new HashMap<>();
    private @Nullable UUID fileId;
    private Stripe stripe = new Stripe(0, 0, 0, 1, 1);
    private int rows;
    private long shares;
    private long bytes;
    private long describedBytes;
    private long repeats;

    boolean takes(DataFile file, int record) {
      if (places.size() == maxEntries
          || keys.size() == maxGroups
          || keys.bytes() > KEY_BYTES
          || repeats * load.bytesPerRepeat() > REPEAT_BYTES) {
        return false;
      }
      int offset = record - stripe.firstRecord();
      if (!file.id().equals(fileId) || offset < 0 || offset >= stripe.records()) {
        if (!startsStripe(file, Objects.checkIndex(record, file.records()))) {
          return false;
        }
        offset = record - stripe.firstRecord();
      }
      int place =
          StoredRows.place(rows - stripe.rows() + offset / stripe.lanes(), offset % stripe.lanes());
      int entries = places.size();
      if (entries > 0
          && places.get(entries - 1) == place
          && (entries == 1 || places.get(entries - 2) != place)) {
        repeats++;
      }
      places.add(place);
      key.clear();
      records.putKey(key);
      groups.add(merged ? keys.numberOf(key.view()) : keys.append(key.view()));
      records.putInputs(columns);
      return true;
    }

    private boolean startsStripe(DataFile file, int record) {
      Stripe next =
          file.geometry().stripe(record / file.geometry().stripeRecords(), file.records());
      shares += StoredRows.sharesOf(next);
      bytes += load.bytes(next);
      describedBytes += describedBytes(file);
      if (!sources.isEmpty()
          && (places.size() + next.records() > maxEntries
              || rows + next.rows() > StoredRows.MAX_ROWS
              || shares > StoredRows.MAX_SHARES
              || bytes > STRIPE_BYTES
              || describedBytes > DESCRIBED_BYTES)) {
        return false;
      }
      if (load.sharedBytes(next) > ArrangedRequest.MAX_HELD_BYTES) {
        throw new InvalidInputException(
            "One of the query's sums reads over 256 MB of a stripe. Use fewer columns or categories"
                + " in it, or write the table with a smaller 'stripe.lanes'.");
      }
      if (positions.putIfAbsent(file.id(), files.size()) == null) {
        files.add(file);
      }
      sources.add(new StoredRows.Source(requireNonNull(positions.get(file.id())), next));
      fileId = file.id();
      stripe = next;
      rows += next.rows();
      return true;
    }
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
