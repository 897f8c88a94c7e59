package io.authcsher.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.Upkeep;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.common.store.Store;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.producer.upkeep.Vacuum;
import io.authcsher.lake.internal.protocol.wire.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Writers are processes, and so are the store and the authority. */
@Tag("heavy")
class WriterFaultsTest {
  static Deployment lake;
  static FaultProxy s3;
  static FaultProxy authority;

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    lake = new Deployment(folder);
    s3 = lake.own(new FaultProxy(lake.s3.url()));
    authority = lake.own(new FaultProxy(lake.authority.url()));
  }

  @AfterAll
  static void stop() throws Exception {
    lake.close();
  }

  static void setGate(FaultProxy.Gate gate) {
    s3.gate = gate;
    authority.gate = gate;
  }

  static boolean changesSomething(String request) {
    return request.startsWith("PUT ") || request.endsWith("/advance");
  }

  /** Appends that many records, which all have the id. */
  static ProcessBuilder append(String home, String table, int id, int records) throws IOException {
    Path csv =
        Files.writeString(
            Files.createTempFile(lake.folder, "records", ".csv"),
            "a,id\n" + ("1," + id + "\n").repeat(records));
    return lake.command(
        home,
        "put",
        csv,
        table,
        "--append",
        "--clear",
        "id",
        "--set",
        "s3.endpoint=" + s3.url(),
        "--set",
        "authority=" + authority.url());
  }

  static List<Object> ids(String table) {
    return lake.home("producer").producer().read(table).map(record -> record[1]).toList();
  }

  @BeforeEach
  void openTheGates() {
    setGate((request, replied) -> true);
  }

  // A write puts its Parquet, its shares and its commit, and then has the head advanced.
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
  void aWriterKilledBeforeOrAfterAnyStepLeavesAllOfItsRecordsOrNone(int moment) throws Exception {
    String table = "killed-" + moment;
    lake.write(table, 1);
    AtomicInteger moments = new AtomicInteger();
    CompletableFuture<Process> writer = new CompletableFuture<>();
    setGate(
        (request, replied) -> {
          if (changesSomething(request) && replied <= 0 && moments.incrementAndGet() == moment) {
            writer.join().destroyForcibly().waitFor();
            return false;
          }
          return true;
        });
    writer.complete(append("producer", table, 7, 2).start());
    assertThat(writer.join().waitFor()).isEqualTo(128 + 9);

    lake.write(table, 1);
    Upkeep upkeep = lake.home("producer").producer().upkeep(table);
    // S3 gives times in whole seconds, and may round up, so this vacuum's clock is ahead.
    Wiring ahead =
        new Wiring(
            Settings.of(lake.folder.resolve("producer")), () -> Instant.now().plusSeconds(2));
    assertThat(Vacuum.keeping(ahead.tableWriter(), ahead.locate(table), Duration.ZERO, true).run())
        .hasSize(moment == 8 ? 0 : moment == 7 ? 3 : moment / 2);
    assertThat(ids(table)).isEqualTo(moment == 8 ? List.of(0, 7, 7, 0) : List.of(0, 0));
    assertThat(upkeep.scrub()).isEqualTo(moment == 8 ? 3 : 2);
  }

  @Test
  @Tag("slow")
  void sixteenRacingWritersOfTwoProducersAllLandOnce() throws Exception {
    lake.write("raced", 1);
    lake.enrol(Role.PRODUCER, "second", Map.of());
    lake.succeed("producer", "grant", "--writer", "second", "raced");
    lake.succeed("second", "grant", "application", "raced", "--rule", "records");
    CountDownLatch ready = new CountDownLatch(16);
    AtomicInteger attempts = new AtomicInteger();
    authority.gate =
        (request, replied) -> {
          if (request.endsWith("/advance") && replied < 0) {
            attempts.incrementAndGet();
            ready.countDown();
            // All writers then have the same parent.
            ready.await();
          }
          return true;
        };
    List<Process> writers = new ArrayList<>();
    for (int id = 1; id <= 16; id++) {
      writers.add(
          append(id % 2 == 0 ? "producer" : "second", "raced", id, 1)
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start());
    }
    assertThat(writers).allSatisfy(writer -> assertThat(writer.waitFor()).isZero());
    assertThat(attempts).hasValueGreaterThanOrEqualTo(31);
    assertThat(ids("raced")).containsExactlyInAnyOrder(0, 2, 4, 6, 8, 10, 12, 14, 16);
    assertThat(lake.sum("raced")).isEqualTo(16);
  }

  @Test
  void aWriteWhoseEveryReplyIsLostOnceLandsOnce() throws Exception {
    lake.write("lost", 1);
    Set<String> lost = ConcurrentHashMap.newKeySet();
    setGate((request, replied) -> replied != 0 || !lost.add(request));
    assertThat(lake.run(append("producer", "lost", 7, 2)).status()).isZero();
    assertThat(lost).filteredOn(WriterFaultsTest::changesSomething).hasSize(4);
    assertThat(ids("lost")).containsExactly(0, 7, 7);
  }

  @Test
  void aWriterThatCannotLearnTheOutcomeSaysSoAndDeletesNothing() throws Exception {
    lake.write("unknown", 1);
    AtomicBoolean down = new AtomicBoolean();
    authority.gate =
        (request, replied) ->
            !down.get()
                && !(request.endsWith("/advance")
                    && replied == 0
                    && down.compareAndSet(false, true));
    Deployment.Result result = lake.run(append("producer", "unknown", 7, 2));
    assertThat(result.status()).isEqualTo(1);
    assertThat(result.err()).contains("not known whether");
    assertThat(ids("unknown")).containsExactly(0, 7, 7);
  }

  @Test
  void anAuthorityWhoseOwnRepliesFromS3AreLostAcknowledgesOnce() throws Exception {
    lake.write("state", 1);
    Server replica =
        lake.serve(
            Service.AUTHORITY,
            "authority",
            Checkout.SHORT_LIVED,
            "-Dauthcsher.s3.endpoint=" + s3.url());
    Set<String> lost = ConcurrentHashMap.newKeySet();
    s3.gate =
        (request, replied) -> replied != 0 || !request.startsWith("PUT ") || !lost.add(request);
    lake.home("producer")
        .with("authority", replica.url())
        .producer()
        .appender("state")
        .append(1, 7);
    assertThat(lost).singleElement().asString().contains("/state/heads/");
    assertThat(ids("state")).containsExactly(0, 7);
  }

  @Test
  @Tag("slow")
  void aFullDiskFailsTheWriteAndLosesNothing() throws Exception {
    Path disk = Files.createDirectory(lake.folder.resolve("disk"));
    List<String> mount =
        List.of(
            "unshare",
            "--map-root-user",
            "--mount",
            "sh",
            "-c",
            "mount -t tmpfs -o size=64k disk \"$0\" && echo mounted && read done",
            disk.toString());
    Process namespace = new ProcessBuilder(mount).start();
    try {
      assertThat(namespace.inputReader(UTF_8).readLine())
          .as("This test needs a user who may run 'unshare --map-root-user --mount'.")
          .isEqualTo("mounted");
      // That process's view of the disk, which needs no rights of its own.
      String table = "/proc/" + namespace.pid() + "/root" + disk + "/t";
      lake.write(table, 1);
      Deployment.Result result = lake.run(append("producer", table, 7, 50_000));
      assertThat(result.status()).isEqualTo(1);
      assertThat(result.err()).contains("No space left", "free space");
      assertThat(ids(table)).containsExactly(0);
      assertThat(lake.run(append("producer", table, 8, 1)).status()).isZero();
      assertThat(ids(table)).containsExactly(0, 8);
    } finally {
      namespace.destroy();
    }
  }

  @Test
  @Tag("slow")
  void aFlippedByteOrAMissingFileGivesExitCode3AndNoRows() throws Exception {
    lake.write("damaged", 300);
    lake.home("producer").producer().upkeep("damaged").checkpoint();
    lake.write("damaged", 1);
    Store store = lake.s3.store("lake/damaged");
    // The checkpoint stands in for the first commit, which only time travel and scrub still read.
    List<Store.Item> items =
        store.walk("").stream().filter(item -> !item.name().contains("0".repeat(20))).toList();
    assertThat(items).hasSize(7);
    for (Store.Item item : items) {
      byte[] intact = store.read(item.name(), 0, (int) item.bytes()).orElseThrow();
      byte[] flipped = intact.clone();
      flipped[flipped.length / 2] ^= 1;
      store.delete(item.name());
      assertRefused(item.name());
      store.createFresh(item.name(), flipped);
      assertRefused(item.name());
      store.delete(item.name());
      store.createFresh(item.name(), intact);
    }
    assertThat(lake.sum("damaged")).isEqualTo(299 * 150);
  }

  private static void assertRefused(String name) throws Exception {
    Deployment.Result result = lake.run("producer", "get", "damaged");
    assertThat(result.status()).as(name).isEqualTo(3);
    assertThat(result.out()).isEmpty();
    assertThatThrownBy(
            () ->
                lake.home("consumer")
                    .consumer()
                    .read("damaged", List.of("a", "id"), Map.of())
                    .count())
        .isExactlyInstanceOf(IntegrityException.class);
  }
}
