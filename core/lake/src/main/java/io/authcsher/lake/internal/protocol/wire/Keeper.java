package io.authcsher.lake.internal.protocol.wire;

import io.authcsher.lake.internal.common.store.Location;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;

/** What a consumer asks of a keeper. Nothing that comes back is trusted. */
public interface Keeper {
  /**
   * A range of a table's log, or of a file's clear columns or index. Empty if the object is absent.
   */
  Optional<byte[]> read(Location table, String name, long offset, int length);

  /** The request's stream header, and then its pairs of ciphertexts. */
  InputStream pass(PassRequest request) throws IOException;

  /** The same, for shares in the slots that the consumer chose. */
  InputStream arrangedPass(ArrangedRequest request) throws IOException;
}
