package io.authcsher.lake.internal.keeper;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.internal.common.codec.Threads;
import io.authcsher.lake.internal.common.store.Store;
import io.authcsher.lake.internal.protocol.wire.ArrangedRequest;
import io.authcsher.lake.internal.protocol.wire.Arrangement;
import io.authcsher.lake.internal.protocol.wire.DigitBits;
import io.authcsher.lake.internal.protocol.wire.Request;
import io.authcsher.lake.internal.protocol.wire.StoredRows;
import io.authcsher.lake.internal.scheme.keys.KeeperKeys;
import io.authcsher.lake.internal.scheme.shares.PackedRows;
import io.authcsher.lake.internal.scheme.shares.Stripe;
import io.authcsher.lake.internal.table.file.DigitId;
import io.authcsher.lake.internal.table.file.ShareFile;
import io.authcsher.lake.internal.table.file.ShareLayout;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads all stripes of an arranged pass, since any slot may want any of their shares. */
final class ArrangedShares implements Shares {
  private static final int BUFFER_BYTES = 4 << 20;

  private final ArrangedRequest request;
  private final StoredRows stored;
  private final KeeperKeys keys;
  private final Store table;
  private final Map<DigitId, PackedRows> digits = new HashMap<>();
  // A file's key is derived from all of its columns' names, so that is done once.
  private final Map<Integer, ShareFile> files = new ConcurrentHashMap<>();
  private @Nullable ShareRow current;
  private long @Nullable [] numbers;

  ArrangedShares(ArrangedRequest request, KeeperKeys keys, Store table) {
    this.request = request;
    this.stored = request.arrangement().stored();
    this.keys = keys;
    this.table = table;
  }

  @Override
  public long memoryBytes() {
    long held = request.heldBytes();
    long readBuffers = Math.min(held, (long) PassShares.READER_THREADS * BUFFER_BYTES);
    return held + readBuffers + (long) Integer.BYTES * stored.shares();
  }

  @Override
  public PairSlots pair(int index) {
    if (digits.isEmpty()) {
      request.digits().forEach(digit -> digits.put(digit, new PackedRows(stored.rows())));
      Threads.map(
          PassShares.READERS,
          IntStream.range(0, stored.sources().size()).boxed().toList(),
          this::load);
    }
    Request.Position position = request.positionOf(index);
    int[] places = request.arrangement().row(position.row());
    int beyond = position.channel() - request.channels().size();
    if (beyond >= 0) {
      ArrangedRequest.BitChannel channel = request.bitChannels().get(beyond);
      if (numbers == null || channel.pair() == 0) {
        numbers = numbersOf(channel.bits(), places);
      }
      return new BitRow(channel.bits(), channel.pair(), numbers);
    }
    ArrangedRequest.Channel channel = request.channels().get(position.channel());
    // A digit's primes follow one another, and carry the same shares.
    if (current == null || channel.prime() == 0) {
      current = arranged(channel.digit(), places);
    }
    return current;
  }

  private long[] numbersOf(DigitBits bits, int[] places) {
    ShareRow shares = arranged(bits.digit(), places);
    ShareRow subtracted =
        bits.minus() == null ? new ShareRow(places.length) : arranged(bits.minus(), places);
    return IntStream.range(0, places.length)
        .mapToLong(slot -> shares.rest(slot) - subtracted.rest(slot))
        .toArray();
  }

  private int load(int position) {
    StoredRows.Source source = stored.sources().get(position);
    Stripe stripe = source.stripe();
    ShareLayout layout = request.files().get(source.file());

    for (ShareLayout.Digit digit : layout.digits()) {
      PackedRows packed = digits.get(digit.id());
      if (packed != null) {
        ShareFile file =
            files.computeIfAbsent(
                source.file(),
                absent ->
                    new ShareFile(
                        layout, keys.storageKeyOf(layout.producer(), layout.generation())));
        ShareFile.Rows rows = file.rows(table, stripe.index(), digit, BUFFER_BYTES);
        for (int row = 0; row < stripe.rows(); row++) {
          packed.put(
              stored.firstRow(position) + row, rows.read(row), stripe.bits(row, digit.bits()));
        }
      }
    }
    return position;
  }

  private ShareRow arranged(DigitId id, int[] places) {
    PackedRows digit = requireNonNull(digits.get(id));
    ShareRow row = new ShareRow(places.length);
    for (int slot = 0; slot < places.length; slot++) {
      int storedRow = StoredRows.rowOf(places[slot]);
      if (places[slot] != Arrangement.EMPTY && digit.bits(storedRow) > 0) {
        row.shares()[slot] = digit.get(storedRow, StoredRows.laneOf(places[slot]));
        row.bits()[slot] = (byte) digit.bits(storedRow);
      }
    }
    return row;
  }
}
