package io.authcsher.lake.internal.authority.state;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.store.Store;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;

/**
 * Numbered records without gaps. Only one writer can create each, which makes it a
 * compare-and-swap.
 */
record Ledger<T>(Store store, String folder, Codec<T> codec) {
  static final int MAX_RECORD_BYTES = 64 << 20;

  static String nameOf(String folder, long number) {
    return String.format(Locale.ROOT, "%s/%020d", folder, number);
  }

  /** Searches by doubling and then halving, from a size that it is known to have reached. */
  long size(long atLeast) {
    long present = atLeast - 1;
    long absent = atLeast;
    for (long stride = 1; store.exists(nameOf(folder, absent)); stride *= 2) {
      present = absent;
      absent += stride;
    }
    while (absent - present > 1) {
      long middle = (present + absent) / 2;
      if (store.exists(nameOf(folder, middle))) {
        present = middle;
      } else {
        absent = middle;
      }
    }
    return absent;
  }

  Optional<T> at(long number) {
    return number < 0
        ? Optional.empty()
        : store
            .read(nameOf(folder, number), 0, MAX_RECORD_BYTES)
            .map(bytes -> Format.RECORD.decodeWithChecksum(bytes, codec).header());
  }

  Optional<T> latest() {
    return at(size(0) - 1);
  }

  /** Returns false if another record has that number. */
  boolean create(long number, T value) {
    byte[] bytes = Format.RECORD.encodeWithChecksum(codec, value, List.of());
    if (bytes.length > MAX_RECORD_BYTES) {
      throw new InvalidInputException(
          "A record of the key authority has at most 64 MB. Ask for less.");
    }
    return store.create(nameOf(folder, number), bytes);
  }

  /**
   * Adds what the change makes of the latest record, and tries again if another writer came first.
   */
  void update(Function<Optional<T>, T> change) {
    long size = size(0);
    while (!create(size, change.apply(at(size - 1)))) {
      size = size(size + 1);
    }
  }

  /** Returns the folders of all ledgers under a folder. */
  static List<String> under(Store store, String parent) {
    return store.walk(parent).stream()
        .map(item -> item.name().substring(0, item.name().lastIndexOf('/')))
        .distinct()
        .toList();
  }
}
