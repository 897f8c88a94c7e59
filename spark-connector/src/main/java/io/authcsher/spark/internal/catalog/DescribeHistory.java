package io.authcsher.spark.internal.catalog;

import io.authcsher.lake.internal.common.codec.Options;
import io.authcsher.spark.internal.catalyst.Trees;
import io.authcsher.spark.internal.read.TableLeaf;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTableOrView;
import org.apache.spark.sql.catalyst.plans.logical.DescribeColumn;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;

/** Spark's parser reads {@code DESCRIBE HISTORY t} as the column t of a table named history. */
public final class DescribeHistory extends Rule<LogicalPlan> {
  private final SparkSession session;

  public DescribeHistory(SparkSession session) {
    this.session = session;
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    if (!(plan instanceof DescribeColumn describe)
        || !(describe.relation() instanceof UnresolvedTableOrView word)
        || !String.join(".", Trees.parts(word, "multipartIdentifier", String.class))
            .equalsIgnoreCase("history")
        || !(describe.column() instanceof UnresolvedAttribute name)) {
      return plan;
    }
    String table =
        Trees.parts(name, "nameParts", String.class).stream()
            .map(part -> Options.join(List.of(part)))
            .collect(Collectors.joining("."));
    return Trees.walk(session.table(table).queryExecution().analyzed())
        .flatMap(node -> TableLeaf.of(node).stream())
        .findFirst()
        .map(
            leaf ->
                HistoryRows.of(session, leaf.snapshot().location().text())
                    .queryExecution()
                    .analyzed())
        .orElse(plan);
  }
}
