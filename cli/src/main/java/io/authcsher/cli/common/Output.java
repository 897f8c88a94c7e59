package io.authcsher.cli.common;

import com.google.gson.stream.JsonWriter;
import io.authcsher.lake.internal.table.encoding.Values;
import io.authcsher.lake.internal.text.Text;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import org.jspecify.annotations.Nullable;

/** Lists the formats that rows are printed in. */
public enum Output {
  TABLE {
    @Override
    public void print(PrintWriter out, List<String> names, Iterable<@Nullable Object[]> rows) {
      int[] widths = names.stream().mapToInt(name -> cell(name).length()).toArray();
      rows.forEach(row -> Arrays.setAll(widths, i -> Math.max(widths[i], cell(row[i]).length())));
      BitSet numeric = new BitSet();
      rows.forEach(
          row ->
              IntStream.range(0, row.length)
                  .filter(i -> row[i] instanceof Number)
                  .forEach(numeric::set));
      printLine(out, names.toArray(), widths, numeric);
      rows.forEach(row -> printLine(out, row, widths, numeric));
    }
  },
  CSV {
    @Override
    public void print(PrintWriter out, List<String> names, Iterable<@Nullable Object[]> rows)
        throws IOException {
      CSVPrinter printer =
          new CSVPrinter(out, CSVFormat.DEFAULT.builder().setRecordSeparator('\n').get());
      printer.printRecord(names.stream().map(Output::inert));
      for (@Nullable Object[] row : rows) {
        printer.printRecord(Arrays.stream(row).map(Output::inert));
      }
    }
  },
  JSON {
    @Override
    public void print(PrintWriter out, List<String> names, Iterable<@Nullable Object[]> rows)
        throws IOException {
      JsonWriter json = new JsonWriter(out);
      json.beginArray();
      for (@Nullable Object[] row : rows) {
        json.beginObject();
        for (int i = 0; i < row.length; i++) {
          writeValue(json.name(names.get(i)), row[i]);
        }
        json.endObject();
      }
      json.endArray();
      out.println();
    }
  };

  private record LongText(String text) {}

  private static final int MAX_CELL = 60;
  private static final int MAX_LONG_CELL = 200;

  // Where spreadsheets split at semicolons, they do so even within a later field's quotes.
  private static final Pattern FORMULA = Pattern.compile("^(?=[\t\r])|(?:^|(?<=;))(?=\\s*+[=+@-])");

  /** Prints the rows, and may iterate over them more than once. */
  public abstract void print(PrintWriter out, List<String> names, Iterable<@Nullable Object[]> rows)
      throws IOException;

  /** Returns a cell for text that a table must not cut as short as it does others. */
  public Object longCell(String text) {
    return this == TABLE ? new LongText(text) : text;
  }

  /** Text that a spreadsheet would run as a formula gets an apostrophe before it. */
  private static String inert(@Nullable Object value) {
    String text = value == null ? "" : Values.toText(value);
    return value instanceof String || value instanceof byte[]
        ? FORMULA.matcher(text).replaceAll("'")
        : text;
  }

  private static String cell(@Nullable Object value) {
    if (value instanceof LongText whole) {
      return Text.printable(whole.text, MAX_LONG_CELL);
    }
    return value == null ? "NULL" : Text.printable(Values.toText(value), MAX_CELL);
  }

  private static void printLine(
      PrintWriter out, @Nullable Object[] row, int[] widths, BitSet numeric) {
    StringJoiner line = new StringJoiner("  ");
    for (int i = 0; i < row.length; i++) {
      line.add(
          String.format(
              Locale.ROOT,
              "%" + (numeric.get(i) ? "" : "-") + Math.max(1, widths[i]) + "s",
              cell(row[i])));
    }
    out.println(line.toString().stripTrailing());
  }

  private static void writeValue(JsonWriter json, @Nullable Object value) throws IOException {
    if (value instanceof Boolean
        || (value instanceof Number number && Double.isFinite(number.doubleValue()))) {
      json.jsonValue(Values.toText(value));
    } else {
      json.value(value == null ? null : Values.toText(value));
    }
  }
}
