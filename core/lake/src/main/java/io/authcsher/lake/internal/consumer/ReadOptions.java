package io.authcsher.lake.internal.consumer;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.codec.Options;
import io.authcsher.lake.internal.consumer.arrange.Picks;
import io.authcsher.lake.internal.table.encoding.Values;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.log.AsOf;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.lake.internal.table.schema.Column;
import io.authcsher.lake.internal.table.schema.Schema;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The user's options for a read. Whatever is null was not given.
 *
 * @param maxError the most that a value may be off by, or 0 for exact values
 */
public record ReadOptions(
    View view,
    AsOf asOf,
    @Nullable String application,
    @Nullable Integer depth,
    @Nullable Double maxError,
    boolean bootstrap,
    List<String> groupBy,
    @Nullable String key,
    @Nullable List<String> keys) {
  public enum View {
    /** A row is a block of records. */
    BLOCKS,
    /** A row is part of a group's sums, added up within the scan. */
    SUMS,
    /** A row is a record, for its producer. */
    CLEAR,
    /** A row is a record, whose protected columns only a compiled query can use. */
    RECORDS
  }

  public static ReadOptions parse(Map<String, String> given) {
    Options options = new Options(given);
    View view =
        View.valueOf(
            options
                .choice("view", List.of("blocks", "sums", "clear", "records"))
                .toUpperCase(Locale.ROOT));
    AsOf asOf = AsOf.of(options);
    if (view == View.CLEAR || view == View.RECORDS) {
      options.requireAllRead("only view, versionAsOf and timestampAsOf, for a view of records");
      return new ReadOptions(view, asOf, null, null, 0.0, false, List.of(), null, null);
    }
    ReadOptions parsed =
        new ReadOptions(
            view,
            asOf,
            options.text("application"),
            options.integer("depth"),
            maxErrorOf(options.text("precision")),
            Boolean.TRUE.equals(options.flag("bootstrap")),
            Objects.requireNonNullElse(options.names("groupBy"), List.of()),
            options.text("keyColumn"),
            options.names("keys"));
    options.requireAllRead(KnownReadOptions.ALL);
    if (parsed.key() != null && parsed.keys() == null) {
      throw new InvalidInputException(
          "The option 'keyColumn' names the column for the option 'keys'. Give both.");
    }
    return parsed;
  }

  /** Returns the blocks of the same records, in which each of those clear columns has one value. */
  public ReadOptions inBlocks(List<String> groups) {
    return new ReadOptions(View.BLOCKS, asOf, application, null, null, false, groups, null, null);
  }

  public ReadOptions inRecords() {
    return new ReadOptions(
        View.RECORDS, asOf, application, null, 0.0, false, List.of(), null, null);
  }

  public static ReadOptions ofRecords(AsOf when) {
    return new ReadOptions(View.RECORDS, when, null, null, 0.0, false, List.of(), null, null);
  }

  private static @Nullable Double maxErrorOf(@Nullable String precision) {
    if (precision == null) {
      return null;
    }
    if (precision.strip().equalsIgnoreCase("approximate")) {
      return Double.POSITIVE_INFINITY;
    }
    if (precision.strip().equalsIgnoreCase("exact")) {
      return 0.0;
    }
    try {
      return Values.parseDecimal(precision.strip()).abs().doubleValue();
    } catch (NumberFormatException e) {
      throw new InvalidInputException(
          "The option 'precision' must be 'exact', 'approximate', or the most that a value may be"
              + " off by, such as 0.001.");
    }
  }

  @Nullable Picks picks(Schema schema) {
    return keys == null ? null : Picks.of(schema, key, keys);
  }

  /** Leaves out the files that cannot hold any of the keys. */
  public List<DataFile> candidates(Snapshot table) {
    Picks picks = picks(table.schema());
    if (picks == null) {
      return table.files();
    }
    Function<DataFile, Map<Object, Integer>> keysIn = picks.candidates(table.schema());
    return table.files().stream().filter(file -> !keysIn.apply(file).isEmpty()).toList();
  }

  public boolean exact() {
    return maxError != null && maxError == 0;
  }

  /**
   * Returns true if no precision was named, so that a column has an exact and an approximate twin.
   */
  public boolean hasTwins() {
    return maxError == null;
  }

  /** Blocks allow one multiplication unless they are exact or more are asked for. */
  public int depthOrDefault() {
    return depth != null ? depth : (view == View.SUMS || exact()) ? 0 : 1;
  }

  /** Returns the columns that have one value in a row: partition columns, and those grouped by. */
  public List<Integer> scalarColumns(Schema schema) {
    Set<Integer> ids = new TreeSet<>(schema.ids(Column.Role.PARTITION));
    for (String name : groupBy) {
      if (schema.column(schema.idOf(name)).role() == Column.Role.PROTECTED) {
        throw new InvalidInputException(
            "Column %s is protected, so a consumer cannot group by it. Group by a clear column."
                .formatted(quote(name)));
      }
      ids.add(schema.idOf(name));
    }
    return List.copyOf(ids);
  }

  /**
   * Returns the columns that a row of this view has. Sums have no place for other clear columns.
   */
  public List<Integer> visibleColumns(Schema schema) {
    List<Integer> scalars = scalarColumns(schema);
    return schema.ids().stream()
        .filter(
            id ->
                view != View.SUMS
                    || scalars.contains(id)
                    || schema.column(id).role() == Column.Role.PROTECTED)
        .toList();
  }
}
