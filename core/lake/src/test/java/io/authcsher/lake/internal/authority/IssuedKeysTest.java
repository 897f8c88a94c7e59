package io.authcsher.lake.internal.authority;

import static io.authcsher.lake.TestLake.ints;
import static io.authcsher.lake.TestLake.record;
import static io.authcsher.lake.TestLake.records;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.he.SecretKey;
import io.authcsher.lake.DeniedException;
import io.authcsher.lake.Race;
import io.authcsher.lake.RejectedException;
import io.authcsher.lake.Rule;
import io.authcsher.lake.TestLake;
import io.authcsher.lake.internal.application.Opener;
import io.authcsher.lake.internal.authority.state.Protection;
import io.authcsher.lake.internal.authority.state.State;
import io.authcsher.lake.internal.common.signing.Signer;
import io.authcsher.lake.internal.common.store.Clock;
import io.authcsher.lake.internal.common.store.LocalStore;
import io.authcsher.lake.internal.common.store.Store;
import io.authcsher.lake.internal.consumer.TagTrial;
import io.authcsher.lake.internal.home.Backup;
import io.authcsher.lake.internal.home.Rotation;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.protocol.result.SignedResult;
import io.authcsher.lake.internal.protocol.wire.PassRequest;
import io.authcsher.lake.internal.protocol.wire.Run;
import io.authcsher.lake.internal.protocol.wire.Target;
import io.authcsher.lake.internal.scheme.keys.Passphrase;
import io.authcsher.lake.internal.table.file.DigitId;
import io.authcsher.lake.internal.table.log.Snapshot;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The keys that the key authority makes for ruled tables. */
class IssuedKeysTest {
  TestLake lake;

  @BeforeEach
  void grantAggregates(@TempDir Path folder) {
    lake = new TestLake(folder.resolve("home"));
    lake.append(ints("a"), records(4, i -> record(i)));
    lake.home.producer().grantsOnAllTables().withRule(Rule.aggregates()).allowReading("default");
  }

  @Test
  void racingConsumersGetOneKeyWhoseSecretOnlyTheApplicationHas() {
    assertThat(Set.copyOf(Race.of(4, racer -> issued().id()))).hasSize(1);
    KeyInfo key = issued();
    assertThat(key.issued()).isTrue();
    assertThat(lake.folder.resolve("authority/issued-keys/default").toFile().list()).hasSize(1);
    assertThat(lake.registry().applications().keys("default")).noneMatch(KeyInfo::issued);

    assertThat(trace()).isEqualTo(4L);
    try (SecretKey secret = lake.applicationKeys().secretKey(key.id())) {
      byte[] bytes = secret.toBytes();
      assertThat(TestLake.filesUnder(lake.folder))
          .filteredOn(file -> TestLake.holds(file, bytes))
          .containsExactly(lake.folder.resolve("applications/default/" + key.id() + ".secret"));
    }
    assertThatThrownBy(() -> lake.registry().authority().issuedSecret(key.id()))
        .isInstanceOf(DeniedException.class);
  }

  @Test
  void aReplicaThatLosesTheRaceKeepsNothingOfItsKey() throws IOException {
    KeyInfo winner = issued();
    // The record that lists the winner's key appears only once the loser writes its pieces.
    Path listing = lake.folder.resolve("authority/applications/default/00000000000000000001");
    Path hidden = Files.move(listing, lake.folder.resolve("hidden"));
    Store state = new LocalStore(lake.folder.resolve("authority"));
    Store overtaken =
        (Store)
            Proxy.newProxyInstance(
                Store.class.getClassLoader(),
                new Class<?>[] {Store.class},
                (proxy, method, arguments) -> {
                  if (method.getName().equals("createFresh") && Files.exists(hidden)) {
                    Files.move(hidden, listing);
                  }
                  return method.invoke(state, arguments);
                });
    Authority replica =
        new State(overtaken, new Protection.None(), Clock.SYSTEM)
            .as(new Caller(Role.CONSUMER, "default"));
    KeyInfo key =
        new Registry(replica, Duration.ZERO, null, Clock.SYSTEM)
            .applications()
            .issue("default", 14);

    assertThat(key.id()).isEqualTo(winner.id());
    assertThat(state.walk("issued-keys")).allMatch(item -> item.name().contains(key.id() + "/"));
  }

  @Test
  void theKeeperServesARuledTableUnderNoKeyOfTheApplicationsMaking() throws IOException {
    assertThatThrownBy(() -> lake.wiring.localKeeper().pass(request(lake.keyInfo())))
        .isInstanceOf(DeniedException.class)
        .hasMessageContainingAll("'default'", "key that the key authority made");
    try (InputStream pass = lake.wiring.localKeeper().pass(request(issued()))) {
      assertThat(pass.readAllBytes()).isNotEmpty();
    }
  }

