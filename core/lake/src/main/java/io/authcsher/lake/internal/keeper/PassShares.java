package io.authcsher.lake.internal.keeper;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.codec.Threads;
import io.authcsher.lake.internal.common.store.Store;
import io.authcsher.lake.internal.protocol.wire.PassRequest;
import io.authcsher.lake.internal.protocol.wire.Span;
import io.authcsher.lake.internal.scheme.keys.KeeperKeys;
import io.authcsher.lake.internal.table.file.DigitId;
import io.authcsher.lake.internal.table.file.ShareFile;
import io.authcsher.lake.internal.table.file.ShareLayout;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the shares of a pass: a stripe row by row, and gathered records all at once. */
final class PassShares implements Shares {
  private static final int BUFFER_BYTES = 16 << 20;
  static final int READER_THREADS = 16;
  // Gathering from many small files waits on the store, not on the CPU.
  static final ExecutorService READERS =
      Executors.newFixedThreadPool(READER_THREADS, Threads.daemons("authcsher-gather"));

  private final PassRequest request;
  private final KeeperKeys keys;
  private final Store table;
  private final int lanes;
  private final Map<UUID, ShareFile> files = new ConcurrentHashMap<>();
  private final Map<DigitId, IntFunction<ShareRow>> digits = new HashMap<>();

  PassShares(PassRequest request, KeeperKeys keys, Store table) {
    this.request = request;
    this.keys = keys;
    this.table = table;
    this.lanes = request.lanes();
  }

  @Override
  public long memoryBytes() {
    long rowBytes = (long) lanes * (Long.BYTES + 1);
    return request.stripe().depth() > 1
        ? Math.min(BUFFER_BYTES, request.pairs() * rowBytes)
        : request.pairs() * rowBytes;
  }

  @Override
  public ShareRow pair(int index) {
    int count = request.digits().size();
    return digits
        .computeIfAbsent(request.digits().get(index % count), this::open)
        .apply(index / count);
  }

  private IntFunction<ShareRow> open(DigitId digit) {
    List<Span> spans = request.spans(digit);
    if (spans.isEmpty()) {
      throw new InvalidInputException("The pass request names a digit that none of its files has.");
    }
    return request.stripe().depth() > 1 ? stream(spans.get(0)) : gather(spans)::get;
  }

  private IntFunction<ShareRow> stream(Span span) {
    ShareFile.Rows stored = rowsOf(span, BUFFER_BYTES / request.digits().size());
    return row -> {
      ShareRow shares = new ShareRow(lanes);
      shares.put(span, row, stored.read(row));
      return shares;
    };
  }

  private List<ShareRow> gather(List<Span> spans) {
    List<ShareRow> rows =
        Stream.generate(() -> new ShareRow(lanes)).limit(request.stripe().rows()).toList();
    Collection<List<Span>> stripes =
        spans.stream()
            .collect(Collectors.groupingBy(span -> List.of(span.file().file(), span.stripe())))
            .values();
    Threads.map(READERS, stripes, ofOneStripe -> copy(ofOneStripe, rows));
    return rows;
  }

  private List<ShareRow> copy(List<Span> ofOneStripe, List<ShareRow> rows) {
    ShareFile.Rows stored = rowsOf(ofOneStripe.get(0), BUFFER_BYTES);
    for (int row = 0; row < rows.size(); row++) {
      long[] shares = stored.read(row);
      for (Span span : ofOneStripe) {
        rows.get(row).put(span, row, shares);
      }
    }
    return rows;
  }

  private ShareFile.Rows rowsOf(Span span, int bufferBytes) {
    ShareLayout layout = span.file();
    return files
        .computeIfAbsent(
            layout.file(),
            id -> new ShareFile(layout, keys.storageKeyOf(layout.producer(), layout.generation())))
        .rows(table, span.stripe().index(), span.digit(), bufferBytes);
  }
}
