package io.authcsher.lake.internal.table.definition;

import static io.authcsher.lake.internal.text.Text.quote;
import static java.util.Objects.requireNonNull;

import io.authcsher.lake.Field;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.common.codec.Options;
import io.authcsher.lake.internal.table.encoding.Bins;
import io.authcsher.lake.internal.table.encoding.Declaration;
import io.authcsher.lake.internal.table.encoding.Encoding;
import io.authcsher.lake.internal.table.encoding.Profile;
import io.authcsher.lake.internal.table.encoding.Widening;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.lake.internal.table.schema.Column;
import io.authcsher.lake.internal.table.schema.Schema;
import io.authcsher.lake.internal.table.schema.Traits;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Changes a table's schema step by step, in ways that leave all of its files readable. An option
 * for a column that does not exist yet waits among the properties until that column is added.
 */
public final class SchemaEditor {
  private static final int MAX_COLUMNS = 1024;
  private static final int MAX_COLUMNS_EVER = 4 * MAX_COLUMNS;
  private static final int MAX_NAME_LENGTH = 255;
  private static final String CLEAR = "clear";

  private final Snapshot table;
  private final ZoneId zone;
  private final List<Column> columns;
  private final List<Integer> ids;
  private final Map<String, String> properties;
  private @Nullable Integer index;

  public SchemaEditor(Snapshot table, ZoneId zone) {
    this.table = table;
    this.zone = zone;
    this.columns = new ArrayList<>(table.schema().columns());
    this.ids = new ArrayList<>(table.schema().ids());
    this.properties = new TreeMap<>(table.schema().properties());
    this.index = table.schema().index();
  }

  public Schema schema() {
    return new Schema(
        columns, ids, table.schema().geometry(), index, table.schema().oneSided(), properties);
  }

  /** Adds a column under the options that wait for it. */
  public void add(Field field, Traits traits) {
    Map<String, String> waiting = new TreeMap<>(properties);
    waiting.keySet().removeIf(name -> !isAbout(name, field.name()));
    add(
        TableOptions.declarationOf(field, new Options(waiting), zone),
        waitingClear().stream().anyMatch(field.name()::equalsIgnoreCase),
        traits);
  }

  public void drop(String name) {
    int id = schema().idOf(name);
    if (columns.get(id).role() == Column.Role.PARTITION || ids.size() == 1) {
      throw new InvalidInputException(
          "Column %s is a partition column or the only one, and cannot be dropped. Write a new table without it."
              .formatted(quote(name)));
    }
    ids.remove(Integer.valueOf(id));
    index = Objects.equals(index, id) ? null : index;
  }

  public void rename(String name, String newName) {
    change(name, column -> column.named(newName));
    requireUsable(schema().names());
  }

  /** Puts a column after another, or else first. */
  public void move(String name, @Nullable String after) {
    Integer id = schema().idOf(name);
    Integer before = after == null ? null : schema().idOf(after);
    if (!id.equals(before)) {
      ids.remove(id);
      ids.add(before == null ? 0 : ids.indexOf(before) + 1, id);
    }
  }

  public void widen(String name, ValueType type) {
    int id = schema().idOf(name);
    Column column = columns.get(id);
    // The log has partition values and bins as text, which a float and a double read differently.
    boolean asText =
        column.role() == Column.Role.PARTITION
            ? column.type().isFloatingPoint()
            : Objects.equals(index, id) || column.bins() != null;
    if (!Widening.isLossless(column.type(), type)
        || (asText && type.isFloatingPoint() && !type.equals(column.type()))) {
      throw new InvalidInputException(
          "Column %s cannot change from %s to %s without changing what is stored. Add a column of that type, or write a new table."
              .formatted(quote(name), column.type(), type));
    }
    columns.set(id, column.grownTo(type, column.bins()));
  }

  public void describe(String name, UnaryOperator<Traits> step) {
    change(name, column -> column.with(step.apply(column.traits())));
  }

  /** Sets a property, or declares what the write option of that name does. Null unsets it. */
  public void set(String name, @Nullable String value) {
    Optional<Column> about = TableOptions.columnOf(name).flatMap(schema()::find).map(columns::get);
    if (about.isPresent()) {
      declareByOption(about.get(), name, value);
    } else if (name.equalsIgnoreCase(CLEAR)) {
      setClear(
          value == null
              ? List.of()
              : requireNonNull(new Options(Map.of(CLEAR, value)).names(CLEAR)));
    } else if (TableOptions.isLasting(name) && TableOptions.columnOf(name).isEmpty()) {
      throw new InvalidInputException(
          "The option %s is fixed when a table is created. Write a new table to change it."
              .formatted(quote(name)));
    } else if (value == null) {
      properties.remove(name);
    } else {
      properties.put(name, value);
    }
  }

