package io.authcsher.lake.internal.protocol.wire;

import io.authcsher.lake.internal.common.store.Location;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;

/** The requests that a consumer makes of a keeper. Nothing that comes back is trusted. */
public interface Keeper {
  /**
   * Returns a range of a table's log, or of a file's clear columns or index. Returns nothing if the
   * object is absent.
   */
  Optional<byte[]> read(Location table, String name, long offset, int length);

  /** Returns the request's stream header, and then its pairs of ciphertexts. */
  InputStream pass(PassRequest request) throws IOException;

  /** Returns the same kind of stream, for shares in the slots that the consumer chose. */
  InputStream arrangedPass(ArrangedRequest request) throws IOException;
}
