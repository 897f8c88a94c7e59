package io.authcsher.lake.internal.producer.upkeep;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.internal.producer.plan.WritePlan;
import io.authcsher.lake.internal.table.encoding.Fit;
import io.authcsher.lake.internal.table.encoding.Policy;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.schema.Column;
import io.authcsher.lake.internal.table.schema.Schema;
import java.util.Map;
import java.util.TreeMap;

/**
 * Finds what a file may still tell of a person, although none of its records meets their condition.
 */
record Traces(Schema schema) {
  /** A condition cannot test a dropped column, although the user may mean it by its name. */
  boolean inDroppedColumn(DataFile file) {
    return schema.droppedIds().stream()
        .anyMatch(
            id -> file.stores(schema, id) && schema.find(schema.column(id).name()).isPresent());
  }

  /**
   * Returns true if the file may have tight bounds. Such a bound is one record's value, and later
   * files take it over.
   */
  boolean inBounds(DataFile file) {
    return schema.ids(Column.Role.PROTECTED).stream().anyMatch(id -> mayBeTight(file, id));
  }

  /** Returns the layout for a copy of the file that has neither. */
  WritePlan.Layout without(DataFile file) {
    Map<Integer, Fit> fits =
        new TreeMap<>(WritePlan.Layout.like(schema, file.geometry(), file.encodings()).fits());
    fits.replaceAll((id, fit) -> mayBeTight(file, id) ? fit.coarse() : fit);
    return WritePlan.Layout.of(schema, file.geometry(), fits);
  }

  private boolean mayBeTight(DataFile file, int id) {
    Column column = schema.column(id);
    return file.has(id)
        && !Policy.hasRoundBounds(column.type(), file.encoding(id))
        && !file.encoding(id).range().equals(requireNonNull(column.encoding()).range());
  }
}
