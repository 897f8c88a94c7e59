package io.authcsher.spark.internal.catalog;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.table.definition.TableOptions;
import io.authcsher.spark.internal.catalyst.Trees;
import io.authcsher.spark.internal.session.Provider;
import io.authcsher.spark.internal.session.Sessions;
import io.authcsher.spark.internal.write.FrameWriter;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.analysis.ResolvedIdentifier;
import org.apache.spark.sql.catalyst.analysis.ResolvedNamespace;
import org.apache.spark.sql.catalyst.analysis.ResolvedTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.DeleteFromTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OverwriteByExpression;
import org.apache.spark.sql.catalyst.plans.logical.ReplaceData;
import org.apache.spark.sql.catalyst.plans.logical.TableSpec;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.execution.command.AlterTableRenameCommand;
import org.apache.spark.sql.execution.command.AlterTableSetPropertiesCommand;
import org.apache.spark.sql.execution.command.RunnableCommand;
import org.apache.spark.sql.execution.command.TruncateTableCommand;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;

/**
 * Sees each command of a session before it runs, and leaves all alone that are not about one of our
 * tables. Spark's own catalog would move or delete a table's files, or drop it before its
 * replacement is written, so such commands get our catalog in its place.
 */
public final class CommandGuard extends Rule<LogicalPlan> {
  private final SparkSession session;

  private CommandGuard(SparkSession session) {
    this.session = session;
  }

  /** Adds the guard to a session unless it has it, and returns the session. */
  public static SparkSession watch(SparkSession session) {
    Sessions.addRule(session, new CommandGuard(session));
    CatalogRelation.forgetBeforeSaving(session);
    return session;
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    if (!(plan instanceof Command)) {
      return plan;
    }
    requireOptionsArrived(plan);
    if (plan instanceof DeleteFromTable delete) {
      return PaddedDeletes.planned(session, delete);
    }
    if (plan instanceof ReplaceData change) {
      return PaddedDeletes.planned(session, change);
    }
    if (plan instanceof RunnableCommand) {
      guardOlderCommand(plan);
      return plan;
    }
    boolean createsOurs =
        Trees.fieldsOf(plan, TableSpec.class).stream()
            .anyMatch(
                spec ->
                    Provider.isOurs(
                        spec.provider().isDefined()
                            ? spec.provider().get()
                            : session.sessionState().conf().defaultDataSourceName()));
    boolean dropsDatabase = plan.nodeName().equals("DropNamespace");
    return Trees.withFields(plan, field -> withOurCatalog(field, createsOurs || dropsDatabase));
  }

  private Object withOurCatalog(Object field, boolean mayBeOurs) {
    boolean ours =
        field instanceof ResolvedNamespace database
            ? isSparks(database.catalog()) && mayBeOurs
            : field instanceof ResolvedTable table
                ? isSparks(table.catalog()) && table.table() instanceof NamedTable
                : field instanceof ResolvedIdentifier name
                    && isSparks(name.catalog())
                    && (mayBeOurs || MetastoreNames.isOurs(session, name.identifier()));
    return !ours
        ? field
        : Trees.withFields(
            (LogicalPlan) field,
            part -> part instanceof CatalogPlugin sparks ? Catalog.lentTo(session, sparks) : part);
  }

  /** Without a format, {@code insertInto} drops its options, and replaceWhere may be among them. */
  private static void requireOptionsArrived(LogicalPlan plan) {
    if (plan instanceof OverwriteByExpression write
        && write.table() instanceof DataSourceV2Relation target
        && target.table() instanceof NamedTable table
        && table.isFoundByName()
        && !write.isByName()
        && write.writeOptions().isEmpty()
        && plan.origin().sqlText().isEmpty()) {
      throw FrameWriter.optionsLost(table.ref().location());
    }
  }

  /** These commands go to Spark's own catalog whichever is configured. */
  private void guardOlderCommand(LogicalPlan command) {
    if (command.nodeName().startsWith("Create")) {
      Trees.fieldsOf(command, CatalogTable.class)
          .forEach(table -> requireNoLakeTable(table.identifier()));
    } else if (command instanceof AlterTableRenameCommand rename) {
      requireNoLakeTable(rename.newName());
      if (MetastoreNames.isOurs(session, rename.oldName())) {
        // Spark then asks for the table's relation again, which keeps its files in place.
        session.sessionState().catalog().refreshTable(rename.oldName());
      }
    } else if (command instanceof TruncateTableCommand truncate) {
      refuseForOurs(truncate.tableName(), "TRUNCATE");
    } else if (command instanceof AlterTableSetPropertiesCommand set
        && Trees.mapOf(set.properties()).keySet().stream().anyMatch(TableOptions::isLasting)) {
      refuseForOurs(set.tableName(), "Setting a write option");
    }
  }

  private void refuseForOurs(TableIdentifier name, String what) {
    if (MetastoreNames.isOurs(session, name)) {
      throw new InvalidInputException(
          "%s needs a catalog on this Spark. Set spark.sql.catalog.spark_catalog to io.authcsher.spark.AuthCsherCatalog."
              .formatted(what));
    }
  }

  /** A plain table of that name would hide ours, and take its records in the clear. */
  private void requireNoLakeTable(TableIdentifier name) {
    if (new SessionCatalogs(session).named(Catalog.SESSION) instanceof Catalog catalog
        && catalog.hasLakeTable(MetastoreNames.identifierOf(session, name))) {
      throw new InvalidInputException(
          "The name %s is that of an authcsher table. Write to it with format(\"authcsher\") or INSERT, or choose another name."
              .formatted(quote(name.table())));
    }
  }

  private static boolean isSparks(CatalogPlugin catalog) {
    return catalog.name().equals(Catalog.SESSION) && !(catalog instanceof Catalog);
  }
}
