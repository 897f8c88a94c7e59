package io.authcsher.lake.internal.api;

import io.authcsher.lake.Appender;
import io.authcsher.lake.Field;
import io.authcsher.lake.internal.producer.TableWriter;
import io.authcsher.lake.internal.producer.commit.Change;
import io.authcsher.lake.internal.producer.plan.WritePlan;
import io.authcsher.lake.internal.table.encoding.Values;
import io.authcsher.lake.internal.table.file.DataFile;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps one write plan up to date from commit to commit. */
final class LakeAppender extends Appender {
  private final TableWriter tables;
  private volatile WritePlan plan;

  LakeAppender(TableWriter tables, WritePlan plan) {
    this.tables = tables;
    this.plan = plan;
  }

  @Override
  public void append(@Nullable Object... record) {
    appendAll(Collections.singletonList(record));
  }

  @Override
  public void appendAll(List<@Nullable Object[]> records) {
    WritePlan current = tables.renewed(plan);
    List<Field> fields = current.schema().fields();
    records.forEach(record -> Values.checked(fields, record));
    List<DataFile> files = tables.write(current, records);
    tables.commit(current, Change.adding(files));
    plan = current.after(files);
  }
}
