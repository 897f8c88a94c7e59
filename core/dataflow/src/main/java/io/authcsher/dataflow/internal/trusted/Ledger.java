package io.authcsher.dataflow.internal.trusted;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.authcsher.lake.internal.common.crypto.RandomIds;
import io.authcsher.lake.internal.common.store.Store;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Remembers the nonces that were used and the tickets that were abused. A module must never forget
 * one.
 */
public interface Ledger {
  /** Adds an entry, and returns false if it was there already. */
  boolean add(String entry);

  boolean contains(String entry);

  static Ledger in(Store store) {
    return new Ledger() {
      @Override
      public boolean add(String entry) {
        // A store may count a write as its own if it finds the same bytes, so these differ.
        return store.create(entry, RandomIds.next().toString().getBytes(UTF_8));
      }

      @Override
      public boolean contains(String entry) {
        return store.exists(entry);
      }
    };
  }

  /**
   * Returns a ledger that is lost when the process ends. That is safe only if the key is lost with
   * it.
   */
  static Ledger inMemory() {
    Set<String> entries = ConcurrentHashMap.newKeySet();
    return new Ledger() {
      @Override
      public boolean add(String entry) {
        return entries.add(entry);
      }

      @Override
      public boolean contains(String entry) {
        return entries.contains(entry);
      }
    };
  }
}
