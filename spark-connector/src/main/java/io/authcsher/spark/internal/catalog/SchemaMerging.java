package io.authcsher.spark.internal.catalog;

import io.authcsher.lake.internal.common.codec.Options;
import io.authcsher.spark.internal.catalyst.Defaults;
import io.authcsher.spark.internal.catalyst.Trees;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoStatement;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import scala.collection.Map;

/**
 * Spark refuses a write with new columns before any rule of ours could see its options. So a table
 * that is loaded for writing accepts any schema, until this rule finds no option that asks for it.
 */
public final class SchemaMerging extends Rule<LogicalPlan> {
  private static final Set<SparkSession> SESSIONS =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  public SchemaMerging(SparkSession session) {
    SESSIONS.add(session);
  }

  /** Returns the sessions that have the extension, and have analysed a query. */
  public static List<SparkSession> sessions() {
    return List.copyOf(SESSIONS);
  }

  public static boolean isActiveIn(SparkSession session) {
    // Spark makes a session's rules along with its analyser.
    session.sessionState().analyzer();
    return SESSIONS.contains(session);
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.resolveOperatorsUp(Trees.planRule(SchemaMerging::settle));
  }

  private static LogicalPlan settle(LogicalPlan node) {
    if (node instanceof InsertIntoStatement || merges(node)) {
      return node;
    }
    if (node instanceof V2WriteCommand write && write.isByName() && isLenient(write.table())) {
      if (!write.query().resolved()) {
        return node;
      }
      // Before 4.1, Spark fills in the columns that an INSERT leaves out only for its own tables.
      LogicalPlan whole =
          Defaults.completing(write.query(), ((LogicalPlan) write.table()).schema());
      return Trees.withFields((LogicalPlan) write.withNewQuery(whole), SchemaMerging::strict);
    }
    return Trees.withFields(node, SchemaMerging::strict);
  }

  private static boolean isLenient(Object field) {
    return field instanceof DataSourceV2Relation relation
        && relation.table() instanceof NamedTable table
        && table.mergesSchemas();
  }

  private static boolean merges(LogicalPlan node) {
    if (!(node instanceof V2WriteCommand write) || !write.isByName()) {
      return false;
    }
    Options options = new Options(Trees.mapOf(Trees.part(node, "writeOptions", Map.class)));
    return Boolean.TRUE.equals(options.flag("mergeSchema"))
        || Boolean.TRUE.equals(options.flag("widenTypes"));
  }

  private static Object strict(Object field) {
    return isLenient(field)
        ? Trees.withFields(
            (LogicalPlan) field,
            part -> part instanceof NamedTable table ? table.mergingSchemas(false) : part)
        : field;
  }
}
