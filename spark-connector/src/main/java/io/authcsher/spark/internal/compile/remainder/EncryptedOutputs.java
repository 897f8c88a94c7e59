package io.authcsher.spark.internal.compile.remainder;

import static io.authcsher.spark.internal.catalyst.Nodes.aliasesOf;
import static io.authcsher.spark.internal.catalyst.Nodes.idsOf;
import static io.authcsher.spark.internal.catalyst.Nodes.outputOf;

import io.authcsher.spark.internal.catalyst.Trees;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Union;

/** Finds the columns of an answer that depend on a number that was computed under encryption. */
final class EncryptedOutputs {
  private final BiPredicate<Integer, Integer> ofParts;
  private final Set<ExprId> encrypted = new HashSet<>();

  private EncryptedOutputs(BiPredicate<Integer, Integer> ofParts) {
    this.ofParts = ofParts;
  }

  /** Returns a flag for each of the plan's columns, given a test of a part and a column of it. */
  static List<Boolean> of(LogicalPlan plan, BiPredicate<Integer, Integer> ofParts) {
    EncryptedOutputs analysis = new EncryptedOutputs(ofParts);
    analysis.follow(plan);
    return outputOf(plan).stream().map(analysis::isEncrypted).toList();
  }

  private void follow(LogicalPlan node) {
    List<LogicalPlan> children = Trees.childrenOf(node);
    children.forEach(this::follow);
    Trees.parts(node, "subqueries", LogicalPlan.class).forEach(this::follow);
    List<Attribute> columns = outputOf(node);
    Map<ExprId, Expression> aliases = aliasesOf(node);
    for (int at = 0; at < columns.size(); at++) {
      int position = at;
      ExprId id = columns.get(at).exprId();
      boolean depends;
      if (node instanceof CTERelationRef) {
        depends = ofParts.test(SparkRemainder.numberOf(node), at);
      } else if (node instanceof Union) {
        depends = children.stream().anyMatch(child -> isEncrypted(outputOf(child).get(position)));
      } else if (node instanceof Expand) {
        depends =
            Trees.parts(node, "projections", Object.class).stream()
                .anyMatch(
                    row -> isEncrypted(Trees.parts(row, "toList", Expression.class).get(position)));
      } else if (node instanceof Generate rows && !idsOf(rows.child()).contains(id)) {
        depends = isEncrypted((Expression) rows.generator());
      } else {
        depends = aliases.containsKey(id) && isEncrypted(aliases.get(id));
      }
      if (depends) {
        encrypted.add(id);
      }
    }
  }

  private boolean isEncrypted(Expression value) {
    return Trees.walk(value)
        .anyMatch(
            part ->
                part instanceof Attribute column
                    ? encrypted.contains(column.exprId())
                    : part instanceof SubqueryExpression subquery
                        && !Collections.disjoint(idsOf(subquery.plan()), encrypted));
  }
}
