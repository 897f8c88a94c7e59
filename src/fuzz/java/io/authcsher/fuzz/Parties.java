package io.authcsher.fuzz;

import io.authcsher.lake.internal.authority.Authority;
import io.authcsher.lake.internal.authority.Caller;
import io.authcsher.lake.internal.authority.Grant;
import io.authcsher.lake.internal.authority.KeyInfo;
import io.authcsher.lake.internal.authority.KeyPart;
import io.authcsher.lake.internal.authority.Registry;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.authority.state.Protection;
import io.authcsher.lake.internal.authority.state.State;
import io.authcsher.lake.internal.common.crypto.Secret;
import io.authcsher.lake.internal.common.signing.Signer;
import io.authcsher.lake.internal.common.signing.Wrapping;
import io.authcsher.lake.internal.common.store.Clock;
import java.time.Duration;
import java.util.List;
import java.util.UUID;

/** A real key authority in memory, with one party of each role. Each instance starts afresh. */
final class Parties {
  static final String NAME = "party";
  static final UUID KEY = new UUID(0, 1);
  static final Secret WRAPPING = secret("wrapping");
  static final Grant GRANT =
      new Grant(
          NAME,
          new Caller(Role.APPLICATION, NAME),
          Samples.TABLE.text(),
          List.of("amount"),
          Long.MAX_VALUE);
  static final KeyInfo KEY_INFO =
      new KeyInfo(NAME, KEY, 14, 5, false, Wrapping.publicKeyOf(WRAPPING), KeyInfo.Status.IN_USE);
  private static final MemoryStore ENROLLED = enrolled();

  final MemoryStore store = new MemoryStore(ENROLLED.objects());
  private final State state = new State(store, new Protection.None(), Clock.SYSTEM);

  static Signer signer(Role role) {
    return new Signer(NAME, secret(role.name()));
  }

  static Secret secret(String label) {
    return new Secret(new byte[Secret.BYTES]).derive(label);
  }

  Authority as(Role role) {
    return state.as(new Caller(role, NAME));
  }

  Registry registry(Role role) {
    return new Registry(as(role), Duration.ofMinutes(1), null, Clock.SYSTEM);
  }

  private static MemoryStore enrolled() {
    MemoryStore store = new MemoryStore();
    State.create(store, new Protection.None(), List.of(secret("master")), () -> {});
    State state = new State(store, new Protection.None(), Clock.SYSTEM);
    for (Role role : Role.values()) {
      state.enrol(new Caller(role, NAME), signer(role).verifyingKey(), List.of(), null);
    }
    state.as(new Caller(Role.PRODUCER, NAME)).grant(GRANT);
    Authority application = state.as(new Caller(Role.APPLICATION, NAME));
    application.addKeyPiece(KEY, KeyPart.PUBLIC, 0, new byte[1]);
    application.addKey(KEY_INFO);
    return store;
  }
}
