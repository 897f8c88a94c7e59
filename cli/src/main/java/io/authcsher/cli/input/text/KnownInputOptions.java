package io.authcsher.cli.input.text;

import io.authcsher.lake.internal.common.codec.KnownOption;
import java.util.List;
import java.util.Map;

/** The options for input files. {@link CsvOptions} reads them. */
public final class KnownInputOptions {
  public static final List<KnownOption> ALL =
      List.of(
          new KnownOption(
              "type.COLUMN",
              "A type of Spark SQL, such as `int`, `decimal(12,2)`, `date` or `string`.",
              "found from the cells"),
          new KnownOption(
              "header",
              "Whether there is a header. Without one, columns are `c1`, `c2` and so on.",
              "found"),
          new KnownOption("skip", "How many lines to skip at the top.", "0"),
          new KnownOption("delimiter", "One character, or `tab`.", "found"),
          new KnownOption("decimal", "The decimal mark: `point` or `comma`.", "found"),
          new KnownOption(
              "dateFormat",
              "A `java.time` pattern, such as `dd/MM/yyyy`. A date like `01/02/2024` needs "
                  + "it.",
              ""),
          new KnownOption("encoding", "A character set, such as `windows-1252`.", "UTF-8"),
          new KnownOption(
              "totals",
              "What to do with lines of totals: `skip`, `keep`, or the numbers of the "
                  + "lines to leave out, such as `7,12`.",
              "The command stops."),
          new KnownOption("sheet", "The name of the sheet to read.", "the only visible one"));

  /** The options that each format takes, by the prefix that their names then have. */
  public static final Map<String, List<String>> BY_PREFIX =
      Map.of(
          "csv.",
              List.of("header", "delimiter", "decimal", "dateFormat", "encoding", "skip", "totals"),
          "json.", List.of("dateFormat", "encoding", "totals"),
          "xlsx.", List.of("sheet", "header", "decimal", "dateFormat", "skip", "totals"));

  private KnownInputOptions() {}
}
