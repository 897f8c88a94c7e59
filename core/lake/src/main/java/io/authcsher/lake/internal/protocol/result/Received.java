package io.authcsher.lake.internal.protocol.result;

import java.time.Instant;

/** The result that an application finds in the folder of an export. */
public sealed interface Received permits ResultRows, SignedResult {
  Instant made();
}
