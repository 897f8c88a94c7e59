package io.authcsher.lake.internal.kernel.write;

import io.authcsher.lake.internal.common.codec.Json;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.kernel.scan.Condition;
import io.authcsher.lake.internal.producer.TableWriter;
import io.authcsher.lake.internal.producer.files.RecordWriter;
import io.authcsher.lake.internal.producer.plan.WritePlan;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.schema.RecordFilter;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The instructions that each task of a {@link Transaction} is sent. It holds no key.
 *
 * @param plan the producer's plan, as JSON
 * @param required a condition that every record must meet
 */
public record WriteTask(Settings settings, String plan, @Nullable Condition required)
    implements Serializable {
  /** Starts an attempt, which reads the producer's keys itself. No two attempts share a file. */
  public Attempt start() {
    WritePlan parsed = Json.read(plan, WritePlan.class);
    return new Attempt(
        new Wiring(settings).tableWriter(),
        parsed,
        required == null ? RecordFilter.ALL : required.toFilter(parsed.schema()));
  }

  /** Turns records into files, which no reader sees until they are committed. */
  public static final class Attempt {
    private final TableWriter tables;
    private final Location table;
    private final RecordWriter writer;

    private Attempt(TableWriter tables, WritePlan plan, RecordFilter required) {
      this.tables = tables;
      this.table = plan.location();
      this.writer = tables.newWriter(plan, required);
    }

    /** Takes a value for each of the fields that the write was planned with. */
    public void write(@Nullable Object[] record) {
      writer.write(record);
    }

    public List<DataFile> finish() {
      return writer.finish();
    }

    /** Deletes the files that it has stored so far. */
    public void abort() {
      tables.discard(table, writer.stored());
    }
  }
}
