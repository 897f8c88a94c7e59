package io.authcsher.spark.internal.answer;

import static io.authcsher.spark.internal.catalyst.Nodes.outputOf;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.spark.internal.catalyst.Trees;
import io.authcsher.spark.internal.compile.RecordUses;
import io.authcsher.spark.internal.read.ProtectedUse;
import io.authcsher.spark.internal.read.RecordSource;
import io.authcsher.spark.internal.read.TableLeaf;
import io.authcsher.spark.internal.read.TableReads;
import io.authcsher.spark.internal.session.Sessions;
import io.authcsher.spark.internal.session.Unanswered;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.CacheTableAsSelect;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.QueryExecution;

/**
 * Takes a query of protected columns out of Spark's hands. It runs after the analyser, so a frame
 * keeps its own plan for views, transformations and compiling. It runs before the optimiser, whose
 * plans could no longer be cut.
 */
public final class ProtectedQueries extends Rule<LogicalPlan> {

  private static final Set<String> CACHING =
      Set.of("CacheTable", "CacheTableAsSelect", "UncacheTable");

  private final SparkSession session;
  private final BiFunction<String, Dataset<Row>, Dataset<Row>> opener;

  /** The function opens a compiled frame as the application of that name. */
  public ProtectedQueries(
      SparkSession session, BiFunction<String, Dataset<Row>, Dataset<Row>> opener) {
    this.session = session;
    this.opener = opener;
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    if (Unanswered.isActive()) {
      return plan;
    }
    if (Trees.isSpark3() && CACHING.contains(plan.nodeName())) {
      return Trees.withFields(
          plan,
          field ->
              field instanceof LogicalPlan query && isOurs(query) ? cached(plan, query) : field);
    }
    if (plan.exists(node -> node instanceof Command)) {
      return plan.transformDown(
          Trees.planRule(
              node -> AnswerWrites.queryOf(node).map(query -> guarded(node, query)).orElse(node)));
    }
    return isOurs(plan) ? asked(plan) : plan;
  }

  /** Returns what Spark's optimiser makes of an analysed plan without this rule. */
  static LogicalPlan optimised(SparkSession session, LogicalPlan plan) {
    return Unanswered.run(() -> Sessions.run(executionOf(session, plan)::optimizedPlan));
  }

  static QueryExecution executionOf(SparkSession session, LogicalPlan plan) {
    return session.sessionState().executePlan(Leaves.asAnalysed(plan), CommandExecutionMode.SKIP());
  }

  /**
   * Returns true if the plan names a protected column, although Spark may find that it needs none.
   */
  static boolean isOurs(LogicalPlan plan) {
    return readsTable(plan)
        && !plan.isStreaming()
        // Reads of positions are the consumer's own, and column functions want ciphertexts.
        && TableReads.viewsOf(plan).stream()
            .noneMatch(view -> view.positions() || view.isEncrypted())
        && !RecordUses.hasColumnFunctions(plan)
        && ProtectedUse.isIn(Trees.withoutCtes(plan));
  }

  /** Every query of the session comes through here, so this avoids reflection for each node. */
  private static boolean readsTable(LogicalPlan plan) {
    return Stream.concat(
            Stream.of(plan), Trees.parts(plan, "subqueriesAll", LogicalPlan.class).stream())
        .anyMatch(tree -> tree.exists(node -> TableLeaf.sourceOf(node) instanceof RecordSource));
  }

  private LogicalPlan guarded(LogicalPlan write, LogicalPlan query) {
    if (!isOurs(query)) {
      return write;
    }
    LogicalPlan bySpark = optimised(session, query);
    if (!TableReads.needsProtected(bySpark) && !TableReads.hasCachedAnswer(bySpark)) {
      return write;
    }
    AnswerWrites.requireAllowed(session);
    // A command without children makes a frame of its query when it runs, which comes here again.
    return write.mapChildren(child -> child.fastEquals(query) ? asked(query) : child);
  }

  /** These commands of Spark 3 skip this rule, so no query would find what they cached. */
  private LogicalPlan cached(LogicalPlan command, LogicalPlan query) {
    if (command instanceof CacheTableAsSelect) {
      throw new InvalidInputException(
          "Spark 3 cannot cache an answer with AS SELECT. Create a temporary view of the query, and"
              + " give that to CACHE TABLE.");
    }
    return asked(query);
  }

  private LogicalPlan asked(LogicalPlan query) {
    Sessions.addRule(session, new Answering());
    return Leaves.of(new Question(LocalAsker.of(session, query, opener), query), outputOf(query));
  }
}
