package io.authcsher.lake.internal.scheme.keys;

import io.authcsher.lake.internal.common.codec.Cache;
import io.authcsher.lake.internal.common.crypto.Secret;
import java.time.Duration;
import java.util.function.BiFunction;

/** Producers' storage keys, from the authority. */
public final class KeeperKeys {
  private record Name(String producer, int generation) {}

  private final Cache<Name, Secret> keys;

  public KeeperKeys(Duration maxAge, BiFunction<String, Integer, Secret> source) {
    this.keys = new Cache<>(maxAge, name -> source.apply(name.producer(), name.generation()));
  }

  public Secret storageKeyOf(String producer, int generation) {
    return keys.get(new Name(producer, generation));
  }
}
