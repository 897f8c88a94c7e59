package io.authcsher.lake.internal.producer;

import static io.authcsher.lake.TestLake.TABLE;
import static io.authcsher.lake.TestLake.column;
import static io.authcsher.lake.TestLake.ints;
import static io.authcsher.lake.TestLake.options;
import static io.authcsher.lake.TestLake.record;
import static io.authcsher.lake.TestLake.records;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.authcsher.lake.Block;
import io.authcsher.lake.Consumer;
import io.authcsher.lake.DeniedException;
import io.authcsher.lake.Home;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.Producer;
import io.authcsher.lake.TestLake;
import io.authcsher.lake.WriteMode;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.common.store.TestClock;
import io.authcsher.lake.internal.producer.commit.Change;
import io.authcsher.lake.internal.producer.plan.WritePlan;
import io.authcsher.lake.internal.table.definition.Source;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.log.TableLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableLifeTest {
  TestLake lake;
  Producer producer;

  @BeforeEach
  void makeHome(@TempDir Path folder) {
    lake = new TestLake(folder);
    producer = lake.home.producer();
  }

  @Test
  void earlierVersionsCanBeReadByNumberAndByTime() {
    TestClock clock = new TestClock(Instant.parse("2020-01-01T00:00:00Z"));
    TestLake earlier = lake.on(clock);
    earlier.append(ints("a"), records(2, i -> record(1)));
    clock.advance(Duration.ofDays(1));
    earlier.append(ints("a"), records(1, i -> record(2)));
    producer.write(TABLE, ints("b"), WriteMode.OVERWRITE, Map.of(), records(1, i -> record(9)));

    assertThat(lake.sum("a", "versionAsOf=1")).isEqualTo(4.0);
    assertThat(lake.sum("a", "timestampAsOf=2020-01-01T23:59:59.999")).isEqualTo(2.0);
    assertThat(lake.firstColumn("timestampAsOf=2020-01-02")).containsExactly(1, 1, 2);
    assertThat(lake.firstColumn("versionAsOf=0")).containsExactly(1, 1);
    assertThat(lake.firstColumn("timestampAsOf=2999-01-01")).containsExactly(9);
    assertThatThrownBy(() -> lake.firstColumn("versionAsOf=3"))
        .hasMessageContaining("only versions 0 to 2");
    assertThatThrownBy(() -> lake.firstColumn("timestampAsOf=2001-01-01 10:00:00+02:00"))
        .hasMessageContaining("did not exist then");
    assertThatThrownBy(() -> lake.firstColumn("timestampAsOf=yesterday"))
        .hasMessageContaining("is not a time");
  }

  @Test
  void aClockThatIsSetBackKeepsTheVersionsInOrder() {
    TestClock clock = new TestClock(Instant.parse("2020-01-02T00:00:00Z"));
    TestLake unsteady = lake.on(clock);
    unsteady.append(ints("a"), records(1, i -> record(1)));
    clock.advance(Duration.ofDays(-1));
    unsteady.append(ints("a"), records(1, i -> record(2)));

    assertThat(lake.snapshot().head().timeMillis())
        .isEqualTo(Instant.parse("2020-01-02T00:00:00Z").toEpochMilli());
  }

  @ParameterizedTest
  @CsvSource({
    "true,blocks,0.1,fastest",
    "false,blocks,0.1,fastest",
    "true,sums,exact,fastest",
    "false,sums,exact,fastest",
    "true,blocks,exact,openfhe",
    "true,sums,0.1,openfhe"
  })
  void anAddedColumnIsNullInEarlierFiles(
      boolean batched, String view, String precision, String engine) {
    lake.append(ints("a"), records(3, i -> record(i)), "batched=" + batched);
    assertThatThrownBy(() -> lake.append(ints("a", "b"), List.of()))
        .hasMessageContaining("mergeSchema");
    lake.append(
        ints("c", "a", "b"),
        records(2, i -> record(7, i, 5 + i)),
        "mergeSchema=true",
        "clear=c",
        "bounds.b=5..9");
    lake.append(ints("a"), records(1, i -> record(3)));

    Consumer consumer = lake.home.with("engine", engine).consumer();
    List<Block> blocks =
        consumer.read(TABLE, List.of("b"), Map.of("view", view, "precision", precision)).toList();
    assertThat(lake.open(consumer.average(column(blocks, "b"))).value().doubleValue())
        .isCloseTo(5.5, within(1e-3));
    assertThat(lake.open(consumer.count(column(blocks, "b"))).value()).isEqualTo(2L);
    assertThat(producer.read(TABLE))
        .containsExactly(
            record(0, null, null),
            record(1, null, null),
            record(2, null, null),
            record(0, 7, 5),
            record(1, 7, 6),
            record(3, null, null));
    assertThat(lake.openAll(column(lake.blocks(List.of("a", "b", "c")), "b")))
        .containsExactly(null, null, null, 5.0, 6.0, null);
    assertThat(lake.sum("a", "keyColumn=c", "keys=7")).isEqualTo(1.0);
    lake.upkeep().rewrite();
    assertThat(lake.sum("b")).isEqualTo(11.0);
  }

  @Test
  void onlyTheOwnerWidensTheTablesBounds() {
    lake.append(ints("a"), records(1, i -> record(1)), "bounds.a=0..9");
    Producer other = lake.home.addProducer("other");
    assertThatThrownBy(
            () ->
                other.write(
                    TABLE,
                    ints("a"),
                    WriteMode.APPEND,
                    options("bounds.a=0..999", "mergeSchema=true"),
                    List.of()))
        .isInstanceOf(DeniedException.class);
    assertThatThrownBy(() -> other.appender(TABLE).append(500))
        .hasMessageContaining("outside its bounds");
    lake.append(ints("a"), List.of(), "bounds.a=0..999", "mergeSchema=true");
    other.appender(TABLE).append(500);
    assertThat(lake.sum("a")).isEqualTo(501.0);
  }

  @Test
  void twoSchemaChangesThatRaceDoNotBothLand() {
    lake.append(ints("a"), records(1, i -> record(1)));
    TableWriter tables = lake.wiring.tableWriter();
    WritePlan slower =
        tables
            .plan(
                lake.wiring.locate(TABLE),
                ints("a", "b"),
                WriteMode.APPEND,
                options("mergeSchema=true"),
                Source.UNKNOWN)
            .orElseThrow();
    lake.append(ints("a", "c"), List.of(), "mergeSchema=true");
    assertThatThrownBy(() -> tables.commit(slower, Change.NONE))
        .hasMessageContaining("changed the schema");
  }

  @Test
  void aProducerDeletesOnlyItsOwnRecords() {
    lake.append(ints("a", "id"), records(600, i -> record(i, i)), "clear=id", "index=id");
    lake.append(ints("a", "id"), records(1, i -> record(7, 1001)));
    lake.append(ints("a", "id"), records(1, i -> record(8, 1002)));
    lake.home.addProducer("other").appender(TABLE, options("clear=id")).append(100, 1);
    List<DataFile> before = lake.snapshot().files();

    assertThatThrownBy(() -> producer.delete(TABLE, "id", id -> (int) id % 2 == 1))
        .hasMessageContainingAll("producer 'other'", "nothing was changed");
    assertThat(lake.snapshot().files()).hasSameSizeAs(before);
    producer = lake.home.with("otherProducers", "keep").producer();
    assertThat(producer.delete(TABLE, "id", id -> (int) id % 2 == 1)).isEqualTo(301);
    assertThat(lake.sum("a")).isEqualTo(299.0 * 300 + 8 + 100);
    assertThat(lake.sum("a", "keys=598")).isEqualTo(598.0);
    assertThat(lake.snapshot().files())
        .extracting(DataFile::id)
        .hasSize(3)
        .contains(before.get(2).id())
        .doesNotContain(before.get(0).id());
    long version = lake.snapshot().head().version();
    assertThat(producer.delete(TABLE, "id", id -> (int) id % 2 == 1)).isZero();
    assertThat(lake.snapshot().head().version()).isEqualTo(version);
    assertThatThrownBy(() -> producer.delete(TABLE, "a", a -> true))
        .hasMessageContaining("is protected");
  }

  @Test
  void aDeletionAlsoTakesWhatLandedWhileItRan() {
    lake.append(ints("a", "id"), records(2, i -> record(i, i)), "clear=id");
    AtomicBoolean raced = new AtomicBoolean();
    long deleted =
        producer.delete(
            TABLE,
            "id",
            id -> {
              if (!raced.getAndSet(true)) {
                lake.append(ints("a", "id"), records(2, i -> record(2 + i, i)));
              }
              return id.equals(0);
            });
    assertThat(deleted).isEqualTo(2);
    assertThat(lake.firstColumn()).containsExactly(1, 3);
  }

  @Test
  void aDynamicOverwriteReplacesTheProducersOwnPartitions() {
    lake.append(ints("a", "day"), records(4, i -> record(i, i % 2)), "partitionBy=day");
    Producer other = lake.home.addProducer("other");
    other.appender(TABLE, options("partitionBy=day")).append(5, 1);
    producer.write(
        TABLE,
        ints("a", "day"),
        WriteMode.OVERWRITE,
        options("partitionOverwriteMode=dynamic", "otherProducers=keep"),
        records(1, i -> record(7, 1)));
    assertThat(lake.firstColumn()).containsExactly(0, 2, 7);
    assertThat(lake.sum("a")).isEqualTo(14.0);
    assertThatThrownBy(
            () -> other.write(TABLE, ints("a"), WriteMode.OVERWRITE, Map.of(), List.of()))
        .isInstanceOf(DeniedException.class);
  }

  @Test
  void aRolledBackLogOrAuthorityIsDetected() throws IOException {
    IntStream.range(0, 3).forEach(n -> lake.append(ints("a"), records(1, i -> record(0))));
    TableLog log = lake.wiring.producerLog();
    Location table = log.read(lake.wiring.locate(TABLE)).location();
    Path last = TestLake.filesUnder(table.path().resolve("_log")).get(2);
    Path aside = Files.move(last, lake.folder.resolve("aside"));
    assertThatThrownBy(lake::firstColumn)
        .isInstanceOf(IntegrityException.class)
        .hasMessageContaining("rolled back");
    Files.move(aside, last);

    for (Path head : TestLake.filesUnder(lake.folder.resolve("authority/heads")).subList(1, 3)) {
      Files.delete(head);
    }
    Home restarted = Home.open(lake.folder);
    assertThatThrownBy(() -> restarted.producer().upkeep(TABLE).scrub())
        .hasMessageContaining("knows only 0");
    assertThatThrownBy(() -> restarted.producer().upkeep(TABLE).vacuum(Duration.ZERO))
        .hasMessageContaining("knows only 0");
    assertThatThrownBy(() -> restarted.producer().appender(TABLE))
        .hasMessageContaining("knows only 0");
    Files.delete(last);
    IntStream.range(0, 2).forEach(n -> restarted.producer().appender(TABLE).append(0));
    assertThatThrownBy(() -> log.read(table))
        .isInstanceOf(IntegrityException.class)
        .hasMessageContaining("no longer has version 2");
  }

  @Test
  void scrubFindsAFlipOrALossInEveryStoredFile() throws IOException {
    lake.append(ints("a", "id"), records(600, i -> record(i, i)), "clear=id", "index=id");
    lake.upkeep().checkpoint();
    assertThat(lake.upkeep().scrub()).isEqualTo(1);
    List<Path> files = TestLake.filesUnder(lake.folder.resolve("lake"));
    assertThat(files).hasSize(6);
    for (Path file : files) {
      byte[] intact = Files.readAllBytes(file);
      for (int fromEnd : List.of(1, intact.length / 2, intact.length)) {
        TestLake.flipByte(file, fromEnd);
        assertThatThrownBy(() -> lake.upkeep().scrub())
            .as("%s", file)
            .isInstanceOf(IntegrityException.class);
        Files.write(file, intact);
      }
      Files.write(file, new byte[1], StandardOpenOption.APPEND);
      assertThatThrownBy(() -> lake.upkeep().scrub())
          .as("%s", file)
          .isInstanceOf(IntegrityException.class);
      Files.delete(file);
      assertThatThrownBy(() -> lake.upkeep().scrub())
          .as("%s", file)
          .isInstanceOf(IntegrityException.class);
      Files.write(file, intact);
    }
  }
}
