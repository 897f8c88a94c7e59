package io.authcsher.lake.internal.table.schema;

import static io.authcsher.lake.internal.common.codec.Codecs.BOOLEAN;
import static io.authcsher.lake.internal.common.codec.Codecs.INT;
import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;
import static io.authcsher.lake.internal.common.codec.Codecs.list;
import static io.authcsher.lake.internal.text.Text.quote;
import static java.util.Objects.requireNonNull;

import io.authcsher.lake.Field;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.codec.Codecs;
import io.authcsher.lake.internal.text.Text;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Holds what all files of a table have in common. Names are matched without regard to case.
 *
 * @param columns every column that the table has had. A column's id is its position here.
 * @param ids the columns that have not been dropped, in the order in which users see them
 * @param index the clear column that each file has an index of
 * @param oneSided true if the keeper may read the protected columns
 * @param properties the user's notes on the table
 */
public record Schema(
    List<Column> columns,
    List<Integer> ids,
    Geometry geometry,
    @Nullable Integer index,
    boolean oneSided,
    Map<String, String> properties) {
  public static final Schema EMPTY =
      new Schema(List.of(), List.of(), Geometry.DEFAULT, null, false, Map.of());

  public static final Codec<Schema> CODEC =
      Codec.object(
          (schema, out) ->
              out.put("columns", list(Column.CODEC), schema.columns)
                  .put("ids", list(INT), schema.ids)
                  .put("geometry", Geometry.CODEC, schema.geometry)
                  .optional("index", INT, schema.index)
                  .put("oneSided", BOOLEAN, schema.oneSided)
                  .put("properties", Codecs.map(TEXT), new TreeMap<>(schema.properties)),
          in -> {
            List<Column> columns = in.get("columns", list(Column.CODEC));
            return new Schema(
                columns,
                in.getOrDefault(
                    "ids", list(INT), IntStream.range(0, columns.size()).boxed().toList()),
                in.get("geometry", Geometry.CODEC),
                in.optional("index", INT),
                in.get("oneSided", BOOLEAN),
                in.getOrDefault("properties", Codecs.map(TEXT), Map.of()));
          });

  public Schema {
    columns = List.copyOf(columns);
    ids = List.copyOf(ids);
    properties = Map.copyOf(properties);
    requireNonNull(geometry);
    int count = columns.size();
    if (ids.stream().filter(id -> id >= 0 && id < count).distinct().count() != ids.size()
        || (index != null && !ids.contains(index))) {
      throw new IllegalArgumentException("an id or the index is of no column");
    }
  }

  /** Returns true if every file of the old schema can be read with this one. */
  public boolean isExtensionOf(Schema old) {
    int known = old.columns.size();
    Set<Integer> live = Set.copyOf(old.ids);
    return oneSided == old.oneSided
        && (index == null || index.equals(old.index))
        && columns.size() >= known
        && ids.containsAll(old.ids(Column.Role.PARTITION))
        && ids.stream().allMatch(id -> id >= known || live.contains(id))
        && IntStream.range(0, columns.size())
            .allMatch(
                id ->
                    id < known
                        ? column(id).isExtensionOf(old.column(id))
                        : column(id).added() && column(id).role() != Column.Role.PARTITION);
  }

  public List<Integer> droppedIds() {
    Set<Integer> live = Set.copyOf(ids);
    return IntStream.range(0, columns.size()).filter(id -> !live.contains(id)).boxed().toList();
  }

  public Column column(int id) {
    return columns.get(id);
  }

  public List<Integer> ids(Column.Role role) {
    return ids.stream().filter(id -> column(id).role() == role).toList();
  }

  public List<String> names() {
    return ids.stream().map(id -> column(id).name()).toList();
  }

  public List<String> names(Column.Role role) {
    return ids(role).stream().map(id -> column(id).name()).toList();
  }

  public List<Field> fields() {
    return ids.stream().map(id -> column(id).field()).toList();
  }

  public Optional<Integer> find(String name) {
    return ids.stream().filter(id -> column(id).name().equalsIgnoreCase(name)).findFirst();
  }

  public int idOf(String name) {
    return ids.get(indexOf(names(), name));
  }

  public static int indexOf(List<String> names, String name) {
    return IntStream.range(0, names.size())
        .filter(index -> names.get(index).equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                new InvalidInputException(
                    "There is no column %s. The columns are %s."
                        .formatted(quote(name), Text.quoteAll(names))));
  }
}
