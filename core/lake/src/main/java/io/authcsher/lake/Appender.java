package io.authcsher.lake;

import io.authcsher.lake.internal.encoding.Values;
import io.authcsher.lake.internal.format.DataFile;
import io.authcsher.lake.internal.producer.Change;
import io.authcsher.lake.internal.producer.TableWriter;
import io.authcsher.lake.internal.producer.WritePlan;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds records to one table, a commit at a time, without reading its log again. Thread-safe. */
public final class Appender {
  private final TableWriter tables;
  private volatile WritePlan plan;

  Appender(TableWriter tables, WritePlan plan) {
    this.tables = tables;
    this.plan = plan;
  }

  /** Takes a value for each of the table's columns, and returns once the record is durable. */
  public void append(@Nullable Object... record) {
    appendAll(Collections.singletonList(record));
  }

  /** Commits all of them or none. */
  public void appendAll(List<@Nullable Object[]> records) {
    WritePlan current = tables.renewed(plan);
    List<Field> fields = current.schema().fields();
    records.forEach(record -> Values.checked(fields, record));
    List<DataFile> files = tables.write(current, records);
    tables.commit(current, Change.adding(files));
    plan = current.after(files);
  }
}
