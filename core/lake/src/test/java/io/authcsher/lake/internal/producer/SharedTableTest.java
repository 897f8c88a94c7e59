package io.authcsher.lake.internal.producer;

import static io.authcsher.lake.TestLake.TABLE;
import static io.authcsher.lake.TestLake.ints;
import static io.authcsher.lake.TestLake.options;
import static io.authcsher.lake.TestLake.record;
import static io.authcsher.lake.TestLake.records;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.Appender;
import io.authcsher.lake.DeniedException;
import io.authcsher.lake.Erasure;
import io.authcsher.lake.Field;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.Producer;
import io.authcsher.lake.TestLake;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.WriteMode;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.producer.commit.Change;
import io.authcsher.lake.internal.producer.plan.WritePlan;
import io.authcsher.lake.internal.producer.upkeep.TableOwner;
import io.authcsher.lake.internal.table.definition.SchemaEditor;
import io.authcsher.lake.internal.table.definition.Source;
import io.authcsher.lake.internal.table.log.Action;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.lake.internal.table.schema.Traits;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Checks what the owner of a table can do to another producer's records, and what it cannot. */
class SharedTableTest {
  static final List<Field> FIELDS = ints("a", "id");
  TestLake lake;
  Producer owner;
  Producer other;

  @BeforeEach
  void makeTable(@TempDir Path folder) {
    lake = new TestLake(folder);
    owner = lake.home.producer();
    lake.append(FIELDS, records(2, i -> record(1 + i, 7001 + i)), "clear=id");
    other = lake.home.addProducer("other");
    other.write(
        TABLE,
        FIELDS,
        WriteMode.APPEND,
        options("clear=id"),
        records(2, i -> record(10 * (1 + i), 7002 + i)));
  }

  void overwrite(String... options) {
    owner.write(
        TABLE, FIELDS, WriteMode.OVERWRITE, options(options), records(1, i -> record(5, 7005)));
  }

  void alter(java.util.function.Consumer<SchemaEditor> steps) {
    new TableOwner(lake.wiring.tableWriter(), lake.wiring.locate(TABLE))
        .alter(ZoneOffset.UTC, steps);
  }

  @Test
  void anOverwriteTakesAnotherProducersRecordsOnlyIfItSaysSo() {
    assertThatThrownBy(() -> overwrite("clear=id"))
        .hasMessageContainingAll("producer 'other'", "'otherProducers'");
    assertThat(lake.sum("a")).isEqualTo(33.0);
    overwrite("otherProducers=keep");
    assertThat(lake.sum("a")).isEqualTo(35.0);
    overwrite("clear=id", "otherProducers=drop");
    assertThat(lake.sum("a")).isEqualTo(5.0);
  }

  @Test
  void anOverwriteNoticesRecordsThatArrivedWhileItRan() {
    lake.upkeep().dropProducer("other");
    TableWriter tables = lake.wiring.tableWriter();
    WritePlan plan =
        tables
            .plan(
                lake.wiring.locate(TABLE),
                FIELDS,
                WriteMode.OVERWRITE,
                options("clear=id"),
                Source.UNKNOWN)
            .orElseThrow();
    other.appender(TABLE, options("clear=id")).append(40, 7004);
    assertThatThrownBy(() -> tables.commit(plan, Change.NONE))
        .hasMessageContaining("producer 'other'");
    assertThat(lake.sum("a")).isEqualTo(43.0);
  }

  @Test
  void onlyTheOwnerDropsAProducersFiles() {
    assertThatThrownBy(() -> other.upkeep(TABLE).dropProducer("default"))
        .isInstanceOf(DeniedException.class);
    TableWriter forger =
        new Wiring(Settings.of(lake.folder).with("producer", "other")).tableWriter();
    assertThat(lake.upkeep().dropProducer("other")).isEqualTo(2);
    assertThat(lake.sum("a")).isEqualTo(3.0);

    Snapshot table = lake.snapshot();
    forger.commit(
        WritePlan.within(table, Action.DELETE), Change.replacing(table.files(), List.of()));
    assertThatThrownBy(lake::snapshot).isInstanceOf(IntegrityException.class);
  }

