package io.authcsher.spark.internal.catalyst.cut;

import static io.authcsher.spark.internal.catalyst.Nodes.outputOf;

import io.authcsher.spark.internal.catalyst.CaseClasses;
import io.authcsher.spark.internal.catalyst.Plans;
import io.authcsher.spark.internal.catalyst.TableLeaf;
import io.authcsher.spark.internal.catalyst.Trees;
import io.authcsher.spark.internal.exec.Input;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Numbers the inputs of a query's parts, so that one that several need is computed once. */
final class Inputs {
  private final List<Input> inputs = new ArrayList<>();
  private final Map<List<Object>, Integer> numbers = new HashMap<>();

  List<Input> all() {
    return inputs;
  }

  /** Returns the number of each, and adds those that are new. */
  List<Integer> add(List<Input> wanted) {
    List<Integer> found = new ArrayList<>();
    for (Input input : wanted) {
      found.add(
          numbers.computeIfAbsent(
              identityOf(input),
              absent -> {
                inputs.add(input);
                return inputs.size() - 1;
              }));
    }
    return found;
  }

  boolean has(List<Input> wanted) {
    return wanted.stream().map(Inputs::identityOf).allMatch(numbers::containsKey);
  }

  /** Each read of a table has an object of its own, so its version and columns stand for it. */
  private static List<Object> identityOf(Input input) {
    List<Object> identity = new ArrayList<>();
    LogicalPlan rows =
        Plans.rewrite(
            input.rows().queryExecution().analyzed(),
            node ->
                TableLeaf.of(node)
                    .<LogicalPlan>map(
                        leaf -> {
                          identity.add(leaf.snapshot().head());
                          identity.add(outputOf(node).stream().map(Attribute::name).toList());
                          return CaseClasses.make(LocalRelation.class, Trees.seqOf(outputOf(node)));
                        })
                    .orElse(node));
    identity.add(rows.canonicalized());
    if (input instanceof Input.Protected sums) {
      identity.addAll(List.of(sums.keys(), sums.measures(), sums.perRecord()));
    }
    return identity;
  }
}
