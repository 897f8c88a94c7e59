package io.authcsher.bench;

import io.authcsher.lake.internal.common.codec.Json;
import io.authcsher.lake.internal.consumer.ReadOptions;
import io.authcsher.lake.internal.consumer.TableReader;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.producer.TableWriter;
import io.authcsher.lake.internal.producer.commit.Change;
import io.authcsher.lake.internal.producer.plan.WritePlan;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.log.Action;
import io.authcsher.lake.internal.table.log.Snapshot;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Measures the way from a table's name to a plan, with nothing remembered of its log. An operation
 * is one plan.
 */
@Warmup(iterations = 0)
@Measurement(iterations = 3)
@BenchmarkMode(Mode.SingleShotTime)
@SuppressWarnings("NullAway.Init") // JMH calls the setup
public class Planning extends PerValue {
  private static final int COMMITS = 1000;
  private static final int FILES_PER_COMMIT = 100;

  private ScratchLake lake;

  /** Planning opens no data file, so the log only describes them. */
  @Setup
  public void write() throws IOException {
    lake = new ScratchLake();
    lake.write(1000, Map.of(), true);
    Wiring wiring = lake.wiring();
    TableWriter tables = wiring.tableWriter();
    Snapshot table = tables.writable(wiring.locate(ScratchLake.TABLE));
    DataFile like = table.files().get(0);
    String described = Json.write(like);
    for (int commit = 0; commit < COMMITS; commit++) {
      tables.commit(
          WritePlan.within(table, Action.APPEND),
          Change.adding(
              Stream.generate(
                      () ->
                          Json.read(
                              described.replace(like.id().toString(), UUID.randomUUID().toString()),
                              DataFile.class))
                  .limit(FILES_PER_COMMIT)
                  .toList()));
    }
  }

  @TearDown
  public void delete() throws IOException {
    lake.close();
  }

  /** The plan's files are written out, as they are for Spark's tasks. */
  @Benchmark
  public List<Object> hundredThousandFiles() {
    Wiring wiring = lake.wiring();
    TableReader reader = wiring.tableReader();
    Snapshot table = reader.log().read(wiring.locate(ScratchLake.TABLE));
    return List.of(
        reader.plan(
            table,
            table.files(),
            ReadOptions.parse(Map.of("precision", "approximate")),
            table.schema().ids()),
        Json.write(table.files()));
  }
}
