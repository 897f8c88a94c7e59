package io.authcsher.spark.internal.catalog;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.InvalidInputException;
import java.util.Set;
import org.apache.spark.sql.connector.catalog.CatalogV2Util;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.StagedTable;
import org.apache.spark.sql.connector.catalog.SupportsWrite;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.types.StructType;

/** A table of another format, created as Spark would without a catalog that stages tables. */
record ForeignTable(TableCatalog catalog, Identifier identifier, Table table)
    implements StagedTable, SupportsWrite {

  @Override
  public String name() {
    return table.name();
  }

  @Override
  public StructType schema() {
    return CatalogV2Util.v2ColumnsToStructType(table.columns());
  }

  @Override
  public Transform[] partitioning() {
    return table.partitioning();
  }

  @Override
  public Set<TableCapability> capabilities() {
    return table.capabilities();
  }

  @Override
  public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    if (table instanceof SupportsWrite writable) {
      return writable.newWriteBuilder(info);
    }
    throw new InvalidInputException(
        "The format of table %s cannot be filled by a query. Create it, and then insert."
            .formatted(quote(identifier)));
  }

  @Override
  public void commitStagedChanges() {}

  @Override
  public void abortStagedChanges() {
    catalog.dropTable(identifier);
  }
}
