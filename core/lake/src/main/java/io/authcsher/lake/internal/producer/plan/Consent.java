package io.authcsher.lake.internal.producer.plan;

import static io.authcsher.lake.internal.text.Text.quoteAll;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.schema.Column;
import io.authcsher.lake.internal.table.schema.Schema;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The owner chose the schema, and could have it expose what another producer takes for protected.
 * So that producer must name whatever would show more than it expects.
 *
 * @param changed the files whose records the write changes, which show what the producer has agreed
 *     to
 */
public record Consent(
    Schema schema, List<Integer> inputs, WriteOptions options, List<DataFile> changed) {
  public void require() {
    Set<Integer> inClear = new HashSet<>(options.positions(options.clear()));
    inClear.addAll(options.positions(options.partitionBy()));
    schema.ids().stream().filter(this::isAgreed).forEach(id -> inClear.add(inputs.get(id)));
    List<String> exposed = unnamed(inClear, column -> column.role() != Column.Role.PROTECTED);
    if (!exposed.isEmpty()) {
      throw new InvalidInputException(
          "The table's owner stores %s in the clear. If these records may have that too, name all such columns in the option 'clear'."
              .formatted(quoteAll(exposed)));
    }
    if (schema.oneSided() && !Boolean.TRUE.equals(options.oneSided()) && changed.isEmpty()) {
      throw new InvalidInputException(
          "The table's owner made it one-sided, so the keeper could read these records. Set the"
              + " option oneSided to true if it may.");
    }
    List<String> renamed =
        unnamed(
            options.positions(options.renamed()),
            column -> column.role() == Column.Role.PROTECTED && column.isRenamed());
    if (!renamed.isEmpty()) {
      throw new InvalidInputException(
          "The table's owner has renamed a column to %s, and grants know it by its first name. If those may cover these values, name the column in the option 'renamed'."
              .formatted(quoteAll(renamed)));
    }
  }

  /**
   * Returns true if the producer's own files show that it agreed to the column. A write can leave
   * an added column out, so there only a value counts.
   */
  private boolean isAgreed(int id) {
    Column column = schema.column(id);
    return !column.isRenamed()
        && changed.stream()
            .anyMatch(
                file ->
                    !column.added()
                        || file.range(schema, id).filter(range -> range.min() != null).isPresent());
  }

  private List<String> unnamed(Set<Integer> named, Predicate<Column> needsConsent) {
    return schema.ids().stream()
        .filter(id -> inputs.get(id) >= 0 && !named.contains(inputs.get(id)))
        .map(schema::column)
        .filter(needsConsent)
        .map(Column::name)
        .toList();
  }
}
