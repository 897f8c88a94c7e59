package io.authcsher.lake.internal.producer.plan;

import static io.authcsher.lake.internal.text.Text.quote;
import static java.util.Objects.requireNonNull;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.table.definition.NewColumns;
import io.authcsher.lake.internal.table.definition.SchemaEditor;
import io.authcsher.lake.internal.table.definition.Source;
import io.authcsher.lake.internal.table.encoding.Declaration;
import io.authcsher.lake.internal.table.encoding.Encoding;
import io.authcsher.lake.internal.table.encoding.Fit;
import io.authcsher.lake.internal.table.encoding.NumberRange;
import io.authcsher.lake.internal.table.encoding.Policy;
import io.authcsher.lake.internal.table.encoding.Profile;
import io.authcsher.lake.internal.table.encoding.ValueRange;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.lake.internal.table.schema.Column;
import io.authcsher.lake.internal.table.schema.Geometry;
import io.authcsher.lake.internal.table.schema.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Settles the schema of a new table, and the encodings of any write. */
public final class WritePlanner {
  private static final Logger LOG = LoggerFactory.getLogger(WritePlanner.class);

  private WritePlanner() {}

  /** Columns keep the stored names that they had in the replaced schema, which grants refer to. */
  public static Schema newSchema(WriteOptions options, Source source, Schema replaced) {
    List<Column.Role> roles = options.roles();
    List<Integer> ids = IntStream.range(0, roles.size()).boxed().toList();
    List<Declaration> protectedOnes =
        ids.stream()
            .filter(id -> roles.get(id) == Column.Role.PROTECTED)
            .map(options.declarations()::get)
            .toList();
    NewColumns.requireProtectable(protectedOnes);
    if (protectedOnes.isEmpty()) {
      throw new InvalidInputException(
          "No column would be protected. Name fewer in 'clear' and 'partitionBy', or use a plain"
              + " format.");
    }
    List<String> taken =
        new ArrayList<>(replaced.columns().stream().map(Column::storedName).toList());
    List<Column> columns = new ArrayList<>();
    for (int id : ids) {
      String name = options.fields().get(id).name();
      String storedName =
          replaced
              .find(name)
              .map(old -> replaced.column(old).storedName())
              .orElseGet(() -> NewColumns.storedName(name, taken));
      taken.add(storedName);
      columns.add(
          NewColumns.of(
              options.declarations().get(id),
              storedName,
              roles.get(id),
              source.traits(id),
              source.mayBeNull(id),
              false));
    }
    return new Schema(
        columns,
        ids,
        Objects.requireNonNullElse(options.geometry(), Geometry.DEFAULT),
        indexOf(columns, options.index()),
        Boolean.TRUE.equals(options.oneSided()),
        source.properties());
  }

  /** Reads the records once if any column's bounds depend on them. */
  public static WritePlan.Layout layout(
      Schema schema,
      @Nullable Snapshot table,
      List<Integer> inputs,
      WriteOptions options,
      Source source,
      boolean owns) {
    IntFunction<Policy> policy =
        id -> owns ? schema.column(id).policy() : schema.column(id).policy().forOthers();
    IntFunction<Declaration> declared =
        id -> declarationFor(schema.column(id), inputs.get(id), options);
    List<Integer> protectedOnes = schema.ids(Column.Role.PROTECTED);
    List<Integer> inferred =
        protectedOnes.stream()
            .filter(id -> inputs.get(id) >= 0)
            .filter(id -> declared.apply(id).infersBounds(policy.apply(id)))
            .toList();
    boolean profiled =
        table == null
            || source.isRepeatable()
            || inferred.stream()
                .anyMatch(
                    id ->
                        declared.apply(id).over(policy.apply(id)).bounds() == Policy.Bounds.TIGHT);
    List<Profile> profiles =
        (profiled && !inferred.isEmpty() ? source : Source.UNKNOWN)
            .profile(inferred.stream().map(inputs::get).toList());
    Map<Integer, Fit> fits = new TreeMap<>();
    for (int id : protectedOnes) {
      Column column = schema.column(id);
      Encoding latest = table == null ? null : latestEncoding(table.files(), id);
      Fit fit =
          declared
              .apply(id)
              .fit(
                  new Declaration.Earlier(
                      policy.apply(id), requireNonNull(column.encoding()), latest),
                  inferred.contains(id) ? profiles.get(inferred.indexOf(id)) : Profile.EMPTY,
                  column.added()
                      || (!column.traits().required()
                          && (inputs.get(id) < 0
                              || requireNonNull(column.encoding()).nullable()
                              || source.mayBeNull(inputs.get(id)))),
                  column.bins());
      if (column.added() && !fit.encoding().nullable()) {
        throw SchemaEditor.mustAllowNull(column.name());
      }
      fits.put(id, fit);
      NumberRange bounds = fit.encoding().range();
      if (inferred.contains(id) && (latest == null || !latest.range().equals(bounds))) {
        LOG.info(
            "Column {} is protected. Only its bounds are public: it can hold {}",
            quote(column.name()),
            bounds.toText(column.type()));
      }
    }
    return new WritePlan.Layout(
        Objects.requireNonNullElse(options.geometry(), schema.geometry()), fits, inputs);
  }

  static @Nullable Integer indexOf(List<Column> columns, @Nullable String name) {
    if (name == null) {
      return null;
    }
    int id = Schema.indexOf(columns.stream().map(Column::name).toList(), name);
    if (columns.get(id).role() != Column.Role.CLEAR
        || !ValueRange.isOrdered(columns.get(id).type())) {
      throw new InvalidInputException(
          "Column %s cannot have an index. Choose one that is named in 'clear', and holds neither floats nor bytes."
              .formatted(quote(name)));
    }
    return id;
  }

  private static Declaration declarationFor(Column column, int input, WriteOptions options) {
    return input < 0
        ? Declaration.none(column.field())
        : options.declarations().get(input).about(column.field());
  }

  private static @Nullable Encoding latestEncoding(List<DataFile> files, int column) {
    return files.isEmpty() ? null : files.get(files.size() - 1).encodings().get(column);
  }
}
