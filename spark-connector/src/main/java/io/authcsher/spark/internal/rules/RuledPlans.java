package io.authcsher.spark.internal.rules;

import io.authcsher.lake.Rule;
import io.authcsher.lake.internal.kernel.query.Rules;
import io.authcsher.spark.internal.catalyst.Plans;
import io.authcsher.spark.internal.read.TableLeaf;
import java.util.List;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Finds the rules of the tables that a plan reads. */
public final class RuledPlans {
  private RuledPlans() {}

  /** Returns true if the plan or one of its subqueries reads a table that has a rule. */
  public static boolean isRuled(LogicalPlan plan, Rules rules) {
    return !rules.isEmpty() && !rulesOf(plan, rules).isEmpty();
  }

  static List<Rule> rulesOf(LogicalPlan plan, Rules rules) {
    return Plans.nodesOf(plan)
        .flatMap(node -> TableLeaf.of(node).stream())
        .flatMap(leaf -> rules.of(leaf.snapshot()).stream())
        .toList();
  }
}
