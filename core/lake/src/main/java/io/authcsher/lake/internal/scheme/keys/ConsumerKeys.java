package io.authcsher.lake.internal.scheme.keys;

import io.authcsher.lake.internal.common.codec.Cache;
import io.authcsher.lake.internal.common.signing.Signer;
import java.time.Duration;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;

/** A consumer's signing key, and tables' keys from the authority, which never reach a disk. */
public final class ConsumerKeys {
  /** Names one generation of a producer's keys for a table. */
  public record Name(String producer, UUID table, int generation) {}

  private final Supplier<Signer> signer;
  private final Cache<Name, TableKeys> keys;

  public ConsumerKeys(Supplier<Signer> signer, Duration maxAge, Function<Name, TableKeys> source) {
    this.signer = signer;
    this.keys = new Cache<>(maxAge, source);
  }

  public Signer signer() {
    return signer.get();
  }

  public TableKeys tableKeys(String producer, UUID table, int generation) {
    return keys.get(new Name(producer, table, generation));
  }
}
