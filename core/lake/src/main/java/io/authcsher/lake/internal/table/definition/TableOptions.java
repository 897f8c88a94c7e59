package io.authcsher.lake.internal.table.definition;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.Field;
import io.authcsher.lake.internal.common.codec.Options;
import io.authcsher.lake.internal.table.encoding.Bins;
import io.authcsher.lake.internal.table.encoding.Declaration;
import io.authcsher.lake.internal.table.encoding.Encoding;
import io.authcsher.lake.internal.table.encoding.Policy;
import io.authcsher.lake.internal.table.encoding.Values;
import io.authcsher.lake.internal.table.schema.Column;
import io.authcsher.lake.internal.table.schema.Geometry;
import io.authcsher.lake.internal.table.schema.Schema;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The write options that define a table, and that a catalog shows as its properties. */
public final class TableOptions {
  private static final Pattern OF_A_COLUMN =
      Pattern.compile(
          "(?:bounds|scale|nullable|categories|buckets|compact)\\.(.+)",
          Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

  private static final List<String> OF_A_TABLE =
      List.of(
          "clear",
          "partitionBy",
          "renamed",
          "index",
          "oneSided",
          "batched",
          "stripe.depth",
          "stripe.lanes");

  private TableOptions() {}

  /** Returns true for an option that holds for all writes to a table, and not for one alone. */
  public static boolean isLasting(String name) {
    return OF_A_TABLE.stream().anyMatch(name::equalsIgnoreCase) || columnOf(name).isPresent();
  }

  /** Returns the column that an option is about. */
  public static Optional<String> columnOf(String option) {
    return Optional.of(OF_A_COLUMN.matcher(option))
        .filter(Matcher::matches)
        .map(name -> name.group(1));
  }

  public static Declaration declarationOf(Field field, Options options, ZoneId zone) {
    return new Declaration(
        field,
        options.text("bounds." + field.name()),
        options.integer("scale." + field.name()),
        options.flag("nullable." + field.name()),
        Bins.declared(
            field,
            options.names("categories." + field.name()),
            options.names("buckets." + field.name()),
            Boolean.TRUE.equals(options.flag("compact." + field.name())),
            zone),
        zone);
  }

  /** Returns the user's own properties, and the options that would make the table again. */
  public static Map<String, String> of(Schema schema) {
    Map<String, String> all = new TreeMap<>(schema.properties());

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
