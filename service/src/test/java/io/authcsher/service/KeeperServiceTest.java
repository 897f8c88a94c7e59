package io.authcsher.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.Consumer;
import io.authcsher.lake.DeniedException;
import io.authcsher.lake.Field;
import io.authcsher.lake.Home;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.WriteMode;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.common.signing.Signer;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.common.store.Trust;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.protocol.wire.CallerToken;
import io.authcsher.lake.internal.protocol.wire.HttpKeeper;
import io.authcsher.lake.internal.protocol.wire.Keeper;
import io.authcsher.lake.internal.protocol.wire.PassRequest;
import io.authcsher.lake.internal.protocol.wire.Replicas;
import io.authcsher.lake.internal.protocol.wire.Run;
import io.authcsher.lake.internal.protocol.wire.Service;
import io.authcsher.lake.internal.protocol.wire.Target;
import io.authcsher.lake.internal.scheme.keys.Identity;
import io.authcsher.lake.internal.table.file.DigitId;
import io.authcsher.lake.internal.table.file.ShareLayout;
import io.authcsher.lake.internal.table.log.Commit;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.service.common.Serving;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;

class KeeperServiceTest {
  @TempDir static Path folder;
  static ConfigurableApplicationContext service;
  static String url;
  static Home home;
  static Signer consumer;

  @BeforeAll
  static void start() {
    Home.init(folder.resolve("home"));
    service =
        Main.start(Service.KEEPER, "--server.port=0", "--authcsher.home=" + folder.resolve("home"));
    url = Serving.urlOf(service.getEnvironment());
    home = Home.open(folder.resolve("home")).with("keeper", url);
    consumer = new Identity(folder.resolve("home/consumers/default")).signer();
  }

  @AfterAll
  static void stop() {
    service.close();
  }

  static Keeper keeperFor(Signer caller) {
    return new HttpKeeper(
        new Replicas(
            Service.KEEPER,
            url,
            new Trust(null),
            () -> CallerToken.issue(Role.CONSUMER, caller, Service.KEEPER, Instant.now())));
  }

  static void write(String table) {
    List<Object[]> records = IntStream.range(0, 100).mapToObj(i -> new Object[] {i}).toList();
    home.producer()
        .write(table, List.of(new Field("a", ValueType.INT)), WriteMode.APPEND, Map.of(), records);
  }

  static Number sum(Home from, String table) {
    Consumer reader = from.consumer();
    return from.application("default")
        .open(
            reader.sum(
                reader.read(table, List.of("a"), Map.of()).map(block -> block.encrypted("a"))))
        .value();
  }

  @Test
  void servesATableWhoseNameNeedsEscaping() {
    write("a b&version=1+é%20");
    assertThat(sum(home, "a b&version=1+é%20")).isEqualTo(4950.0);
  }

  @Test
  void aStrangerIsToldWhy() {
    Keeper keeper = keeperFor(Signer.generate("default"));
    assertThatThrownBy(() -> keeper.pass(request("stranger", 0, 1)))
        .isInstanceOf(DeniedException.class)
        .hasMessageContaining("enrolled party");
  }

  @Test
  void nothingOutsideTheRootsIsServed() throws IOException {
    Path outside = folder.resolve("home/lake-outside");
    write(outside.toString());
    Files.createSymbolicLink(folder.resolve("home/lake/link"), outside);
    Keeper keeper = keeperFor(consumer);
    PassRequest inside = request("inside", 0, 1);
    for (Path table : List.of(outside, folder.resolve("home/lake/link"))) {
      Location location = Location.of(table);
      assertThatThrownBy(() -> keeper.read(location, Commit.name(0, "0".repeat(64)), 0, 1))
          .isInstanceOf(DeniedException.class)
          .hasMessageContaining("'roots'");

      assertThatThrownBy(
              () ->
                  keeper.pass(
                      new PassRequest(
                          location,
                          inside.target(),
                          inside.files(),
                          inside.runs(),
                          inside.digits(),
                          0,
                          inside.nonce())))
          .isInstanceOf(DeniedException.class);
    }
    assertThatThrownBy(
            () -> keeper.read(inside.table(), "_log/../../../keepers/default/identity", 0, 1))
        .isInstanceOf(InvalidInputException.class);
  }

