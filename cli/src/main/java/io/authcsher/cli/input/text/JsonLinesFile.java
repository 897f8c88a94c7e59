package io.authcsher.cli.input.text;

import static io.authcsher.lake.internal.text.Text.quote;

import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import com.google.gson.stream.MalformedJsonException;
import io.authcsher.cli.input.text.Line.Cell;
import io.authcsher.lake.InvalidInputException;
import java.io.IOException;
import java.io.LineNumberReader;
import java.io.PrintWriter;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;

/**
 * Reads a file with a flat JSON object on each line. Its values are typed as a CSV file's cells
 * are, but a string is never a number.
 */
final class JsonLinesFile extends TextFile {
  private static final int MAX_FIELDS = 4096;
  private static final int MAX_NAME_LENGTH = 4096;

  private final Path file;
  private final List<String> names;

  JsonLinesFile(Path file, CsvOptions options, PrintWriter notices) {
    super(options, notices);
    this.file = file;
    Set<String> all = new LinkedHashSet<>();
    try (Stream<Map.Entry<Long, Map<String, Cell>>> objects = objects()) {
      objects.forEach(
          object -> {
            if (all.addAll(object.getValue().keySet()) && all.size() > MAX_FIELDS) {
              throw invalid(
                  object.getKey(),
                  "brings the file to over 4096 different fields. Give every line the same ones");
            }
          });
    }
    if (all.isEmpty()) {
      throw new InvalidInputException(
          "%s is empty. Give a file with a JSON object on each line.".formatted(quote(file)));
    }
    this.names = List.copyOf(all);
  }

  @Override
  List<String> names() {
    return names;
  }

  @Override
  boolean impliesDecimalPoints() {
    return true;
  }

  @Override
  Stream<Line> records() {
    return objects()
        .map(
            object ->
                new Line(
                    object.getKey(),
                    names.stream()
                        .map(name -> object.getValue().getOrDefault(name, Cell.EMPTY))
                        .toList()));
  }

  private Stream<Map.Entry<Long, Map<String, Cell>>> objects() {
    FileText text = FileText.open(file, options());
    LineNumberReader lines = new LineNumberReader(text);
    return Rows.untilEmpty(() -> next(text, lines)).onClose(() -> IOUtils.closeQuietly(lines));
  }

  private Optional<Map.Entry<Long, Map<String, Cell>>> next(FileText text, LineNumberReader lines) {
    try {
      while (true) {
        long number = lines.getLineNumber() + 1L;
        text.startLine(number);
        String line = lines.readLine();
        if (line == null) {
          lines.close();
          return Optional.empty();
        }
        if (!line.isBlank()) {
          return Optional.of(Map.entry(number, fieldsOf(line, number)));
        }
      }
    } catch (IOException e) {
      throw FileText.unreadable(file, options(), e);
    }
  }

  private Map<String, Cell> fieldsOf(String line, long number) {
    Map<String, Cell> fields = new LinkedHashMap<>();
    try (JsonReader json = new JsonReader(new StringReader(line))) {
      json.setStrictness(Strictness.STRICT);
      json.beginObject();
      while (json.hasNext()) {
        String name = json.nextName();
        if (name.length() > MAX_NAME_LENGTH) {
          throw invalid(number, "has a field whose name has over 4096 characters. Shorten it");
        }
        JsonToken kind = kindOfValue(json, name, number);
        if (kind == JsonToken.BEGIN_ARRAY
            || kind == JsonToken.BEGIN_OBJECT
            || fields.containsKey(name)) {
          throw invalid(
              number,
              "has a nested value, or a second one, for %s. Give each field one plain value"
                  .formatted(quote(name)));
        }
        fields.put(
            name,
            new Cell(
                textOf(json), kind == JsonToken.STRING ? Line.Kind.STRING : Line.Kind.UNTYPED));
      }
      json.endObject();
      var unused = json.peek(); // This fails unless the line ends here.
      return fields;
    } catch (IOException | IllegalStateException malformed) {
      throw invalid(
          number, "is not one JSON object. Correct it, and put each record on a line of its own");
    }
  }

  private JsonToken kindOfValue(JsonReader json, String name, long line) throws IOException {
    try {
      return json.peek();
    } catch (MalformedJsonException e) {
      throw invalid(
          line,
          "has a value for %s that JSON does not allow, such as NaN, Infinity or text without double quotes. Write null for a missing number"
              .formatted(quote(name)));
    }
  }

  private static String textOf(JsonReader json) throws IOException {
    if (json.peek() == JsonToken.NULL) {
      json.nextNull();
      return "";
    }
    return json.peek() == JsonToken.BOOLEAN
        ? Boolean.toString(json.nextBoolean())
        : json.nextString();
  }

  private InvalidInputException invalid(long line, String problem) {
    return new InvalidInputException("Line %s of %s %s.".formatted(line, quote(file), problem));
  }
}
