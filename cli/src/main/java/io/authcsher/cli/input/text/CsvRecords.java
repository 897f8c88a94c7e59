package io.authcsher.cli.input.text;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.Field;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.ValueType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads a text file as typed records. Messages name lines and columns, and never quote a cell. */
public final class CsvRecords implements Iterable<@Nullable Object[]> {
  private final TextFile file;
  private final CsvSurvey survey;
  private final List<ValueType> types;

  private CsvRecords(TextFile file, List<ColumnRequest> requests) {
    positionsOf(file, file.options().types().keySet());
    this.file = file;
    this.survey = CsvSurvey.of(file, requests);
    this.types = new ColumnTypes(file, survey).choose();
  }

  /**
   * Surveys the file. A column takes its declared type, or else that of the stored column of its
   * name if every cell fits that.
   *
   * @param keys the columns that are clear or have categories
   * @param allowText true if the caller will leave columns of text in the clear without being told
   */
  public static CsvRecords of(
      TextFile file,
      List<String> drop,
      List<String> keys,
      List<StoredColumn> stored,
      boolean allowText) {
    Set<Integer> dropped = positionsOf(file, drop);
    Set<Integer> named = positionsOf(file, keys);
    List<ColumnRequest> requests = new ArrayList<>();
    for (int position = 0; position < file.names().size(); position++) {
      String name = file.names().get(position);
      StoredColumn column = StoredColumn.named(stored, name).orElse(null);
      boolean isKey = named.contains(position) || (column != null && column.isKey());
      if (!dropped.contains(position)) {
        requests.add(
            new ColumnRequest(name, position, isKey, file.options().types().get(name), column));
      }
    }
    CsvRecords records = new CsvRecords(file, requests);
    if (!allowText) {
      records.requireNoUnnamedText();
    }
    return records;
  }

  /** Surveys a file that stays in the clear, so that any of its columns may be a key. */
  public static CsvRecords inTheClear(TextFile file) {
    Map<String, ValueType> declared = file.options().types();
    List<String> names = file.names();
    return new CsvRecords(
        file,
        IntStream.range(0, names.size())
            .mapToObj(
                at -> new ColumnRequest(names.get(at), at, true, declared.get(names.get(at)), null))
            .toList());
  }

  /** Returns those columns alone, as those types. Blank lines are no records. */
  public static Iterable<@Nullable Object[]> only(TextFile file, List<Field> fields) {
    if (!file.options().types().isEmpty()) {
      throw new InvalidInputException(
          "This command fixes the types of its columns. Leave the options type.COLUMN out.");
    }
    CsvRecords records =
        new CsvRecords(
            file,
            fields.stream()
                .map(
                    field ->
                        new ColumnRequest(
                            field.name(), file.positionOf(field.name()), false, field.type(), null))
                .toList());
    return () ->
        records
            .survey
            .recordsOf(file)
            .filter(line -> file instanceof JsonLinesFile || line.width() > 0)
            .map(records::valuesOf)
            .iterator();
  }

  public List<Field> fields() {
    return IntStream.range(0, types.size())
        .mapToObj(i -> new Field(requestAt(i).name(), types.get(i)))
        .toList();
  }

  /** Returns true if a column needs another type than the stored one. */
  public boolean changesTypes() {
    return IntStream.range(0, types.size())
        .anyMatch(
            i -> {
              StoredColumn stored = requestAt(i).stored();
              return stored != null && !stored.field().type().equals(types.get(i));
            });
  }

  public long count() {
    return survey.records();
  }

  @Override
  public Iterator<@Nullable Object[]> iterator() {
    return survey.recordsOf(file).map(this::valuesOf).iterator();
  }

  private ColumnRequest requestAt(int column) {
    return survey.columns().get(column).request();
  }

  private @Nullable Object[] valuesOf(Line line) {
    @Nullable Object[] values = new Object[types.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = valueOf(line, survey.columns().get(i), types.get(i));
    }
    return values;
  }

  private static @Nullable Object valueOf(Line line, ColumnSurvey column, ValueType type) {
    Line.Cell cell = line.cell(column.request().position());
    if (type.equals(ValueType.STRING)) {
      return cell.text().isEmpty() && cell.kind() != Line.Kind.STRING ? null : cell.text();
    }
    String text = cell.text().strip();
    if (Cells.isMissing(text)) {
      return null;
    }
    Object value = column.cells().of(cell).read(text, type);
    if (value == null) {
      throw new InvalidInputException(
          "Line %s has a value in column %s that its type, %s, cannot hold exactly. Correct the cell."
              .formatted(line.number(), quote(column.request().name()), type));
    }
    return value;
  }

  private void requireNoUnnamedText() {
    List<String> text = new ArrayList<>();
    for (int i = 0; i < types.size(); i++) {
      ColumnRequest request = requestAt(i);
      if (!types.get(i).isNumeric() && !request.isKey() && request.stored() == null) {
        text.add(
            quote(request.name())
                + (request.declared() != null
                    ? " is declared as text"
                    : " has " + survey.columns().get(i).describe()));
      }
    }
    if (!text.isEmpty()) {
      throw new InvalidInputException(
          "Column %s. Text is not protected as it is, and nothing is stored in the clear unless you name it. Name it in --clear or --drop, or protect it by listing its values in --option categories.COLUMN=a,b. For dates, give their pattern in --option %sdateFormat, and take any unit out of numbers.%s"
              .formatted(
                  String.join(", and ", text),
                  file.options().prefix(),
                  file instanceof JsonLinesFile
                      ? " Numbers in quotation marks need a type, such as --option"
                          + " 'type.COLUMN=decimal(12,2)'."
                      : ""));
    }
  }

  /** Refuses a name that the file does not have. */
  private static Set<Integer> positionsOf(TextFile file, Collection<String> names) {
    return names.stream().map(name -> file.positionOf(name.strip())).collect(Collectors.toSet());
  }
}