  @Test
  void erasingLeavesThePersonInNoFileAndNamesWhoElseMustErase() {
    Erasure first = owner.erase(TABLE, "id", id -> id.equals(7002));
    assertThat(first).isEqualTo(new Erasure(1, true, List.of("other")));
    assertThatThrownBy(() -> lake.firstColumn("versionAsOf=0"))
        .hasMessageContaining("erased")
        .hasMessageNotContaining("backup");
    assertThat(other.erase(TABLE, "id", id -> id.equals(7002)))
        .isEqualTo(new Erasure(1, true, List.of("default")));
    assertThat(owner.erase(TABLE, "id", id -> id.equals(7002)))
        .isEqualTo(new Erasure(0, true, List.of()));

    assertThat(lake.sum("a")).isEqualTo(21.0);
    byte[] stored =
        ByteBuffer.allocate(Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN).putInt(7002).array();
    assertThat(TestLake.filesUnder(lake.folder.resolve("lake")))
        .noneMatch(
            file ->
                TestLake.holds(file, "\"7002\"".getBytes(UTF_8)) || TestLake.holds(file, stored))
        .anyMatch(file -> TestLake.holds(file, "\"7003\"".getBytes(UTF_8)));
  }

  @Test
  void erasingFindsAPersonWhoWasDeletedBefore() {
    owner.delete(TABLE, "id", id -> id.equals(7001));
    assertThat(owner.erase(TABLE, "id", id -> id.equals(9)).droppedVersions()).isFalse();
    assertThat(lake.firstColumn("versionAsOf=0")).containsExactly(1, 2);
    assertThat(owner.erase(TABLE, "id", id -> id.equals(7001)))
        .isEqualTo(new Erasure(0, true, List.of()));
    assertThatThrownBy(() -> lake.firstColumn("versionAsOf=0")).hasMessageContaining("erased");
  }

  @Test
  void erasingShortensALogThatNamesFilesWhichAreGone() {
    owner.delete(TABLE, "id", id -> id.equals(7001));
    lake.upkeep().vacuum(Duration.ZERO);
    assertThat(filesWith("\"7001\"")).isNotEmpty();
    owner.erase(TABLE, "id", id -> id.equals(7001));
    assertThat(filesWith("\"7001\"")).isEmpty();
  }

  @Test
  void erasingAgainDeletesWhatAnInterruptedRunLeft() throws IOException {
    Path shares = lake.shareFile(1);
    byte[] bytes = Files.readAllBytes(shares);
    other.erase(TABLE, "id", id -> id.equals(7003));
    Files.write(shares, bytes, StandardOpenOption.CREATE_NEW);
    assertThat(other.erase(TABLE, "id", id -> id.equals(7003)).otherProducers())
        .containsExactly("default");
    assertThat(shares).doesNotExist();
  }

  @Test
  void erasingReachesAColumnThatWasDroppedAndAddedAgain() {
    alter(
        table -> {
          table.drop("id");
          table.set("clear", "id");
          table.add(new Field("id", ValueType.INT), Traits.NONE);
        });
    assertThat(owner.erase(TABLE, "id", id -> Objects.equals(id, 7001)).otherProducers())
        .containsExactly("other");
    assertThat(filesWith("\"7001\"")).isEmpty();
    assertThat(lake.firstColumn()).containsExactly(1, 2);
  }

  @Test
  void erasingLeavesNoTightBoundThatWasThePersonsValue() {
    lake.append(
        FIELDS, records(2, i -> record(i == 0 ? 5 : 765432198, 7008 + i)), "bounds.a=tight");
    assertThat(filesWith("765432198")).isNotEmpty();
    owner.erase(TABLE, "id", id -> id.equals(7009));
    assertThat(filesWith("765432198")).isEmpty();
    assertThat(lake.firstColumn()).containsExactlyInAnyOrder(1, 2, 5);
  }

  @Test
  void theOwnerCannotMakeAnotherProducersBoundsTight() {
    alter(table -> table.set("bounds.a", "tight"));
    other.write(
        TABLE,
        FIELDS,
        WriteMode.APPEND,
        options("clear=id"),
        records(1, i -> record(765432198, 1)));
    assertThat(filesWith("765432198")).isEmpty();
  }

