package io.authcsher.spark.internal.catalog;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.table.definition.SchemaEditor;
import io.authcsher.lake.internal.table.schema.Traits;
import io.authcsher.spark.internal.catalyst.Defaults;
import io.authcsher.spark.internal.read.SparkColumns;
import java.util.Set;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.TableChange;

/** Applies the steps of an ALTER TABLE to a schema. */
final class Alterations {
  private Alterations() {}

  static void apply(TableChange change, SchemaEditor table) {
    if (change instanceof TableChange.SetProperty set) {
      if (Set.of(TableCatalog.PROP_LOCATION, TableCatalog.PROP_OWNER).contains(set.property())) {
        throw new InvalidInputException(
            "A table's location and owner cannot change. Copy it with CREATE TABLE ... AS SELECT.");
      }
      table.set(set.property(), set.value());
    } else if (change instanceof TableChange.RemoveProperty unset) {
      table.set(unset.property(), null);
    } else if (change instanceof TableChange.ColumnChange column
        && column.fieldNames().length == 1) {
      apply(column, column.fieldNames()[0], table);
    } else {
      throw unsupported(change);
    }
  }

  private static void apply(TableChange.ColumnChange change, String name, SchemaEditor table) {
    if (change instanceof TableChange.AddColumn add) {
      add(add, name, table);
    } else if (change instanceof TableChange.DeleteColumn drop) {
      if (!drop.ifExists() || table.schema().find(name).isPresent()) {
        table.drop(name);
      }
    } else if (change instanceof TableChange.RenameColumn rename) {
      table.rename(name, rename.newName());
    } else if (change instanceof TableChange.UpdateColumnType widen) {
      table.widen(name, SparkColumns.fieldOf(name, widen.newDataType()).type());
      table.describe(name, traits -> SparkColumns.withWidthOf(widen.newDataType(), traits));
    } else if (change instanceof TableChange.UpdateColumnNullability nulls && nulls.nullable()) {
      table.describe(name, Traits::optional);
    } else if (change instanceof TableChange.UpdateColumnComment comment) {
      table.describe(name, traits -> traits.withComment(comment.newComment()));
    } else if (change instanceof TableChange.UpdateColumnDefaultValue update) {
      String sql = update.newDefaultValue();
      table.describe(
          name,
          traits ->
              traits.withDefault(
                  sql == null || sql.isEmpty() ? null : Defaults.requireConstant(name, sql)));
    } else if (change instanceof TableChange.UpdateColumnPosition move) {
      move(name, move.position(), table);
    } else {
      throw unsupported(change);
    }
  }

  private static void add(TableChange.AddColumn add, String name, SchemaEditor table) {
    if (add.defaultValue() != null) {
      throw new InvalidInputException(
          "Records that are older than column %s hold NULL in it. Add it without a default, and then use ALTER COLUMN ... SET DEFAULT."
              .formatted(quote(name)));
    }
    table.add(
        SparkColumns.fieldOf(name, add.dataType()),
        SparkColumns.withWidthOf(
            add.dataType(), new Traits(!add.isNullable(), null, false, null, add.comment())));
    if (add.position() != null) {
      move(name, add.position(), table);
    }
  }

  private static void move(String name, TableChange.ColumnPosition position, SchemaEditor table) {
    table.move(name, position instanceof TableChange.After after ? after.column() : null);
  }

  private static InvalidInputException unsupported(TableChange change) {
    return new InvalidInputException(
        "A table cannot make the change %s. Write a new table."
            .formatted(change.getClass().getSimpleName()));
  }
}
