package io.authcsher.lake.internal.producer.plan;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.WriteMode;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.table.encoding.Encoding;
import io.authcsher.lake.internal.table.encoding.Fit;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.log.Action;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.lake.internal.table.schema.Column;
import io.authcsher.lake.internal.table.schema.Geometry;
import io.authcsher.lake.internal.table.schema.Schema;
import io.authcsher.lake.internal.table.schema.Table;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Holds all that the writers of one commit must agree on. It holds no key.
 *
 * @param plannedAt the table's version before any of the write's files existed, or -1
 * @param previous the table's schema then, or absent if the commit creates or replaces the table
 */
public record WritePlan(
    Table table,
    WriteMode mode,
    Action action,
    OtherProducers others,
    long plannedAt,
    @Nullable Schema previous,
    Layout layout) {

  /**
   * Says how records become files.
   *
   * @param fits the protected columns' encodings to start with, by id
   * @param inputs each column's position in the caller's records by id, or -1 for NULL
   */
  public record Layout(Geometry geometry, Map<Integer, Fit> fits, List<Integer> inputs) {
    /** Returns the layout for records in the schema's own order, which such encodings hold. */
    public static Layout like(Schema schema, Geometry geometry, Map<Integer, Encoding> stored) {
      Map<Integer, Fit> fits = new TreeMap<>();
      for (int id : schema.ids(Column.Role.PROTECTED)) {
        Column column = schema.column(id);
        fits.put(id, column.fitLike(stored.getOrDefault(id, requireNonNull(column.encoding()))));
      }
      return of(schema, geometry, fits);
    }

    public static Layout of(Schema schema, Geometry geometry, Map<Integer, Fit> fits) {
      return new Layout(
          geometry,
          fits,
          IntStream.range(0, schema.columns().size()).mapToObj(schema.ids()::indexOf).toList());
    }
  }

  /** Returns the plan of a change that keeps the table's schema. */
  public static WritePlan within(Snapshot table, Action action) {
    Schema schema = table.schema();
    return new WritePlan(
        table.table(),
        WriteMode.APPEND,
        action,
        OtherProducers.REFUSE,
        table.head().version(),
        schema,
        Layout.like(schema, schema.geometry(), Map.of()));
  }

  public Location location() {
    return table.location();
  }

  public Schema schema() {
    return table.schema();
  }

  public boolean startsTable() {
    return previous == null;
  }

  /** Returns the plan under another action. A write that starts a table keeps its own. */
  public WritePlan as(Action other) {
    return startsTable()
        ? this
        : new WritePlan(table, mode, other, others, plannedAt, previous, layout);
  }

  /** Returns the plan of an append whose records depend on what that version of the table holds. */
  public WritePlan merging(long version) {
    return as(Action.MERGE).at(Math.min(version, plannedAt));
  }

  public WritePlan with(OtherProducers choice) {
    return new WritePlan(table, mode, action, choice, plannedAt, previous, layout);
  }

  public WritePlan to(Schema next) {
    return new WritePlan(
        new Table(location(), table.id(), next), mode, action, others, plannedAt, previous, layout);
  }

  public WritePlan at(long version) {
    return new WritePlan(table, mode, action, others, version, previous, layout);
  }

  /**
   * Returns the plan for more records once those files are committed. Its bounds start from theirs,
   * so that each small file does not show the size of its own values.
   */
  public WritePlan after(List<DataFile> files) {
    Map<Integer, Fit> fits = new TreeMap<>(layout.fits());
    for (DataFile file : files) {
      fits.replaceAll((id, fit) -> new Fit(fit.field(), fit.policy(), file.encoding(id)));
    }
    return new WritePlan(
        table,
        mode,
        action,
        others,
        plannedAt,
        schema(),
        new Layout(layout.geometry(), fits, layout.inputs()));
  }
}
