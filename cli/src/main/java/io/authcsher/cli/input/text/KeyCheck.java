package io.authcsher.cli.input.text;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.ValueType;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds out whether a type would make one value of two keys, such as 401.1 and 401.10. */
final class KeyCheck {
  private static final int MAX_KEYS = 500_000;

  private record Key(String text, long line) {}

  private final ColumnSurvey column;
  private final ValueType type;
  private final Map<Object, Key> keys = new HashMap<>();
  private long mergingLine;

  KeyCheck(ColumnSurvey column, ValueType type) {
    this.column = column;
    this.type = type;
  }

  /** Runs all the checks in one pass over the records. */
  static void run(List<KeyCheck> checks, Stream<Line> records) {
    records.forEach(
        line -> {
          long held = 0;
          for (KeyCheck check : checks) {
            check.add(line);
            held += check.keys.size();
            if (held > MAX_KEYS) {
              String name = check.column.request().name();
              throw new InvalidInputException(
                  "Column %s spells its values in several ways, and there are too many to compare. Give --option %s if they are codes, or else --option %s."
                      .formatted(
                          quote(name), quote("type." + name + "=string"), check.declaration()));
            }
          }
        });
  }

  /** Returns the first line that spells an earlier line's value in another way, or 0. */
  long mergingLine() {
    return mergingLine;
  }

  /** Returns a line that spells one of the table's values in another way, or 0. */
  long mergingLine(StoredColumn stored) {
    Map<Object, Long> foreign = new HashMap<>();
    keys.forEach(
        (value, key) -> {
          if (Spellings.isForeignTo(
              stored.field().type(),
              column.cells().style().withPoint(key.text()),
              column.cells().read(key.text()))) {
            foreign.put(value, key.line());
          }
        });
    Optional<Long> line =
        foreign.isEmpty()
            ? Optional.empty()
            : stored
                .keys()
                .get()
                .map(value -> foreign.get(comparable(value)))
                .filter(Objects::nonNull)
                .findFirst();
    return line.orElse(0L);
  }

  private String declaration() {
    return quote("type." + column.request().name() + "=" + type);
  }

  private void add(Line line) {
    Line.Cell cell = line.cell(column.request().position());
    String text = cell.text().strip();
    @Nullable Object value =
        mergingLine > 0 || Cells.isMissing(text) ? null : column.cells().of(cell).read(text, type);
    if (value != null && !Spellings.isTime(value)) {
      Key first = keys.putIfAbsent(comparable(value), new Key(text, line.number()));
      mergingLine = first != null && !first.text().equals(text) ? line.number() : 0;
    }
  }

  /** Equal numbers of different types and scales become equal objects. */
  private static Object comparable(Object value) {
    if (value instanceof Double || value instanceof Float) {
      return ((Number) value).doubleValue() + 0.0;
    }
    return value instanceof Number ? new BigDecimal(value.toString()).stripTrailingZeros() : value;
  }
}
