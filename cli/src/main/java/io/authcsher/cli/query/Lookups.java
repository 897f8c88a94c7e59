package io.authcsher.cli.query;

import static io.authcsher.lake.internal.text.Text.quote;
import static java.util.Objects.requireNonNull;
import static org.apache.spark.sql.functions.count_distinct;

import io.authcsher.cli.input.InputFormat;
import io.authcsher.cli.input.InputOptions;
import io.authcsher.cli.input.ParquetInput;
import io.authcsher.cli.input.text.CsvRecords;
import io.authcsher.cli.input.text.DeclaredTypes;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.codec.Iterators;
import io.authcsher.lake.internal.common.codec.Options;
import io.authcsher.spark.internal.catalog.BareNames;
import io.authcsher.spark.internal.catalyst.SparkTypes;
import io.authcsher.spark.internal.compile.importer.TextMatches;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Registers the plain files that a query joins. */
final class Lookups {
  @Option(
      names = "--lookup",
      paramLabel = "NAME=FILE",
      description = "A plain CSV, Excel, JSON Lines or Parquet file to join, under that name.")
  private Map<String, Path> files = new LinkedHashMap<>();

  @Option(
      names = "--option",
      paramLabel = "KEY=VALUE",
      description =
          "A reader option of 'put' for the lookups, such as csv.totals=skip, or for one of them,"
              + " such as rates:type.code=string.")
  private Map<String, String> options = new LinkedHashMap<>();

  /**
   * Makes a view of each file. Spark compares text with a number by reading it as a number, which
   * would match 401.1 with 401.10, so a column that the query matches with text is read as text.
   */
  void register(SparkSession spark, String sql, PrintWriter notices) {
    for (String option : options.keySet()) {
      if (files.keySet().stream().noneMatch(name -> ownName(name, option) != null)) {
        throw new InvalidInputException(
            "The option %s is for no lookup. Start it with a lookup's format, or with its name and a colon."
                .formatted(quote(option)));
      }
    }
    Map<String, Dataset<Row>> views = new LinkedHashMap<>();
    files.keySet().forEach(name -> views.put(name, view(spark, name, Set.of(), notices)));
    if (views.isEmpty()) {
      return;
    }
    Dataset<Row> query = BareNames.analyse(spark, sql);
    views.forEach(
        (name, view) -> {
          TextMatches matches = TextMatches.in(query, view);
          matches.textReadAs().forEach((column, type) -> requireDistinct(name, view, column, type));
          if (!matches.matchedWithText().isEmpty()) {
            view(spark, name, matches.matchedWithText(), new PrintWriter(Writer.nullWriter()));
          }
        });
  }

  private Dataset<Row> view(
      SparkSession spark, String name, Set<String> text, PrintWriter notices) {
    Path file = requireNonNull(files.get(name));
    InputOptions input = new InputOptions();
    options.forEach(
        (option, value) -> {
          String own = ownName(name, option);
          if (own != null) {
            input.options.put(own, value);
          }
        });
    if (input.options.keySet().stream().anyMatch(option -> !input.isReaderOption(file, option))) {
      throw new InvalidInputException(
          "The options of the lookup %s must start with %s or type. Correct or remove the others."
              .formatted(quote(name), input.formatOf(file).prefix()));
    }
    Set<String> declared = DeclaredTypes.in(input.options).keySet();
    text.stream()
        .filter(column -> !declared.contains(column))
        .forEach(column -> input.options.put(DeclaredTypes.PREFIX + column, "string"));
    Dataset<Row> view =
        input.formatOf(file) == InputFormat.PARQUET
            ? input.parquet(file).read(spark, column -> true, List.of())
            : frameOf(spark, CsvRecords.inTheClear(input.open(file, notices)));
    view.createOrReplaceTempView(Options.join(List.of(name)));
    return view;
  }

  /** Returns the option's name without that of the lookup, or null if it is not for that lookup. */
  private @Nullable String ownName(String lookup, String option) {
    if (option.startsWith(lookup + ":")) {
      return option.substring(lookup.length() + 1);
    }
    boolean isShared =
        InputFormat.byName(requireNonNull(files.get(lookup))).owns(option)
            || (files.size() == 1 && DeclaredTypes.owns(option));
    return isShared ? option : null;
  }

  private static void requireDistinct(
      String name, Dataset<Row> view, String column, DataType type) {
    Column text = ParquetInput.named(column);
    Column value = text.try_cast(type);
    Row counts =
        view.filter(value.isNotNull()).agg(count_distinct(text), count_distinct(value)).head();
    if (counts.getLong(0) != counts.getLong(1)) {
      throw new InvalidInputException(
          "Column %s of the lookup %s spells one value in two ways, and the query matches it with a column that is not text. Store that column with --option type.COLUMN=string, or keep one spelling."
              .formatted(quote(column), quote(name)));
    }
  }

  private static Dataset<Row> frameOf(SparkSession spark, CsvRecords records) {
    return spark.createDataFrame(
        Iterators.stream(records.iterator()).map(RowFactory::create).toList(),
        DataTypes.createStructType(
            records.fields().stream()
                .map(
                    field ->
                        DataTypes.createStructField(
                            field.name(), SparkTypes.toSpark(field.type()), true))
                .toList()));
  }
}
