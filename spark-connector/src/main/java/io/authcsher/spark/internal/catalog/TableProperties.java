package io.authcsher.spark.internal.catalog;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.internal.common.codec.Options;
import io.authcsher.lake.internal.table.encoding.Bins;
import io.authcsher.lake.internal.table.encoding.Encoding;
import io.authcsher.lake.internal.table.encoding.Policy;
import io.authcsher.lake.internal.table.encoding.Values;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.lake.internal.table.schema.Column;
import io.authcsher.lake.internal.table.schema.Geometry;
import io.authcsher.lake.internal.table.schema.Schema;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.spark.sql.connector.catalog.TableCatalog;

/** A table's properties: the user's own, and the write options that would make the table again. */
final class TableProperties {
  private TableProperties() {}

  static Map<String, String> of(Snapshot table) {
    Schema schema = table.schema();
    Map<String, String> all = new TreeMap<>(schema.properties());
    all.put(TableCatalog.PROP_OWNER, table.head().owner());
    List<String> clear = schema.names(Column.Role.CLEAR);
    if (!clear.isEmpty()) {
      all.merge("clear", listOf(clear), (waiting, stored) -> stored + "," + waiting);
    }
    if (schema.index() != null) {
      all.put("index", schema.column(schema.index()).name());
    }
    if (schema.oneSided()) {
      all.put("oneSided", "true");
    }
    if (!schema.geometry().equals(Geometry.DEFAULT)) {
      all.put("stripe.depth", String.valueOf(schema.geometry().depth()));
      all.put("stripe.lanes", String.valueOf(schema.geometry().lanes()));
    }
    schema.ids(Column.Role.PROTECTED).forEach(id -> addOptions(schema.column(id), all));
    return all;
  }

  private static void addOptions(Column column, Map<String, String> all) {
    Encoding usual = requireNonNull(column.encoding());
    Policy policy = column.policy();
    if (policy.bounds() != Policy.Bounds.INFERRED) {
      all.put(
          "bounds." + column.name(),
          policy.bounds() == Policy.Bounds.TIGHT ? "tight" : usual.range().toText(column.type()));
    }
    if (policy.rounds()) {
      all.put("scale." + column.name(), String.valueOf(usual.scale()));
    }
    if (policy.refusesNulls()) {
      all.put("nullable." + column.name(), "false");
    }
    Bins bins = column.bins();
    if (bins != null) {
      all.put(
          (bins.buckets() ? "buckets." : "categories.") + column.name(),
          listOf(bins.typed(column.type()).stream().map(Values::toText).toList()));
      if (bins.compact()) {
        all.put("compact." + column.name(), "true");
      }
    }
  }

  private static String listOf(List<String> names) {
    return names.stream()
        .map(name -> name.matches("[\\w.:-]+") ? name : Options.join(List.of(name)))
        .collect(Collectors.joining(","));
  }
}