  public void add(Declaration declaration, boolean clear, Traits traits) {
    String name = declaration.field().name();
    if (traits.required() || Boolean.FALSE.equals(declaration.nullable())) {
      throw mustAllowNull(name);
    }
    if (columns.size() >= MAX_COLUMNS_EVER) {
      throw new InvalidInputException(
          "A table can have had at most 4096 columns, counting dropped ones. Write a new table.");
    }
    columns.add(
        NewColumns.of(
            declaration,
            NewColumns.storedName(name, columns.stream().map(Column::storedName).toList()),
            clear ? Column.Role.CLEAR : Column.Role.PROTECTED,
            traits,
            true,
            true));
    ids.add(columns.size() - 1);
    requireUsable(schema().names());
    properties.keySet().removeIf(option -> isAbout(option, name));
    waitForClear(waitingClear().stream().filter(other -> !other.equalsIgnoreCase(name)).toList());
  }

  /** Gives a clear column any type, if it has held only NULLs. Returns false if it has not. */
  public boolean retypeIfEmpty(Field field) {
    int id = schema().idOf(field.name());
    Column old = columns.get(id);
    if (old.role() != Column.Role.CLEAR
        || Objects.equals(index, id)
        || old.traits().required()
        || !table.hasOnlyNulls(id)) {
      return false;
    }
    int position = ids.indexOf(id);
    ids.remove(position);
    add(Declaration.none(new Field(old.name(), field.type())), true, Traits.NONE);
    ids.add(position, ids.remove(ids.size() - 1));
    return true;
  }

  /** Adds the declared categories or edges that the column lacks. */
  public void addBins(Declaration declaration) {
    change(
        declaration.field().name(),
        column -> {
          NewColumns.requireNoStrayDeclaration(declaration, column.role());
          Bins declared = NewColumns.binsOf(declaration, column.traits());
          Bins known = column.bins();
          Bins all =
              known == null || declared == null ? declared : known.and(declared, column.field());
          return all == null || all.equals(known) ? column : column.grownTo(column.type(), all);
        });
  }

  /** Makes the declared bounds, scale and nullability the table's own. */
  public void adopt(Declaration declaration) {
    change(
        declaration.field().name(),
        column -> {
          Encoding usual = column.encoding();
          if (usual == null || declaration.isEmpty()) {
            return column;
          }
          if (column.added() && Boolean.FALSE.equals(declaration.nullable())) {
            throw mustAllowNull(column.name());
          }
          return column.with(
              declaration
                  .about(column.field())
                  .fit(
                      new Declaration.Earlier(column.policy(), usual, null),
                      Profile.EMPTY,
                      usual.nullable(),
                      column.bins()));
        });
  }

  public static void requireUsable(List<String> names) {
    if (names.size() > MAX_COLUMNS) {
      throw new InvalidInputException(
          "A table has at most 1024 columns. Split the data into several tables.");
    }
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (String name : names) {
      if (name.isEmpty() || name.length() > MAX_NAME_LENGTH) {
        throw new InvalidInputException(
            "A column's name must have 1 to 255 characters. Rename %s.".formatted(quote(name)));
      }
      if (!seen.add(name)) {
        throw new InvalidInputException(
            "Two columns are named %s, in the same or another case. Rename one."
                .formatted(quote(name)));
      }
    }
  }

  public static InvalidInputException mustAllowNull(String column) {
    return new InvalidInputException(
        "Column %s is added to a table, so it must allow NULL. Leave out NOT NULL and its option nullable."
            .formatted(quote(column)));
  }

  private void declareByOption(Column column, String option, @Nullable String value) {
    if (value == null) {
      throw new InvalidInputException(
          "The option %s cannot be unset. Bounds can be set to 'inferred', and nullable to 'true'."
              .formatted(quote(option)));
    }
    Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    options.put(option, value);
    Bins known = column.bins();
    if (known != null && options.containsKey("compact." + column.name())) {
      // Properties are set one at a time, and this one says how the categories are stored.
      options.put("categories." + column.name(), Options.join(known.values()));
    }
    Declaration declaration =
        TableOptions.declarationOf(column.field(), new Options(options), zone);
    addBins(declaration);
    adopt(declaration);
  }

  private void setClear(List<String> names) {
    Schema now = schema();
    for (String name : names) {
      if (now.find(name).filter(id -> now.column(id).role() == Column.Role.PROTECTED).isPresent()) {
        throw new InvalidInputException(
            "Column %s is protected, and stays so. Write a new table to store it in the clear."
                .formatted(quote(name)));
      }
    }
    waitForClear(names.stream().filter(name -> now.find(name).isEmpty()).toList());
  }

  private List<String> waitingClear() {
    return Objects.requireNonNullElse(
        new Options(Map.of(CLEAR, properties.getOrDefault(CLEAR, ""))).names(CLEAR), List.of());
  }

  private void waitForClear(List<String> names) {
    properties.compute(CLEAR, (key, old) -> names.isEmpty() ? null : Options.join(names));
  }

  private void change(String name, UnaryOperator<Column> step) {
    int id = schema().idOf(name);
    columns.set(id, step.apply(columns.get(id)));
  }

  private static boolean isAbout(String option, String column) {
    return TableOptions.columnOf(option).filter(column::equalsIgnoreCase).isPresent();
  }
}
