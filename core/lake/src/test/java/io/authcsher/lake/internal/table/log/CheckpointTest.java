package io.authcsher.lake.internal.table.log;

import static io.authcsher.lake.TestLake.TABLE;
import static io.authcsher.lake.TestLake.ints;
import static io.authcsher.lake.TestLake.record;
import static io.authcsher.lake.TestLake.records;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.Appender;
import io.authcsher.lake.DeniedException;
import io.authcsher.lake.Producer;
import io.authcsher.lake.TestLake;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.crypto.Sha256;
import io.authcsher.lake.internal.common.signing.Signed;
import io.authcsher.lake.internal.common.store.Store;
import io.authcsher.lake.internal.producer.commit.Change;
import io.authcsher.lake.internal.producer.plan.WritePlan;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.schema.Schema;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CheckpointTest {
  TestLake lake;
  final List<String> fetched = new CopyOnWriteArrayList<>();

  @BeforeEach
  void makeTable(@TempDir Path folder) {
    lake = new TestLake(folder);
    lake.append(ints("a"), records(1, i -> record(0)), "bounds.a=0..999");
  }

  Snapshot readAfresh() {
    fetched.clear();
    return new TableLog(
            lake.registry(),
            (table, name, offset, length) -> {
              fetched.add(name);
              return lake.wiring.stores().at(table).read(name, offset, length);
            })
        .read(lake.wiring.locate(TABLE));
  }

  /** Planning opens no file, so these need not exist. */
  List<DataFile> describedFiles(int count) {
    DataFile like = lake.snapshot().files().get(0);
    return Stream.generate(
            () ->
                new DataFile(
                    UUID.randomUUID(),
                    "default",
                    0,
                    1,
                    1,
                    like.geometry(),
                    0,
                    like.encodings(),
                    Map.of(),
                    null,
                    null))
        .limit(count)
        .toList();
  }

  void commit(Change change) {
    lake.wiring.tableWriter().commit(WritePlan.within(lake.snapshot(), Action.APPEND), change);
  }

  @Test
  void theOwnersCommitsKeepTheLogShort() {
    commit(Change.NONE.in(new Epoch("stream", 4)));
    lake.home.addProducer("other").appender(TABLE).append(1000 - 1);
    Appender appender = lake.home.producer().appender(TABLE);
    IntStream.range(1, 70).forEach(appender::append);

    assertThat(readAfresh().epochs()).containsEntry("default/stream", 4L);
    assertThat(fetched).hasSizeLessThan(12);
    assertThat(lake.firstColumn())
        .containsExactlyElementsOf(IntStream.range(0, 70).boxed().toList());
    assertThat(lake.sum("a")).isEqualTo(69.0 * 35 + 999);
    assertThat(lake.firstColumn("versionAsOf=40")).hasSize(39);
    assertThat(lake.upkeep().scrub()).isEqualTo(70);
    assertThatThrownBy(
            () -> lake.home.with("producer", "other").producer().upkeep(TABLE).checkpoint())
        .isInstanceOf(DeniedException.class);
  }

  @Test
  void aCheckpointStoresOnlyThePartsThatChanged() {
    List<DataFile> files = describedFiles(5000);
    commit(Change.adding(files));
    lake.upkeep().checkpoint();
    List<Checkpoint.Part> before = readAfresh().checkpoint().parts();
    commit(Change.replacing(files.subList(1500, 1501), describedFiles(1)));
    List<UUID> expected = readAfresh().files().stream().map(DataFile::id).toList();
    lake.upkeep().checkpoint();

    Snapshot after = readAfresh();
    assertThat(after.files()).extracting(DataFile::id).isEqualTo(expected);
    assertThat(after.checkpoint().parts()).hasSize(6).filteredOn(before::contains).hasSize(4);
    assertThat(fetched).hasSize(7);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anOwnerWhoseCheckpointDropsAFileOrTurnsOneSidedIsCaught(boolean oneSided) {
    Producer other = lake.home.addProducer("other");
    other.appender(TABLE).append(1);
    Snapshot table = lake.snapshot();
    Schema schema =
        new Schema(
            table.schema().columns(),
            table.schema().ids(),
            table.schema().geometry(),
            null,
            oneSided,
            Map.of());
    Store store = lake.wiring.stores().at(table.location());
    Checkpoint partial =
        Checkpoint.write(
            store,
            new Snapshot(
                table.location(),
                table.head(),
                schema,
                oneSided ? table.files() : table.filesOf("default"),
                Map.of(),
                null));
    byte[] commit =
        Signed.sign(
            lake.wiring.producerKeys().signer(),
            Format.COMMIT.encode(
                Commit.CODEC,
                new Commit(
                    "lake/t",
                    table.tableId(),
                    2,
                    table.head().hash(),
                    0,
                    null,
                    null,
                    List.of(),
                    List.of(),
                    null,
                    partial,
                    null)));
    store.create(Commit.name(2, Sha256.hex(commit)), commit);
    lake.wiring.registry(Role.PRODUCER).authority().advance(commit);
    assertThatThrownBy(() -> lake.home.with("producer", "other").producer().upkeep(TABLE).scrub())
        .hasMessageContaining("differs from the commits");
    if (oneSided) {
      assertThatThrownBy(() -> other.upkeep(TABLE).rewrite())
          .hasMessageContaining("false checkpoint");
    }
  }
}
