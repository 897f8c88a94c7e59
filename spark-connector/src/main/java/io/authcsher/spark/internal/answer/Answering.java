package io.authcsher.spark.internal.answer;

import static io.authcsher.spark.internal.catalyst.Nodes.aliasAs;
import static io.authcsher.spark.internal.catalyst.Nodes.outputOf;
import static io.authcsher.spark.internal.catalyst.Nodes.project;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.spark.internal.catalyst.CallStack;
import io.authcsher.spark.internal.catalyst.Nodes;
import io.authcsher.spark.internal.catalyst.Trees;
import io.authcsher.spark.internal.read.TableLeaf;
import io.authcsher.spark.internal.read.TableReads;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;

/**
 * The optimiser's last rule, which replaces each question by an optimised plan that has answers in
 * place of protected columns.
 */
final class Answering extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.transformUp(
        Trees.planRule(
            node ->
                TableLeaf.sourceOf(node) instanceof Question question
                    ? withColumns(answered(question), outputOf(node))
                    : node));
  }

  private static LogicalPlan answered(Question question) {
    SparkSession session = question.asker().session();
    LogicalPlan query = question.query();
    LogicalPlan bySpark = ProtectedQueries.optimised(session, withCachedAnswers(session, query));
    boolean opens = TableReads.needsProtected(bySpark);
    if (opens || TableReads.hasCachedAnswer(bySpark)) {
      AnswerWrites.requireNoStoringCaller(session);
    }
    if (opens
        && (CallStack.isWithin("RelationalGroupedDataset", "pivot")
            || CallStack.isWithin("RelationalGroupedDataset", "collectPivotValues"))) {
      throw new InvalidInputException(
          "The pivot would open its values, and put them into a query for the consumer. List them,"
              + " as in pivot(column, values).");
    }
    // No opened value may go back to the consumer, so a query that must open anything takes no
    // answer from the cache.
    return opens
        ? ProtectedQueries.optimised(session, new AnswerFinder(question.asker()).answered(query))
        : bySpark;
  }

  /** Spark looks only for the whole question in its cache, since that is a leaf. */
  private static LogicalPlan withCachedAnswers(SparkSession session, LogicalPlan plan) {
    if (session.sharedState().cacheManager().isEmpty()) {
      return plan;
    }
    if (AnswerFinder.standsAlone(plan) && ProtectedQueries.isOurs(plan)) {
      LogicalPlan found = ProtectedQueries.executionOf(session, plan).withCachedData();
      if (!(TableLeaf.sourceOf(found) instanceof Question)) {
        return found;
      }
    }
    return Nodes.withSubqueries(
        plan.mapChildren(child -> withCachedAnswers(session, child)),
        subquery -> withCachedAnswers(session, subquery));
  }

  /** The optimiser may give a plan's columns other ids, and a write above it has the old ones. */
  private static LogicalPlan withColumns(LogicalPlan plan, List<Attribute> columns) {
    List<Attribute> given = outputOf(plan);
    List<Expression> renamed =
        IntStream.range(0, given.size())
            .mapToObj(at -> aliasAs(given.get(at), columns.get(at)))
            .toList();
    return renamed.stream().allMatch(Attribute.class::isInstance) ? plan : project(renamed, plan);
  }
}
