package io.authcsher.lake.internal.producer;

import static io.authcsher.lake.TestLake.TABLE;
import static io.authcsher.lake.TestLake.column;
import static io.authcsher.lake.TestLake.ints;
import static io.authcsher.lake.TestLake.record;
import static io.authcsher.lake.TestLake.records;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.Appender;
import io.authcsher.lake.Block;
import io.authcsher.lake.CheatingKeeper;
import io.authcsher.lake.DeniedException;
import io.authcsher.lake.Field;
import io.authcsher.lake.Producer;
import io.authcsher.lake.RejectedException;
import io.authcsher.lake.TestLake;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.WriteMode;
import io.authcsher.lake.internal.consumer.RetrievalTest;
import io.authcsher.lake.internal.producer.upkeep.Rewriter;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.log.Snapshot;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RewriteTest {
  TestLake lake;
  Producer producer;

  @BeforeEach
  void appendSingleRecords(@TempDir Path folder) {
    lake = new TestLake(folder);
    producer = lake.home.producer();
    producer.create(
        TABLE,
        List.of(new Field("site", ValueType.INT), new Field("x", ValueType.DOUBLE)),
        Map.of("partitionBy", "site", "bounds.x", "0..10"));
    Appender appender = producer.appender(TABLE);
    IntStream.range(0, 20).forEach(i -> appender.append(i % 2, i == 3 ? null : i / 10.0));
  }

  @Test
  void smallFilesBecomeOneBatchedFileForEachPartition() {
    List<Object[]> before = producer.read(TABLE).toList();
    assertThat(lake.upkeep().rewrite()).isEqualTo(20);
    assertThat(lake.snapshot().files()).hasSize(2).allMatch(file -> file.geometry().isBatched());
    assertThat(producer.read(TABLE)).containsExactlyInAnyOrderElementsOf(before);
    RetrievalTest.assertClose(
        lake.open(lake.home.consumer().sum(column(lake.blocks(List.of("x")), "x"))), 18.7);
    assertThat(lake.upkeep().rewrite()).isZero();
  }

  @Test
  void otherProducersFilesAndLaterAppendsAreLeftAlone() {
    lake.home.addProducer("other").appender(TABLE, Map.of("clear", "site")).append(0, 1.0);
    Snapshot planned = lake.snapshot();
    producer.appender(TABLE).append(0, 2.0);
    assertThat(new Rewriter(lake.wiring.tableWriter()).compact(planned)).isEqualTo(20);
    assertThat(lake.snapshot().files()).extracting(DataFile::records).containsExactly(1, 1, 10, 10);

    List<Path> stored = TestLake.filesUnder(lake.folder);
    assertThatThrownBy(() -> new Rewriter(lake.wiring.tableWriter()).compact(planned))
        .hasMessageContaining("replaced the same files");
    assertThat(TestLake.filesUnder(lake.folder)).isEqualTo(stored);
  }

  @Test
  void aBadRecordIsRefusedAndTheAppenderGoesOn() {
    Appender appender = producer.appender(TABLE);
    assertThatThrownBy(() -> appender.append(0, 11.0)).hasMessageContaining("outside its bounds");
    assertThatThrownBy(() -> appender.append(0)).hasMessageContaining("1 values for 2 fields");
    appender.append(0, 10.0);
    assertThat(producer.read(TABLE)).hasSize(21);
  }

  @Test
  void aKeeperReadsAOneSidedTableAndStillCannotAlterIt() {
    assertThatThrownBy(() -> lake.home.readAsKeeper(TABLE)).isInstanceOf(DeniedException.class);
    List<Object[]> records = records(50, i -> record(i == 7 ? null : i - 9));
    producer.write(TABLE, ints("x"), WriteMode.OVERWRITE, Map.of("oneSided", "true"), records);
    assertThatThrownBy(() -> lake.append(ints("x"), records, "oneSided=false"))
        .hasMessageContaining("fixed when a table is created");
    Producer other = lake.home.addProducer("other");
    assertThatThrownBy(() -> other.appender(TABLE)).hasMessageContaining("the keeper could read");
    other.appender(TABLE, Map.of("oneSided", "true"));
    assertThat(
            lake.folder
                .resolve("producers")
                .toFile()
                .renameTo(lake.folder.resolve("away").toFile()))
        .isTrue();
    assertThat(lake.home.readAsKeeper(TABLE)).containsExactlyElementsOf(records);
    assertThat(lake.openAll(column(lake.blocks(List.of("x")), "x"))).startsWith(-9.0, -8.0);

    List<Block> forged =
        lake.blocks(
            CheatingKeeper.forging(lake, (request, wire) -> wire.get(0).addToSlot(0, 0x1p-25)),
            List.of("x"));
    assertThatThrownBy(() -> lake.openAll(column(forged, "x")))
        .isInstanceOf(RejectedException.class);
  }
}
