package io.authcsher.lake.internal.protocol.value;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.InvalidInputException;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Names the key that a value is under, and the seals that must be accepted before it is decrypted.
 */
public record Lineage(String application, UUID key, boolean exact, Set<UUID> seals) {
  public Lineage {
    requireNonNull(application);
    requireNonNull(key);
    seals = Set.copyOf(seals);
  }

  public Lineage and(Lineage other) {
    if (!key.equals(other.key) || exact != other.exact) {
      throw new InvalidInputException(
          "The values are encrypted under different keys or schemes. Read both with the same"
              + " options 'application', 'depth' and 'precision'.");
    }
    return seals.containsAll(other.seals)
        ? this
        : new Lineage(
            application,
            key,
            exact,
            Stream.concat(seals.stream(), other.seals.stream()).collect(Collectors.toSet()));
  }
}