  @Test
  void noRecordIsAcknowledgedForAColumnThatHasGone() {
    Appender appender = other.appender(TABLE, options("clear=id"));
    alter(
        table -> {
          table.drop("a");
          table.add(new Field("a", ValueType.INT), Traits.NONE);
        });
    assertThatThrownBy(() -> appender.append(1, 1)).hasMessageContaining("dropped a column");
  }

  @Test
  void aChangeToRecordsFillsNoClearColumnThatTheirProducerHasNotAgreedTo() {
    TableWriter writer =
        new Wiring(Settings.of(lake.folder).with("producer", "other")).tableWriter();
    assertThat(writer.planWithin(lake.snapshot(), Action.UPDATE, Map.of()).action())
        .isEqualTo(Action.UPDATE);
    alter(
        table -> {
          table.set("clear", "bonus");
          table.add(new Field("bonus", ValueType.INT), Traits.NONE);
        });
    other.write(
        TABLE, FIELDS, WriteMode.APPEND, options("clear=id"), records(1, i -> record(1, 1)));
    assertThatThrownBy(() -> writer.planWithin(lake.snapshot(), Action.UPDATE, Map.of()))
        .hasMessageContaining("'bonus' in the clear");
    alter(
        table -> {
          table.drop("bonus");
          table.rename("id", "salary");
        });
    assertThatThrownBy(() -> writer.planWithin(lake.snapshot(), Action.UPDATE, Map.of()))
        .hasMessageContaining("'salary' in the clear");
  }

  @Test
  void ofTwoMergesThatRaceOnlyOneLands() {
    TableWriter tables = lake.wiring.tableWriter();
    WritePlan plan = tables.planWithin(lake.snapshot(), Action.MERGE, Map.of());
    Runnable merge =
        () -> tables.commit(plan, Change.adding(tables.write(plan, records(1, i -> record(5, 5)))));
    merge.run();
    assertThatThrownBy(merge::run).hasMessageContaining("merged records");
    assertThat(lake.firstColumn()).containsExactly(1, 2, 5);
  }

  @Test
  void aDroppedTablesNameStaysItsOwners() {
    new TableOwner(lake.wiring.tableWriter(), lake.wiring.locate(TABLE)).drop(true);
    other.write("theirs", ints("a"), WriteMode.APPEND, Map.of(), List.of());
    assertThatThrownBy(
            () ->
                new Wiring(Settings.of(lake.folder).with("producer", "other"))
                    .ownLake()
                    .rename("theirs", TABLE))
        .isInstanceOf(DeniedException.class);
    assertThatThrownBy(() -> lake.wiring.ownLake().rename("theirs", "mine"))
        .isInstanceOf(DeniedException.class);
  }

  List<Path> filesWith(String text) {
    return TestLake.filesUnder(lake.folder.resolve("lake")).stream()
        .filter(file -> TestLake.holds(file, text.getBytes(UTF_8)))
        .toList();
  }

  @Test
  void swappingTwoNamesGivesNoGrantAnotherColumn() {
    alter(table -> table.add(new Field("b", ValueType.INT), Traits.NONE));
    other.write(
        TABLE,
        ints("a", "id", "b"),
        WriteMode.APPEND,
        options("clear=id"),
        records(1, i -> record(0, 1, 99)));
    alter(
        table -> {
          table.rename("a", "c");
          table.rename("b", "a");
          table.rename("c", "b");
        });

    assertThatThrownBy(() -> other.appender(TABLE, options("clear=id")))
        .hasMessageContaining("'renamed'");
    other.grantsOnAllTables().revokeReading("default");
    other.grants(TABLE).withColumns(List.of("a")).allowReading("default");
    assertThat(lake.sum("b")).isEqualTo(33.0);
    assertThatThrownBy(() -> lake.sum("a")).isInstanceOf(DeniedException.class);
  }

  @Test
  void aClearColumnThatTheOwnerAddsTakesNoValueWithoutConsent() {
    alter(
        table -> {
          table.drop("a");
          table.set("clear", "a");
          table.add(new Field("a", ValueType.INT), Traits.NONE);
        });
    assertThatThrownBy(
            () ->
                other.write(
                    TABLE,
                    FIELDS,
                    WriteMode.APPEND,
                    options("clear=id"),
                    records(1, i -> record(1, 1))))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("'a'");
  }
}
