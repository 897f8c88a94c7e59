package io.authcsher.spark.internal.rules;

import io.authcsher.lake.Origin;
import io.authcsher.lake.internal.kernel.query.Recipient;
import io.authcsher.spark.internal.catalyst.Plans;
import io.authcsher.spark.internal.catalyst.Trees;
import io.authcsher.spark.internal.read.RecordSource;
import io.authcsher.spark.internal.read.TableReads;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.execution.datasources.v2.FileTable;
import org.apache.spark.sql.types.StructType;

/** Keeps a query's text with its frame, and an origin with the frame that was opened. */
public final class Origins {

  private static final TreeNodeTag<String> QUERY = new TreeNodeTag<>("authcsher.query");
  private static final TreeNodeTag<Origin> ORIGIN = new TreeNodeTag<>("authcsher.origin");

  private Origins() {}

  /** Notes that the frame is a query that the user gave, and returns it. */
  public static Dataset<Row> asQuery(Dataset<Row> frame) {
    return withText(frame, textOf(frame));
  }

  /** Notes a query's SQL text. A view's name does not say what it selects, so its plan is added. */
  public static Dataset<Row> asSql(Dataset<Row> frame, String sql) {
    boolean hasViews =
        Plans.nodesOf(frame.queryExecution().analyzed()).anyMatch(View.class::isInstance);
    return withText(
        frame,
        Recipient.shortened(hasViews ? sql + "\nWith its views, that is:\n" + planOf(frame) : sql));
  }

  private static Dataset<Row> withText(Dataset<Row> frame, String text) {
    frame.queryExecution().logical().setTagValue(QUERY, text);
    return frame;
  }

  public static boolean isQuery(Dataset<Row> frame) {
    return frame.queryExecution().logical().getTagValue(QUERY).isDefined();
  }

  /** Returns the frame's SQL, or else its plan. */
  public static String textOf(Dataset<Row> frame) {
    return isQuery(frame)
        ? frame.queryExecution().logical().getTagValue(QUERY).get()
        : Recipient.shortened(planOf(frame));
  }

  /** Spark's plan leaves out a read's options, although they choose and group its records. */
  private static String planOf(Dataset<Row> frame) {
    LogicalPlan plan = frame.queryExecution().analyzed();
    return TableReads.viewsOf(plan).stream()
        .map(
            view ->
                "Read of %s: %s\n".formatted(view.snapshot().head().location(), view.selection()))
        .collect(Collectors.joining("", Plans.wholeTextOf(withoutPaths(plan)), ""));
  }

  /**
   * Spark prints where this machine finds a table. Producers and applications need only the name
   * under which the key authority knows it.
   */
  private static LogicalPlan withoutPaths(LogicalPlan plan) {
    return Plans.rewrite(
        plan,
        node ->
            node instanceof DataSourceV2Relation
                ? Trees.withFields(
                    node, field -> field instanceof Table table ? shown(table) : field)
                : node);
  }

  private static Table shown(Table table) {
    if (table instanceof RecordSource ours) {
      return new ShownTable(
          ours.view().map(view -> view.snapshot().head().location()).orElse("an empty table"));
    }
    return table instanceof FileTable files ? new ShownTable(files.formatName()) : table;
  }

  /** Stands for a table in a plan that is only printed. */
  private record ShownTable(String name) implements Table {
    @Override
    public StructType schema() {
      return new StructType();
    }

    @Override
    public Set<TableCapability> capabilities() {
      return Set.of();
    }
  }

  public static Dataset<Row> attach(Dataset<Row> opened, Origin origin) {
    opened.queryExecution().logical().setTagValue(ORIGIN, origin);
    return opened;
  }

  public static Optional<Origin> of(Dataset<Row> opened) {
    scala.Option<Origin> origin = opened.queryExecution().logical().getTagValue(ORIGIN);
    return origin.isDefined() ? Optional.of(origin.get()) : Optional.empty();
  }
}
