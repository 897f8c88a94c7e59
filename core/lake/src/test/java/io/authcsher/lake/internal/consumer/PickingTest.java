package io.authcsher.lake.internal.consumer;

import static io.authcsher.lake.TestLake.TABLE;
import static io.authcsher.lake.TestLake.column;
import static io.authcsher.lake.TestLake.ints;
import static io.authcsher.lake.TestLake.record;
import static io.authcsher.lake.TestLake.records;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.he.Ciphertext;
import io.authcsher.lake.Appender;
import io.authcsher.lake.Block;
import io.authcsher.lake.CheatingKeeper;
import io.authcsher.lake.Consumer;
import io.authcsher.lake.DeniedException;
import io.authcsher.lake.Field;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.RejectedException;
import io.authcsher.lake.TestLake;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.api.EncryptedValue;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.protocol.value.BlockValue;
import io.authcsher.lake.internal.protocol.wire.PassRequest;
import io.authcsher.lake.internal.protocol.wire.Run;
import io.authcsher.lake.internal.table.file.KeyIndex;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PickingTest {
  TestLake lake;
  Watcher keeper;

  /** Counts what a read costs. */
  static class Watcher extends CheatingKeeper {
    final List<PassRequest> passes = new CopyOnWriteArrayList<>();
    int clearFiles;
    int indexPages;
    int pageShift;

    Watcher(TestLake lake) {
      super(lake);
    }

    @Override
    public InputStream pass(PassRequest request) throws IOException {
      passes.add(request);
      return super.pass(request);
    }

    @Override
    public Optional<byte[]> read(Location table, String name, long offset, int length) {
      clearFiles += name.endsWith(".parquet") ? 1 : 0;
      indexPages += name.endsWith(".index") ? 1 : 0;
      return super.read(
          table,
          name,
          name.endsWith(".index")
              ? KeyIndex.offsetOf((int) (offset / KeyIndex.PAGE_BYTES) ^ pageShift)
              : offset,
          length);
    }
  }

  @BeforeEach
  void makeHome(@TempDir Path folder) {
    lake = new TestLake(folder);
    keeper = new Watcher(lake);
  }

  static String keys(List<?> keys) {
    return "keys=" + keys.stream().map(String::valueOf).collect(Collectors.joining(","));
  }

  @Test
  void aThousandRecordsPickedFromAMillionArriveInOneBlockInOrder() {
    lake.append(
        ints("id", "x"),
        records(1_000_000, i -> record(i, i % 9973)),
        "clear=id",
        "index=id",
        "batched=false");
    List<Integer> ids = new Random(1).ints(0, 1_000_000).distinct().limit(1000).boxed().toList();
    List<Block> blocks = lake.blocks(keeper, List.of("id", "x"), keys(ids));
    assertThat(blocks).hasSize(1);
    assertThat(keeper.passes).hasSize(1);
    assertThat(blocks.get(0).clear("id")).isEqualTo(ids);
    assertThat(lake.openAll(column(blocks, "x")))
        .isEqualTo(ids.stream().map(id -> (double) (id % 9973)).toList());
  }

  @Test
  void anIndexFindsKeysWithoutReadingTheirColumn() {
    List<Field> fields = List.of(new Field("id", ValueType.STRING), new Field("x", ValueType.INT));
    lake.append(
        fields,
        records(100_000, i -> record(i % 100 == 0 ? "common" : i % 100 == 1 ? null : "id" + i, i)),
        "clear=id",
        "index=id",
        "batched=false");
    assertThat(
            lake.openAll(
                column(lake.blocks(keeper, List.of("id", "x"), "keys=id99999,id4x,id2,id2"), "x")))
        .containsExactly(99_999.0, 2.0);
    assertThat(keeper.clearFiles).isZero();
    assertThat(keeper.indexPages).isBetween(3, 24);
    assertThat(lake.openAll(column(lake.blocks(keeper, List.of("x"), "keys=common"), "x")))
        .isEqualTo(IntStream.range(0, 1000).mapToObj(i -> 100.0 * i).toList());
    keeper.pageShift = 1;
    assertThatThrownBy(() -> lake.blocks(keeper, List.of("x"), "keys=id2"))
        .isInstanceOf(IntegrityException.class)
        .hasMessageContaining(".index");
  }

  @Test
  void oneRecordFilesOfSeveralProducersShareOneCiphertext() {
    gatherOneRecordFiles(150);
  }

  @Tag("slow")
  @Test
  void thousandsOfOneRecordFilesShareOneCiphertext() {
    gatherOneRecordFiles(3000);
  }

  private void gatherOneRecordFiles(int count) {
    lake.home
        .producer()
        .create(TABLE, ints("id", "x"), Map.of("clear", "id", "bounds.x", "0..9999"));
    List<Appender> appenders =
        Stream.of(
                lake.home.producer(),
                lake.home.addProducer("north"),
                lake.home.addProducer("south"))
            .map(producer -> producer.appender(TABLE, Map.of("clear", "id")))
            .toList();
    IntStream.range(0, count).forEach(i -> appenders.get(i % 3).append(i, i == 5 ? null : 2 * i));
    List<Integer> backwards = IntStream.range(0, count).mapToObj(i -> count - 1 - i).toList();
    List<Block> blocks = lake.blocks(keeper, List.of("id", "x"), "keyColumn=id", keys(backwards));
    assertThat(blocks).hasSize(1);
    assertThat(keeper.clearFiles).isZero();
    assertThat(lake.openAll(column(blocks, "x")))
        .isEqualTo(backwards.stream().map(i -> i == 5 ? null : 2.0 * i).toList());
    assertThat(lake.home.producer().read(TABLE)).hasSize(count / 3);
    assertThatThrownBy(() -> lake.home.addProducer("west").read(TABLE))
        .isInstanceOf(DeniedException.class);
  }

  @Test
  void aFilterSkipsStripesAndLanesAndZeroesTheRest() {
    lake.append(
        ints("id", "x"),
        records(100_000, i -> record(i, i)),
        "clear=id",
        "stripe.depth=2",
        "stripe.lanes=16384");
    Consumer consumer = lake.consumer(keeper);
    List<Block> blocks =
        consumer
            .read(
                TABLE,
                List.of("x"),
                Map.of("precision", "approximate"),
                "id",
                id -> Set.of(42_000, 42_001, 60_000).contains(id))
            .toList();
    assertThat(keeper.passes)
        .extracting(PassRequest::runs)
        .containsExactly(List.of(new Run(0, 1, 8192, 8192)));
    assertThat(lake.open(consumer.sum(column(blocks, "x"))).value()).isEqualTo(144_001.0);
    Ciphertext row =
        Ciphertext.read(
            lake.publicKey(),
            ((BlockValue) EncryptedValue.valueOf(blocks.get(0).encrypted("x")))
                .values()
                .ciphertexts()
                .get(0));
    assertThat(
            Arrays.stream(lake.applicationKeys().secretKey(lake.keyInfo().id()).phase(row))
                .filter(slot -> Math.abs(slot) > 1e-9))
        .hasSize(2);
  }

  @Test
  void aForgedRecordAmongThePickedIsRejected() {
    lake.append(ints("id", "x"), records(100, i -> record(i, i)), "clear=id", "batched=false");
    List<Block> blocks =
        lake.blocks(
            CheatingKeeper.forging(lake, (request, wire) -> wire.get(0).addToSlot(1, 0x1p-25)),
            List.of("x"),
            "keyColumn=id",
            "keys=70,3");
    assertThatThrownBy(() -> lake.openAll(column(blocks, "x")))
        .isInstanceOf(RejectedException.class);
  }

  @Test
  void badKeysAreNamed() {
    lake.append(ints("id", "x"), records(3, i -> record(i, i)), "clear=id");
    assertThatThrownBy(() -> lake.blocks(List.of("x"), "keys=1"))
        .hasMessageContaining("option 'keyColumn'");
    assertThatThrownBy(() -> lake.blocks(List.of("x"), "keyColumn=x", "keys=1"))
        .hasMessageContaining("clear column");
    assertThatThrownBy(() -> lake.blocks(List.of("x"), "keyColumn=id", "keys=one"))
        .hasMessageContaining("'one' is not a value");
    assertThat(lake.openAll(column(lake.blocks(List.of("x"), "keyColumn=id", "keys=2,9"), "x")))
        .containsExactly(2.0);
  }
}
