package io.authcsher.lake.internal.seal;

import java.time.Instant;

/** What an application finds in the folder of an export. */
public sealed interface Received permits SealedResult, SealedQuery {
  Instant made();
}
