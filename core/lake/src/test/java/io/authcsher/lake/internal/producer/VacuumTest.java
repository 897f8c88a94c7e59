package io.authcsher.lake.internal.producer;

import static io.authcsher.lake.TestLake.TABLE;
import static io.authcsher.lake.TestLake.column;
import static io.authcsher.lake.TestLake.ints;
import static io.authcsher.lake.TestLake.options;
import static io.authcsher.lake.TestLake.record;
import static io.authcsher.lake.TestLake.records;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.authcsher.lake.Appender;
import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.Block;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.Producer;
import io.authcsher.lake.TestLake;
import io.authcsher.lake.Upkeep;
import io.authcsher.lake.WriteMode;
import io.authcsher.lake.internal.api.TestHomes;
import io.authcsher.lake.internal.common.store.TestClock;
import io.authcsher.lake.internal.producer.commit.Change;
import io.authcsher.lake.internal.producer.plan.WritePlan;
import io.authcsher.lake.internal.producer.upkeep.Vacuum;
import io.authcsher.lake.internal.protocol.seal.SealStore;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.log.Action;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VacuumTest {
  // Files get the system's time, so this clock finds all of them old.
  final TestClock tomorrow = new TestClock(Instant.now().plus(Duration.ofDays(1)));

  TestLake lake;
  TableWriter tables;

  @BeforeEach
  void makeTable(@TempDir Path folder) {
    lake = new TestLake(folder);
    lake.append(ints("a", "id"), records(3, i -> record(i, i)), "clear=id", "bounds.a=0..999");
    tables = lake.wiring.tableWriter();
  }

  List<Path> stored() {
    return TestLake.filesUnder(lake.folder.resolve("lake"));
  }

  void age() throws IOException {
    for (Path file : stored()) {
      Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(Duration.ofDays(2))));
    }
  }

  @Test
  void deletedRecordsStayForTheRetentionAndThenLeaveNoTrace() throws IOException {
    Path old = lake.shareFile(0);
    Path foreign = Files.writeString(old.resolveSibling("notes.txt"), "mine");
    lake.home.addProducer("other").appender(TABLE, options("clear=id")).append(5, 5);
    lake.home.producer().delete(TABLE, "id", id -> id.equals(0));
    lake.upkeep().checkpoint();
    age();
    assertThat(lake.upkeep().vacuum(Duration.ofDays(1))).isEmpty();
    assertThat(lake.firstColumn("versionAsOf=0")).hasSize(3);

    List<String> announced = lake.upkeep().vacuumable(Duration.ZERO);
    assertThat(old).exists();
    assertThat(lake.upkeep().vacuum(Duration.ZERO)).isEqualTo(announced).hasSize(2 + 3);
    assertThat(stored()).doesNotContain(old).contains(foreign);
    assertThat(lake.sum("a")).isEqualTo(8.0);
    assertThatThrownBy(() -> lake.firstColumn("versionAsOf=0"))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("erased or vacuumed");
    assertThat(lake.upkeep().scrub()).isEqualTo(1);
  }

  @Test
  void aReplacedVersionIsKeptForExactlyTheRetention() {
    Duration retention = Duration.ofDays(7);
    Path old = lake.shareFile(0);
    TestLake later = lake.on(tomorrow);
    later.home.producer().delete(TABLE, "id", id -> id.equals(0));

    tomorrow.advance(retention.minusMillis(1));
    assertThat(later.upkeep().vacuum(retention)).isEmpty();
    tomorrow.advance(Duration.ofMillis(1));
    later.upkeep().vacuum(retention);
    assertThat(old).doesNotExist();
    assertThat(lake.firstColumn()).containsExactly(1, 2);
  }

  @Test
  void aWriteWhoseFilesWereVacuumedFailsInsteadOfCommittingThem() throws IOException {
    WritePlan plan = WritePlan.within(lake.snapshot(), Action.APPEND);
    List<DataFile> lost = tables.write(plan, records(1, i -> record(100, 9)));
    age();
    List<DataFile> young = tables.write(plan, records(1, i -> record(200, 9)));
    assertThat(lake.upkeep().vacuum(Duration.ofDays(1))).hasSize(2);
    assertThatThrownBy(() -> tables.commit(plan, Change.adding(lost)))
        .hasMessageContaining("too short a retention");
    tables.commit(plan, Change.adding(young));
    assertThat(lake.firstColumn()).containsExactly(0, 1, 2, 200);
  }

  @Test
  void filesThatWereCommittedAfterTheListingAreKept() throws IOException {
    WritePlan plan = WritePlan.within(lake.snapshot(), Action.APPEND);
    List<DataFile> files = tables.write(plan, records(1, i -> record(100, 9)));
    age();
    Vacuum vacuum =
        Vacuum.keeping(lake.wiring.tableWriter(), lake.wiring.locate(TABLE), Duration.ZERO, false);
    tables.commit(plan, Change.adding(files));
    assertThat(vacuum.run()).isEmpty();
    assertThat(lake.firstColumn()).contains(100);
  }

  @Test
  void writersAndAVacuumWithNoRetentionLoseNoAcknowledgedRecord() {
    Set<Object> acknowledged = ConcurrentHashMap.newKeySet();
    acknowledged.addAll(lake.firstColumn());
    Stream<Runnable> writers =
        IntStream.range(1, 4)
            .mapToObj(
                writer ->
                    () -> {
                      Appender appender = lake.home.producer().appender(TABLE);
                      IntStream.range(100 * writer, 100 * writer + 40)
                          .forEach(
                              value ->
                                  tolerating(
                                      () -> {
                                        appender.append(value, 9);
                                        acknowledged.add(value);
                                      }));
                    });
    Runnable vacuums =
        () ->
            IntStream.range(0, 25)
                .forEach(round -> tolerating(() -> lake.upkeep().vacuum(Duration.ZERO)));
    Stream.concat(writers, Stream.of(vacuums))
        .map(task -> CompletableFuture.runAsync(task, job -> new Thread(job).start()))
        .toList()
        .forEach(CompletableFuture::join);
    assertThat(lake.firstColumn())
        .containsExactlyInAnyOrderElementsOf(acknowledged)
        .hasSizeGreaterThan(3);
    assertThat(lake.upkeep().scrub()).isEqualTo(acknowledged.size() - 2);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCopyOfTheHomeDeletesNothingThatTheOriginalCommitted(
      boolean copyWritesToo, @TempDir Path elsewhere) throws IOException {
    String table = elsewhere.resolve("shared").toString();
    Producer original = lake.home.producer();
    original.write(table, ints("a"), WriteMode.APPEND, Map.of(), records(1, i -> record(1)));
    for (Path file : TestLake.filesUnder(lake.folder)) {
      Path twin = elsewhere.resolve("copy").resolve(lake.folder.relativize(file));
      Files.createDirectories(twin.getParent());
      Files.copy(file, twin, StandardCopyOption.COPY_ATTRIBUTES);
    }
    Producer copy = TestHomes.open(elsewhere.resolve("copy"), tomorrow).producer();
    original.appender(table).append(2);
    if (copyWritesToo) {
      copy.appender(table).append(4);
    }

    assertThatThrownBy(() -> copy.upkeep(table).vacuum(Duration.ZERO))
        .isInstanceOf(IntegrityException.class)
        .hasMessageContainingAll("nothing was deleted", "copy");
    assertThat(original.read(table)).containsExactly(record(1), record(2));
  }

  @Test
  void aCrashedWritersCommitGoesOnlyOnRequest() throws IOException {
    lake.append(ints("a", "id"), records(1, i -> record(9, 9)));
    Files.delete(TestLake.filesUnder(lake.folder.resolve("authority/heads")).get(1));
    Upkeep upkeep = lake.on(tomorrow).upkeep();
    assertThatThrownBy(() -> upkeep.vacuum(Duration.ZERO))
        .hasMessageContaining("--abandon-unacknowledged");
    assertThat(upkeep.abandoningUnacknowledged().vacuum(Duration.ZERO))
        .anyMatch(name -> name.endsWith(".shares"));
    assertThat(upkeep.scrub()).isEqualTo(1);
    assertThat(upkeep.vacuum(Duration.ZERO)).noneMatch(name -> name.endsWith(".shares"));
  }

  @Test
  void expiredSealsOpenNothing() {
    List<Block> blocks = lake.blocks(List.of("a"));
    SealStore seals = lake.wiring.seals(lake.registry());
    assertThat(seals.expire(Instant.now().minusSeconds(600))).isZero();
    assertThat(seals.expire(Instant.now().plusSeconds(1))).isEqualTo(1);
    assertThatThrownBy(() -> lake.openAll(column(blocks, "a"))).hasMessageContaining("is missing");
  }

  /** Without a retention, a step may fail. It must not then count. */
  private static void tolerating(Runnable step) {
    var unused = catchThrowableOfType(AuthCsherException.class, step::run);
  }
}
