package io.authcsher.lake.internal.common.crypto;

import java.security.SecureRandom;
import java.util.UUID;

public final class RandomIds {
  private static final SecureRandom RANDOM = new SecureRandom();

  private RandomIds() {}

  /** Returns an id with 128 random bits, whereas {@link UUID#randomUUID} has 122. */
  public static UUID next() {
    return new UUID(RANDOM.nextLong(), RANDOM.nextLong());
  }
}
