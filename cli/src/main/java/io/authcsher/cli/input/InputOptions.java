package io.authcsher.cli.input;

import io.authcsher.cli.input.text.DeclaredTypes;
import io.authcsher.cli.input.text.KeyList;
import io.authcsher.cli.input.text.StoredColumn;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.common.codec.Options;
import io.authcsher.lake.internal.table.schema.Schema;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Option;

/** Holds what the user says about a file that is being stored. */
public final class InputOptions extends ReaderOptions {
  private static final String CATEGORIES = "categories.";

  @Option(
      names = "--clear",
      split = ",",
      paramLabel = "COLUMN",
      description = "Columns to store unprotected.")
  List<String> clear = new ArrayList<>();

  @Option(
      names = "--drop",
      split = ",",
      paramLabel = "COLUMN",
      description = "Columns to leave out.")
  public List<String> drop = new ArrayList<>();

  /** Returns the write options, with {@code --clear} and those other columns among them. */
  public Map<String, String> writeOptions(Path file, List<String> alsoClear) {
    Map<String, String> write = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    write.putAll(options);
    write.keySet().removeIf(name -> isReaderOption(file, name));
    List<String> names = Stream.of(clear, alsoClear, named("clear")).flatMap(List::stream).toList();
    if (!names.isEmpty()) {
      write.put("clear", Options.join(names));
    }
    return write;
  }

  /**
   * Returns the columns that may be text: those that the user chose not to protect, and those with
   * categories.
   */
  public List<String> mayBeText() {
    return Stream.of(clear, named("clear"), named("partitionBy"), withCategories())
        .flatMap(List::stream)
        .toList();
  }

  public List<String> withCategories() {
    return options.keySet().stream()
        .filter(name -> name.regionMatches(true, 0, CATEGORIES, 0, CATEGORIES.length()))
        .map(name -> name.substring(CATEGORIES.length()))
        .toList();
  }

  public Dataset<Row> readParquet(SparkSession spark, Path file, List<StoredColumn> stored) {
    Dataset<Row> data =
        parquet(file)
            .read(
                spark,
                column ->
                    mayBeText().stream().map(String::strip).anyMatch(column::equalsIgnoreCase),
                stored);
    return data.drop(
        drop.stream()
            .map(name -> data.columns()[Schema.indexOf(List.of(data.columns()), name.strip())])
            .toArray(String[]::new));
  }

  public ParquetInput parquet(Path file) {
    Map<String, String> own = new HashMap<>();
    options.forEach(
        (name, value) -> {
          if (InputFormat.PARQUET.owns(name)) {
            own.put(name.substring(InputFormat.PARQUET.prefix().length()), value);
          }
        });
    return new ParquetInput(file, own, DeclaredTypes.in(options));
  }

  /** Returns true for an option of the file's reader. All others are write options. */
  public boolean isReaderOption(Path file, String name) {
    return formatOf(file).owns(name) || DeclaredTypes.owns(name);
  }

  /** A column whose categories are codes is text, even if this file has only some of them. */
  @Override
  Map<String, String> readerOptions(Path file) {
    Map<String, String> own = new HashMap<>(options);
    own.keySet().removeIf(name -> !isReaderOption(file, name));
    for (String column : withCategories()) {
      if (!DeclaredTypes.in(options).containsKey(column)
          && KeyList.typeOf(column, named(CATEGORIES + column), List.of())
              .equals(ValueType.STRING)) {
        own.put(DeclaredTypes.PREFIX + column, "string");
      }
    }
    return own;
  }

  private List<String> named(String option) {
    return Objects.requireNonNullElse(new Options(options).names(option), List.of());
  }
}
