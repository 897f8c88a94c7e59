package io.authcsher.lake.internal.table.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.crypto.ChunkCipher;
import io.authcsher.lake.internal.common.crypto.Sha256;
import io.authcsher.lake.internal.scheme.keys.TableKeys;
import io.authcsher.lake.internal.table.encoding.Values;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds a file's records by the value of one clear column. Entries are sorted by the value's hash,
 * in pages that only decrypt in their own place, so a keeper cannot hide or redirect a record.
 */
public final class KeyIndex {
  private static final int PAGE_ENTRIES = 256;
  private static final int ENTRY_BYTES = 16;
  public static final int PAGE_BYTES = PAGE_ENTRIES * ENTRY_BYTES + ChunkCipher.TAG_BYTES;

  private static final Comparator<Entry> BY_HASH =
      Comparator.comparingLong(Entry::high).thenComparingInt(Entry::low);

  private record Entry(long high, int low, int record) {
    static Entry of(@Nullable Object key, int record) {
      String text =
          key == null
              ? ""
              : "="
                  + Values.toText(
                      key instanceof BigDecimal number ? number.stripTrailingZeros() : key);
      ByteBuffer hash = ByteBuffer.wrap(Sha256.of(text.getBytes(UTF_8)));
      return new Entry(hash.getLong(), hash.getInt(), record);
    }
  }

  private final UUID file;
  private final int fileRecords;
  private final int pages;
  private final ChunkCipher cipher;
  private final Map<Integer, List<Entry>> read = new HashMap<>();

  public KeyIndex(TableKeys keys, UUID file, int records) {
    this.file = file;
    this.fileRecords = records;
    this.pages = (records + PAGE_ENTRIES - 1) / PAGE_ENTRIES;
    this.cipher = new ChunkCipher(keys.mac().derive("index", file));
  }

  public static long offsetOf(int page) {
    return Format.PREFIX_BYTES + (long) page * PAGE_BYTES;
  }

  /** A file of one page has no index, since its Parquet is no larger. */
  public boolean exists() {
    return pages > 1;
  }

  /** Returns false where so many pages would be read that the whole column costs less. */
  public boolean isWorthUsingFor(int keys) {
    return exists() && keys <= Math.max(1, pages / 8);
  }

  public byte[] encode(List<@Nullable Object> keys) {
    List<Entry> entries =
        IntStream.range(0, keys.size())
            .mapToObj(record -> Entry.of(keys.get(record), record))
            .sorted(BY_HASH)
            .toList();
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.writeBytes(Format.INDEX.prefix());
    for (int page = 0; page < pages; page++) {
      List<Entry> part =
          entries.subList(page * PAGE_ENTRIES, Math.min(entries.size(), (page + 1) * PAGE_ENTRIES));
      ByteBuffer bytes = ByteBuffer.allocate(part.size() * ENTRY_BYTES);
      part.forEach(entry -> bytes.putLong(entry.high()).putInt(entry.low()).putInt(entry.record()));
      out.writeBytes(cipher.encrypt(page, bytes.array()));
    }
    return out.toByteArray();
  }

  public List<Integer> recordsOf(Object key, IntFunction<Optional<byte[]>> source) {
    Entry wanted = Entry.of(key, 0);
    IntFunction<List<Entry>> pageAt =
        page -> read.computeIfAbsent(page, absent -> decode(page, source));
    IntUnaryOperator endOf =
        page -> BY_HASH.compare(pageAt.apply(page).get(pageAt.apply(page).size() - 1), wanted);
    // Hashes are uniform, so the search starts where this one should be, and strides outward.
    int guess = (int) ((0.5 + Math.scalb((double) wanted.high(), -Long.SIZE)) * pages);
    int low = 0;
    for (int high = pages - 1, stride = 1; low < high; stride *= 2) {
      int pivot = (guess >= low && guess < high) ? guess : (low + high) / 2;
      if (endOf.applyAsInt(pivot) < 0) {
        low = pivot + 1;
        guess = pivot + stride;
      } else {
        high = pivot;
        guess = pivot - stride;
      }
    }
    List<Integer> records = new ArrayList<>();
    for (int page = low; page < pages && (page == low || endOf.applyAsInt(page - 1) == 0); page++) {
      pageAt.apply(page).stream()
          .filter(entry -> BY_HASH.compare(entry, wanted) == 0)
          .forEach(entry -> records.add(entry.record()));
    }
    return records;
  }

  private List<Entry> decode(int page, IntFunction<Optional<byte[]>> source) {
    ByteBuffer in =
        source
            .apply(page)
            .flatMap(bytes -> cipher.decrypt(page, bytes, 0, bytes.length))
            .map(ByteBuffer::wrap)
            .orElseThrow(
                () ->
                    new IntegrityException(
                        "The table's file %s.index is missing or damaged. Restore it from a backup."
                            .formatted(file)));
    List<Entry> entries =
        Stream.generate(() -> new Entry(in.getLong(), in.getInt(), in.getInt()))
            .limit(in.remaining() / ENTRY_BYTES)
            .toList();
    if (entries.size() != Math.min(PAGE_ENTRIES, fileRecords - page * PAGE_ENTRIES)
        || entries.stream()
            .anyMatch(entry -> entry.record() < 0 || entry.record() >= fileRecords)) {
      throw Format.INDEX.damaged();
    }
    return entries;
  }
}