  @Test
  void aBadRequestOrAnUnknownKeyIsRefused() {
    Keeper keeper = keeperFor(consumer);
    assertThatThrownBy(() -> keeper.pass(request("lanes", 1, Integer.MAX_VALUE)))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("outside its file");
    PassRequest good = request("key", 0, 1);
    List<ShareLayout> twice = List.of(good.files().get(0), good.files().get(0));
    assertThatThrownBy(
            () ->
                keeper.pass(
                    new PassRequest(
                        good.table(),
                        good.target(),
                        twice,
                        good.runs(),
                        good.digits(),
                        0,
                        good.nonce())))
        .hasMessageContaining("a file twice");
    Target unknown = new Target("default", UUID.randomUUID(), 4, 0);
    assertThatThrownBy(
            () ->
                keeper.pass(
                    new PassRequest(
                        good.table(),
                        unknown,
                        good.files(),
                        good.runs(),
                        good.digits(),
                        0,
                        good.nonce())))
        .hasMessageContaining("no public key");
  }

  @Test
  void damageAtTheEndOfAStreamIsNamed() throws IOException {
    PassRequest request = request("damaged", 0, 1);
    Path file = request.table().path().resolve(request.files().get(0).name());
    byte[] bytes = Files.readAllBytes(file);
    bytes[bytes.length - 1] ^= 1;
    Files.write(file, bytes);
    assertThatThrownBy(() -> sum(home, "damaged"))
        .isExactlyInstanceOf(IntegrityException.class)
        .hasMessageContainingAll("is damaged", "Restore");
  }

  @Test
  void aStoreThatCannotBeReadIsReportedWithoutAWait() throws IOException {
    write("unreadable");
    try (Stream<Path> files = Files.walk(folder.resolve("home/lake/unreadable/_log"))) {
      for (Path commit : files.filter(Files::isRegularFile).toList()) {
        Files.delete(commit);
        Files.createSymbolicLink(commit, commit.getFileName());
      }
    }
    assertThatThrownBy(() -> sum(home, "unreadable"))
        .hasMessageStartingWith("The keeper says: Could not read");
  }

  @Test
  void aKeeperThatHasStoppedIsNamed() {
    write("down");
    String stopped;
    try (ConfigurableApplicationContext other =
        Main.start(
            Service.KEEPER, "--server.port=0", "--authcsher.home=" + folder.resolve("home"))) {
      stopped = Serving.urlOf(other.getEnvironment());
    }
    assertThatThrownBy(() -> sum(home.with("keeper", stopped), "down"))
        .hasMessageContainingAll(stopped, "authcsher serve keeper");
  }

  @Test
  void plainHttpIsRefusedBeyondLoopback() {
    StandardEnvironment environment = new StandardEnvironment();
    environment
        .getPropertySources()
        .addFirst(new MapPropertySource("test", Map.of("server.address", "0.0.0.0")));
    assertThatThrownBy(() -> new Serving().wiring(environment))
        .hasMessageContaining("only on loopback");
  }

  private static PassRequest request(String name, int firstLane, int lanes) {
    write(name);
    Wiring wiring = new Wiring(Settings.of(folder.resolve("home")));
    Snapshot table = wiring.producerLog().read(wiring.locate(name));
    Target target =
        new Target(
            "default",
            wiring.registry(Role.CONSUMER).applications().keys("default").get(0).id(),
            4,
            0);
    List<ShareLayout> files = List.of(table.files().get(0).layout(table.tableId(), table.schema()));
    return new PassRequest(
        table.location(),
        target,
        files,
        List.of(new Run(0, 0, firstLane, lanes)),
        List.of(new DigitId(0, 0)),
        0,
        UUID.randomUUID());
  }
}
