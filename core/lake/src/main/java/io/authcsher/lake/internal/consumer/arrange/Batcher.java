package io.authcsher.lake.internal.consumer.arrange;

import io.authcsher.lake.internal.protocol.piece.Ints;
import io.authcsher.lake.internal.protocol.piece.KeyBytes;
import io.authcsher.lake.internal.protocol.piece.KeyTable;
import io.authcsher.lake.internal.scheme.shares.Stripe;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.schema.Schema;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.stream.IntStream;

/**
 * Cuts selected records into batches that fit in memory and in a request. A batch may span many
 * files. It ends between two stripes where it can, since a lane that two batches touch is retrieved
 * twice.
 */
public final class Batcher implements Iterator<Batch> {
  public static final int MAX_ENTRIES = 1 << 21;

  private static final long REPEAT_BYTES = 64 << 20;
  private static final long KEY_BYTES = 64 << 20;
  private static final long INPUT_BITS = 1L << 30;

  private final List<Schema> schemas;
  private final Records records;
  private final List<ClearInput> inputs;
  private final List<Load> loads;
  private final int maxEntries;
  private final int maxGroups;
  private final boolean merged;
  private final KeyBytes key = new KeyBytes();
  private boolean started;
  private boolean more;

  /**
   * Takes a schema and a load for each side. Unless records of one key are merged, each is a group
   * of its own.
   */
  public Batcher(
      List<Schema> schemas,
      Records records,
      List<ClearInput> inputs,
      List<Load> loads,
      int maxGroups,
      boolean merged) {
    this.schemas = schemas;
    this.records = records;
    this.inputs = inputs;
    this.loads = loads;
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
    while (more && draft.hasRoom()) {
      draft.take();
      more = records.next();
    }
    return new Batch(
        Arrays.stream(draft.sides).map(Placer::finish).toList(),
        draft.groups,
        draft.keys,
        draft.columns);
  }

  private final class Draft {
    final Placer[] sides =
        IntStream.range(0, schemas.size())
            .mapToObj(side -> new Placer(schemas.get(side), loads.get(side)))
            .toArray(Placer[]::new);
    final Ints groups = new Ints();
    final KeyTable keys = new KeyTable();
    final List<ClearColumn> columns = inputs.stream().map(ClearColumn::new).toList();

    /**
     * Returns true if the next row fits. The first stripe of each side always does, however large
     * it is.
     */
    boolean hasRoom() {
      long stripeBytes = 0;
      long repeatBytes = 0;
      boolean grows = false;
      for (int side = 0; side < sides.length; side++) {
        Placer own = sides[side];
        DataFile file = records.file(side);
        Stripe next = file == null ? null : own.missingStripe(file, records.record(side));
        if (file != null && next != null && !own.isEmpty()) {
          // The rows come in the order of side 0, so its stripes may be used whole.
          if (!own.hasRoomFor(file, next)
              || (side == 0 && groups.size() + next.records() > maxEntries)) {
            return false;
          }
          grows = true;
        }
        stripeBytes += own.stripeBytes() + (next == null ? 0 : own.bytesOf(next));
        repeatBytes += own.repeatBytes();
      }
      return groups.size() < maxEntries
          && keys.size() < maxGroups
          && keys.bytes() <= KEY_BYTES
          && repeatBytes <= REPEAT_BYTES
          && !(grows && stripeBytes > Load.STRIPE_BYTES);
    }

    void take() {
      for (int side = 0; side < sides.length; side++) {
        sides[side].place(records.file(side), records.record(side));
      }
      key.clear();
      records.putKey(key);
      groups.add(merged ? keys.numberOf(key) : keys.append(key));
      records.putInputs(columns);
    }
  }
}
