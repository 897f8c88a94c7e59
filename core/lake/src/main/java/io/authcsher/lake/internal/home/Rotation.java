package io.authcsher.lake.internal.home;

import io.authcsher.lake.DeniedException;
import io.authcsher.lake.internal.authority.Authority;
import io.authcsher.lake.internal.authority.Caller;
import io.authcsher.lake.internal.authority.KeyInfo;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.common.signing.Signer;
import io.authcsher.lake.internal.scheme.keys.Identity;
import java.util.List;
import java.util.stream.Collectors;

/** Gives a party new keys of every kind that it has. If it is interrupted, it can be run again. */
public final class Rotation {
  private Rotation() {}

  public static void rotate(Config config, Caller party) {
    replaceSigningKey(config, party);
    Connection connection = Connection.of(config, party);
    Authority authority = connection.registry.authority();
    if (party.role() == Role.PRODUCER) {
      authority.addGeneration(authority.rootKeys().size());
      connection.producerKeys().forget();
    } else if (party.role() == Role.APPLICATION) {
      List<KeyInfo> current =
          authority.applicationKeys(party.name()).stream()
              .filter(key -> key.status() != KeyInfo.Status.SUPERSEDED)
              .toList();
      current.stream()
          .filter(key -> !key.issued())
          .collect(
              Collectors.groupingBy(key -> List.of(key.ringBits(), key.limbs(), key.bootstraps())))
          .values()
          .forEach(
              alike -> {
                Setup.addKey(
                    config, party.name(), alike.get(0).context(), alike.get(0).bootstraps());
                alike.forEach(old -> authority.supersede(old.id()));
              });
      // The authority replaces the keys that it made, when a query next needs one.
      current.stream().filter(KeyInfo::issued).forEach(old -> authority.supersede(old.id()));
    }
  }

  private static void replaceSigningKey(Config config, Caller party) {
    Identity identity = config.home().identity(party);
    Signer next = identity.next();
    try {
      Connection.authority(config, party, identity::signer).replaceSigningKey(next.verifyingKey());
    } catch (DeniedException oldKeyRefused) {
      // The authority took the new key in an attempt whose reply was lost, or else refuses this
      // too.
      Connection.authority(config, party, () -> next).replaceSigningKey(next.verifyingKey());
    }
    identity.adoptNext();
  }
}
