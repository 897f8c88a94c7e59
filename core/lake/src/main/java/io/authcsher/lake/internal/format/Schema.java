package io.authcsher.lake.internal.format;

import static io.authcsher.lake.internal.codec.Codecs.BOOLEAN;
import static io.authcsher.lake.internal.codec.Codecs.INT;
import static io.authcsher.lake.internal.codec.Codecs.list;
import static io.authcsher.lake.internal.codec.Text.quote;
import static java.util.Objects.requireNonNull;

import io.authcsher.lake.Field;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.codec.Codec;
import io.authcsher.lake.internal.codec.Text;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What all files of a table have in common. Names are matched without regard to case.
 *
 * @param index the clear column that each file has an index of
 * @param oneSided true if the keeper may read the protected columns
 */
public record Schema(
    List<Column> columns, Geometry geometry, @Nullable Integer index, boolean oneSided) {
  public static final Codec<Schema> CODEC =
      Codec.object(
          (schema, out) ->
              out.put("columns", list(Column.CODEC), schema.columns)
                  .put("geometry", Geometry.CODEC, schema.geometry)
                  .optional("index", INT, schema.index)
                  .put("oneSided", BOOLEAN, schema.oneSided),
          in ->
              new Schema(
                  in.get("columns", list(Column.CODEC)),
                  in.get("geometry", Geometry.CODEC),
                  in.optional("index", INT),
                  in.get("oneSided", BOOLEAN)));

  public Schema {
    columns = List.copyOf(columns);
    requireNonNull(geometry);
    if (index != null && (index < 0 || index >= columns.size())) {
      throw new IllegalArgumentException("the index is of no column");
    }
  }

  /** True if it differs only in added columns and in default encodings. */
  boolean isExtensionOf(Schema old) {
    return oneSided == old.oneSided
        && Objects.equals(index, old.index)
        && columns.size() >= old.columns.size()
        && ids().stream()
            .allMatch(
                id ->
                    id < old.columns.size()
                        ? column(id).role() == old.column(id).role()
                            && column(id).with(old.column(id).encoding()).equals(old.column(id))
                        : column(id).added() && column(id).role() != Column.Role.PARTITION);
  }

  public List<Integer> ids() {
    return IntStream.range(0, columns.size()).boxed().toList();
  }

  public Column column(int id) {
    return columns.get(id);
  }

  public List<Integer> ids(Column.Role role) {
    return IntStream.range(0, columns.size())
        .filter(id -> column(id).role() == role)
        .boxed()
        .toList();
  }

  public List<String> names() {
    return columns.stream().map(Column::name).toList();
  }

  public List<String> names(Column.Role role) {
    return ids(role).stream().map(id -> column(id).name()).toList();
  }

  public List<Field> fields() {
    return columns.stream().map(Column::field).toList();
  }

  public int idOf(String name) {
    return indexOf(names(), name);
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
