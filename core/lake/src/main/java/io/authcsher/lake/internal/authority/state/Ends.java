package io.authcsher.lake.internal.authority.state;

import io.authcsher.lake.internal.common.codec.Cache;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** Finds where long ledgers end. Sizes only grow, so a remembered one saves most of the search. */
final class Ends {
  private final Cache<String, AtomicLong> sizes =
      new Cache<>(Duration.ofDays(1), folder -> new AtomicLong());

  long sizeOf(Ledger<?> ledger) {
    AtomicLong known = sizes.get(ledger.folder());
    return known.accumulateAndGet(ledger.size(known.get()), Math::max);
  }

  <T> void append(Ledger<T> ledger, T value) {
    long size = sizeOf(ledger);
    while (!ledger.create(size, value)) {
      size = ledger.size(size + 1);
    }
  }
}
