package io.authcsher.lake.internal.scheme.keys;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.internal.common.codec.Cache;
import io.authcsher.lake.internal.common.signing.Signer;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/** A producer's signing key, and the root keys that the authority keeps for it. */
public final class ProducerKeys {
  private final Supplier<Signer> signer;
  private final Cache<String, List<Generation>> generations;
  private final String name;

  public ProducerKeys(
      Supplier<Signer> signer, Duration maxAge, Supplier<List<Generation>> generations) {
    this.signer = signer;
    this.name = signer.get().name();
    this.generations = new Cache<>(maxAge, own -> generations.get());
  }

  public String name() {
    return name;
  }

  public Signer signer() {
    return signer.get();
  }

  /** Returns the keys that new files are written under. */
  public Generation current() {
    List<Generation> all = generations.get(name);
    return all.get(all.size() - 1);
  }

  public Generation generation(int number) {
    List<Generation> all = generations.get(name, known -> number < known.size());
    if (number >= all.size()) {
      throw unknown(name, number);
    }
    return all.get(number);
  }

  /** Drops the remembered keys, as it must after a rotation. */
  public void forget() {
    generations.clear();
  }

  public static IntegrityException unknown(String producer, int generation) {
    return new IntegrityException(
        "The key authority has no keys of generation %s for producer %s. Restore it from a backup made after their rotation."
            .formatted(generation, quote(producer)));
  }
}
