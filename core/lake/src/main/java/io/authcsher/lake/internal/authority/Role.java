package io.authcsher.lake.internal.authority;

import static io.authcsher.lake.internal.common.codec.Codecs.spelled;

import io.authcsher.lake.internal.common.codec.Codec;

public enum Role {
  PRODUCER,
  KEEPER,
  CONSUMER,
  APPLICATION;

  public static final Codec<Role> CODEC =
      spelled(
          Role.class,
          role ->
              switch (role) {
                case PRODUCER -> "PRODUCER";
                case KEEPER -> "KEEPER";
                case CONSUMER -> "CONSUMER";
                case APPLICATION -> "APPLICATION";
              });

  /** Returns the name that its folders have, in a home and in the key authority's state. */
  @Override
  public String toString() {
    return switch (this) {
      case PRODUCER -> "producer";
      case KEEPER -> "keeper";
      case CONSUMER -> "consumer";
      case APPLICATION -> "application";
    };
  }
}