  @Test
  void anApplicationCanNeitherForgeNorChangeAnIssuedKey() throws IOException {
    Authority application = lake.wiring.registry(Role.APPLICATION).authority();
    KeyInfo own = lake.keyInfo();
    byte[] ownPiece = application.keyPiece("default", own.id(), KeyPart.PUBLIC, 0);
    UUID id = UUID.randomUUID();
    application.addKeyPiece(id, KeyPart.PUBLIC, 0, ownPiece);
    assertThatThrownBy(() -> application.addKey(like(own, id, own.id())))
        .isInstanceOf(DeniedException.class);

    KeyInfo key = issued();
    assertThatThrownBy(() -> application.addKey(like(own, key.id(), null)))
        .isInstanceOf(DeniedException.class);
    for (KeyPart part : KeyPart.values()) {
      assertThatThrownBy(() -> application.addKeyPiece(key.id(), part, 1, ownPiece))
          .hasMessageContaining("cannot be changed");
    }
    // This is what an application would have uploaded had it foreseen the key's id.
    Path early =
        Files.createDirectory(lake.folder.resolve("authority/public-keys/default/" + key.id()));
    Files.write(early.resolve("public-0"), ownPiece);
    assertThat(lake.registry().applications().publicKey("default", key.id()).keyId())
        .isEqualTo(key.id());
  }

  @Test
  void aKeyIsMadeOnlyUnderARuledGrantAndForTheApplicationsOwnConsumer() {
    Caller stranger = new Caller(Role.CONSUMER, "stranger");
    lake.wiring
        .config()
        .state()
        .enrol(stranger, Signer.generate("stranger").verifyingKey(), List.of("other"), null);
    assertThatThrownBy(() -> lake.wiring.config().state().as(stranger).issueKey("default", 14))
        .hasMessageContaining("not enrolled to work for");
    assertThatThrownBy(() -> lake.registry().authority().issueKey("default", 16))
        .hasMessageContaining("depth of at most 12");
    lake.home.producer().grantsOnAllTables().withRule(Rule.RECORDS).allowReading("default");
    assertThatThrownBy(this::issued).hasMessageContaining("no current grant with a rule");
  }

  @Test
  void afterARejectionOnlyARotationAllowsANewKey() {
    KeyInfo first = issued();
    lake.wiring.registry(Role.APPLICATION).authority().retire(first.id(), Set.of(), List.of());
    assertThatThrownBy(this::issued).isInstanceOf(RejectedException.class);
    assertThatThrownBy(() -> lake.registry().applications().issue("default", 14))
        .hasMessageContaining("keys rotate application");

    rotate();
    assertThat(issued().id()).isNotEqualTo(first.id());
    assertThat(issued().wrappedTo()).isEqualTo(lake.keyInfo().id()).isNotEqualTo(first.wrappedTo());
    assertThat(lake.registry().applications().keys("default")).hasSize(1);
  }

  @Test
  void aResultOutlivesARotationAndABackupThatWereMadeBeforeItWasOpened() throws IOException {
    KeyInfo key = issued();
    try (SignedResult pieces = served()) {
      lake.wiring.registry(Role.APPLICATION).authority().supersede(key.wrappedTo());
      assertThat(lake.registry().applications().issuedKeys("default")).isEmpty();
      rotate();
      Passphrase passphrase =
          Passphrase.read(
              Files.writeString(lake.folder.resolveSibling("phrase"), "correct horse battery"));
      Path backup = lake.folder.resolveSibling("backup");
      Settings restored = Settings.of(lake.folder.resolveSibling("restored"));
      Backup.write(lake.wiring.config(), backup, passphrase);
      Backup.restore(restored, backup, passphrase);

      assertThat(open(new Wiring(restored), pieces)).isEqualTo(4L);
    }
  }

  private KeyInfo issued() {
    return new Wiring(Settings.of(lake.folder))
        .tableReader()
        .keyChooser()
        .issuedKeyFor("default", 1, 14);
  }

  private void rotate() {
    Rotation.rotate(lake.wiring.config(), new Caller(Role.APPLICATION, "default"));
  }

  private SignedResult served() {
    Snapshot table = lake.snapshot();
    return new TagTrial(lake.wiring.tableReader(), "default").run(table, table.files(), List.of(0));
  }

  private Number trace() {
    try (SignedResult pieces = served()) {
      return open(lake.wiring, pieces);
    }
  }

  private static Number open(Wiring home, SignedResult pieces) {
    Opener opener = home.opener("default");
    return opener.open(opener.rowsOf(opener.verify(pieces)).values()).get(0).value();
  }

  private static KeyInfo like(KeyInfo own, UUID id, UUID wrappedTo) {
    return new KeyInfo(
        "default",
        id,
        own.ringBits(),
        own.limbs(),
        false,
        own.wrappingKey(),
        own.status(),
        wrappedTo);
  }

  private PassRequest request(KeyInfo key) {
    Snapshot table = lake.snapshot();
    return new PassRequest(
        table.location(),
        new Target("default", key.id(), 4, 0),
        List.of(table.files().get(0).layout(table.tableId(), table.schema())),
        List.of(new Run(0, 0, 0, 1)),
        List.of(new DigitId(0, 0)),
        0,
        UUID.randomUUID());
  }
}
