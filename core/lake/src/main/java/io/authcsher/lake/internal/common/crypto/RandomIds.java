package io.authcsher.lake.internal.common.crypto;

import java.security.SecureRandom;
import java.util.UUID;

public final class RandomIds {
  private static final SecureRandom RANDOM = new SecureRandom();

  private RandomIds() {}

  /** All 128 bits are random, where {@link UUID#randomUUID} has 122. */
  public static UUID next() {
    return new UUID(RANDOM.nextLong(), RANDOM.nextLong());
  }
}
