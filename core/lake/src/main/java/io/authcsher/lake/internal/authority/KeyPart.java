package io.authcsher.lake.internal.authority;

import static io.authcsher.lake.internal.common.codec.Codecs.spelled;

import io.authcsher.lake.internal.common.codec.Codec;

/** The parts of an HE key that an application publishes. */
public enum KeyPart {
  PUBLIC,
  RELINEARIZATION,
  BOOTSTRAPPING;

  static final Codec<KeyPart> CODEC =
      spelled(
          KeyPart.class,
          part ->
              switch (part) {
                case PUBLIC -> "PUBLIC";
                case RELINEARIZATION -> "RELINEARIZATION";
                case BOOTSTRAPPING -> "BOOTSTRAPPING";
              });

  /** Returns the name that its pieces are stored under. */
  public String storedName() {
    return switch (this) {
      case PUBLIC -> "public";
      case RELINEARIZATION -> "relinearization";
      case BOOTSTRAPPING -> "bootstrapping";
    };
  }
}
