package io.authcsher.spark.internal.compile.cut;

import static io.authcsher.spark.internal.catalyst.Nodes.aggregate;
import static io.authcsher.spark.internal.catalyst.Nodes.alias;
import static io.authcsher.spark.internal.catalyst.Nodes.outputOf;
import static io.authcsher.spark.internal.catalyst.Nodes.withChildren;

import io.authcsher.spark.internal.catalyst.Nodes;
import io.authcsher.spark.internal.catalyst.Trees;
import io.authcsher.spark.internal.read.ProtectedUse;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Union;

/**
 * Adds up each input of a UNION ALL apart, together with the joins and filters above the union.
 *
 * @param partials the groups of each input
 * @param merged the aggregate that was asked for, over the union of those
 */
record UnionSums(List<Aggregate> partials, Aggregate merged) {
  /** Takes calls that {@link Merges} allows. Returns nothing if the rows come from no union. */
  static Optional<UnionSums> of(List<Alias> calls, List<Attribute> keys, LogicalPlan rows) {
    List<Alias> copies = calls.stream().map(call -> alias(call.child(), call.name())).toList();
    List<Attribute> sums = copies.stream().map(Alias::toAttribute).toList();
    List<Aggregate> partials =
        branchesOf(rows).stream()
            .map(branch -> aggregate(keys, Nodes.concat(keys, copies), branch))
            .toList();
    return partials.size() < 2
        ? Optional.empty()
        : Optional.of(new UnionSums(partials, Merges.of(keys, calls, sums, Nodes.union(partials))));
  }

  /** Returns plans with the node's columns, whose rows together are its rows. */
  private static List<LogicalPlan> branchesOf(LogicalPlan node) {
    List<LogicalPlan> children = Trees.childrenOf(node);
    if (node instanceof Union && ProtectedUse.isIn(node)) {
      return children.stream()
          .flatMap(child -> branchesOf(child).stream())
          .map(branch -> Nodes.renamed(branch, outputOf(node)))
          .toList();
    }
    for (int at = 0; at < children.size(); at++) {
      List<LogicalPlan> branches =
          Reorderings.passesOn(node, at) ? branchesOf(children.get(at)) : List.of();
      if (branches.size() > 1) {
        List<LogicalPlan> copies = new ArrayList<>();
        for (LogicalPlan branch : branches) {
          LogicalPlan[] inputs = children.toArray(LogicalPlan[]::new);
          inputs[at] = branch;
          copies.add(withChildren(node, inputs));
        }
        return copies;
      }
    }
    return List.of(node);
  }
}
