package io.authcsher.lake.internal.producer.plan;

import static io.authcsher.lake.internal.text.Text.quote;
import static io.authcsher.lake.internal.text.Text.quoteAll;

import io.authcsher.lake.Field;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.WriteMode;
import io.authcsher.lake.internal.authority.Access;
import io.authcsher.lake.internal.table.definition.SchemaEditor;
import io.authcsher.lake.internal.table.definition.Source;
import io.authcsher.lake.internal.table.encoding.Declaration;
import io.authcsher.lake.internal.table.encoding.Widening;
import io.authcsher.lake.internal.table.log.Action;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.lake.internal.table.schema.Column;
import io.authcsher.lake.internal.table.schema.Schema;
import io.authcsher.lake.internal.table.schema.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Fits a write to a table that exists, or extends the table to fit it, or says why neither works.
 */
public record AppendPlanner(Snapshot table, WriteOptions options, Source source) {

  public WritePlan plan(String producer) {
    Schema schema = grownSchema();
    List<Integer> inputs = inputsFor(schema);
    if (!schema.equals(table.schema())) {
      Access.requireOwner(table.head(), producer);
    }
    requireSameRoles(schema, inputs);
    requireSameKind(schema);
    boolean owns = producer.equals(table.head().owner());
    if (!owns) {
      new Consent(schema, inputs, options, List.of()).require();
    }
    return new WritePlan(
        new Table(table.location(), table.tableId(), schema),
        WriteMode.APPEND,
        Action.APPEND,
        options.others(),
        table.head().version(),
        table.schema(),
        WritePlanner.layout(schema, table, inputs, options, source, owns));
  }

  private Schema grownSchema() {
    Schema stored = table.schema();
    List<String> unknown =
        options.fields().stream()
            .map(Field::name)
            .filter(name -> stored.find(name).isEmpty())
            .toList();
    if (!unknown.isEmpty() && !options.mergeSchema()) {
      throw mismatch(
          "the table has no column %s. Drop what it does not have, or set the option mergeSchema"
              .formatted(quoteAll(unknown)));
    }
    SchemaEditor editor = new SchemaEditor(table, source.zone());
    Set<Integer> clear = options.positions(options.clear());
    for (int position = 0; position < options.fields().size(); position++) {
      Declaration declaration = options.declarations().get(position);
      Field field = declaration.field();
      if (unknown.contains(field.name())) {
        editor.add(declaration, clear.contains(position), source.traits(position).optional());
        continue;
      }
      fitType(editor, stored.column(stored.idOf(field.name())), field);
      if (!declaration.isEmpty()) {
        editor.addBins(declaration);
        if (options.mergeSchema()) {
          editor.adopt(declaration);
        }
      }
    }
    return editor.schema();
  }

  private void fitType(SchemaEditor editor, Column column, Field field) {
    if (Widening.isLossless(field.type(), column.type())) {
      return;
    }
    Optional<ValueType> common = Widening.common(column.type(), field.type());
    if (options.widenTypes() && common.isPresent()) {
      editor.widen(column.name(), common.get());
    } else if (!options.widenTypes() || !editor.retypeIfEmpty(field)) {
      throw mismatch(
          "column %s is %s in the table and %s in the data. Cast it%s"
              .formatted(
                  quote(column.name()),
                  column.type(),
                  field.type(),
                  common.isPresent() ? ", or set the option mergeSchema to widen the column" : ""));
    }
  }

  /** Returns each column's position in the data by id, or -1. */
  private List<Integer> inputsFor(Schema schema) {
    List<Integer> inputs = new ArrayList<>(Collections.nCopies(schema.columns().size(), -1));
    for (int position = 0; position < options.fields().size(); position++) {
      inputs.set(schema.idOf(options.fields().get(position).name()), position);
    }
    for (int id : schema.ids()) {
      Column column = schema.column(id);
      boolean mayBeLeftOut = column.added() || options.mergeSchema();
      if (inputs.get(id) < 0 && (!mayBeLeftOut || column.traits().defaultValue() != null)) {
        throw mismatch("it lacks the column %s. Add that column".formatted(quote(column.name())));
      }
    }
    return inputs;
  }

  private void requireSameKind(Schema schema) {
    if ((options.oneSided() != null && options.oneSided() != schema.oneSided())
        || (options.index() != null
            && !Objects.equals(schema.idOf(options.index()), schema.index()))) {
      throw mismatch(
          "the options oneSided and index are fixed when a table is created. Leave them out");
    }
  }

  private void requireSameRoles(Schema schema, List<Integer> inputs) {
    Function<Column.Role, Set<Integer>> given =
        role ->
            schema.ids(role).stream()
                .map(inputs::get)
                .filter(position -> position >= 0)
                .collect(Collectors.toSet());
    Set<Integer> partitions = given.apply(Column.Role.PARTITION);
    if (options.partitionBy() != null
        && !options.positions(options.partitionBy()).equals(partitions)) {
      throw mismatch(
          "the table is partitioned by [%s]. Leave partitionBy out"
              .formatted(quoteAll(schema.names(Column.Role.PARTITION))));
    }
    Set<Integer> named = new HashSet<>(options.positions(options.clear()));
    named.removeAll(partitions);
    if (options.clear() != null && !named.equals(given.apply(Column.Role.CLEAR))) {
      throw mismatch(
          "the table's clear columns are [%s]. Name those in the option clear, or leave it out"
              .formatted(quoteAll(schema.names(Column.Role.CLEAR))));
    }
  }

  private static InvalidInputException mismatch(String how) {
    return new InvalidInputException("The data cannot be appended: " + how + ".");
  }
}
