package io.authcsher.lake.internal.producer.plan;

import io.authcsher.lake.Field;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.codec.Options;
import io.authcsher.lake.internal.table.definition.SchemaEditor;
import io.authcsher.lake.internal.table.definition.TableOptions;
import io.authcsher.lake.internal.table.encoding.Declaration;
import io.authcsher.lake.internal.table.schema.Column;
import io.authcsher.lake.internal.table.schema.Geometry;
import io.authcsher.lake.internal.table.schema.Schema;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The user's options for a write. Whatever is null was not given. */
public record WriteOptions(
    List<Field> fields,
    @Nullable List<String> clear,
    @Nullable List<String> partitionBy,
    List<String> renamed,
    @Nullable Geometry geometry,
    @Nullable String index,
    @Nullable Boolean oneSided,
    boolean mergeSchema,
    boolean widenTypes,
    boolean dynamic,
    OtherProducers others,
    List<Declaration> declarations) {

  public static WriteOptions parse(
      List<Field> fields, Map<String, String> given, ZoneId zone, OtherProducers others) {
    SchemaEditor.requireUsable(fields.stream().map(Field::name).toList());
    Options options = new Options(given);
    List<Declaration> declarations =
        fields.stream().map(field -> TableOptions.declarationOf(field, options, zone)).toList();
    boolean mergeSchema = Boolean.TRUE.equals(options.flag("mergeSchema"));
    boolean widenTypes = Boolean.TRUE.equals(options.flag("widenTypes"));
    WriteOptions parsed =
        new WriteOptions(
            fields,
            options.names("clear"),
            options.names("partitionBy"),
            Objects.requireNonNullElse(options.names("renamed"), List.of()),
            geometry(options),
            options.text("index"),
            options.flag("oneSided"),
            mergeSchema,
            mergeSchema || widenTypes,
            options
                .choice("partitionOverwriteMode", List.of("static", "dynamic"))
                .equals("dynamic"),
            OtherProducers.of(options, others),
            declarations);
    options.requireAllRead(KnownWriteOptions.ALL);
    return parsed;
  }

  /** Returns the role of each field that is new. Only what the user named is left unprotected. */
  List<Column.Role> roles() {
    Set<Integer> partitions = positions(partitionBy);
    Set<Integer> inClear = positions(clear);
    return IntStream.range(0, fields.size())
        .mapToObj(
            position ->
                partitions.contains(position)
                    ? Column.Role.PARTITION
                    : inClear.contains(position) ? Column.Role.CLEAR : Column.Role.PROTECTED)
        .toList();
  }

  Set<Integer> positions(@Nullable List<String> names) {
    List<String> all = fields.stream().map(Field::name).toList();
    return names == null
        ? Set.of()
        : names.stream().map(name -> Schema.indexOf(all, name)).collect(Collectors.toSet());
  }

  private static @Nullable Geometry geometry(Options options) {
    Boolean batched = options.flag("batched");
    Integer depth = options.integer("stripe.depth");
    Integer lanes = options.integer("stripe.lanes");
    if (batched == null && depth == null && lanes == null) {
      return null;
    }
    int defaultDepth = Boolean.FALSE.equals(batched) ? 1 : Geometry.DEFAULT.depth();
    Geometry geometry =
        new Geometry(
            depth != null ? depth : defaultDepth, lanes != null ? lanes : Geometry.DEFAULT.lanes());
    if (batched != null && batched != geometry.isBatched()) {
      throw new InvalidInputException(
          "The options batched and stripe.depth disagree: a depth of 1 means unbatched. Give only"
              + " one.");
    }
    return geometry;
  }
}
