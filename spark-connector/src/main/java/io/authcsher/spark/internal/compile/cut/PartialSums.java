package io.authcsher.spark.internal.compile.cut;

import static io.authcsher.spark.internal.catalyst.Nodes.aggregate;
import static io.authcsher.spark.internal.catalyst.Nodes.alias;
import static io.authcsher.spark.internal.catalyst.Nodes.aliasAs;
import static io.authcsher.spark.internal.catalyst.Nodes.concat;
import static io.authcsher.spark.internal.catalyst.Nodes.expressionsOf;
import static io.authcsher.spark.internal.catalyst.Nodes.idsOf;
import static io.authcsher.spark.internal.catalyst.Nodes.join;
import static io.authcsher.spark.internal.catalyst.Nodes.outputOf;
import static io.authcsher.spark.internal.catalyst.Nodes.project;
import static io.authcsher.spark.internal.catalyst.Nodes.referencesOf;
import static io.authcsher.spark.internal.catalyst.Nodes.withChildren;

import io.authcsher.spark.internal.catalyst.Nodes;
import io.authcsher.spark.internal.read.ProtectedUse;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.Inner$;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * Adds up below a join that only the application can make, such as one to a table whose protected
 * column is a key. The consumer joins the distinct clear values of that table's join columns in its
 * place, and groups by them too. Each of the table's rows stands for the sums of its values, so
 * this is right even where those values are not unique.
 *
 * @param partial the finer groups, which the consumer adds up
 * @param merged the application's joins over those, and the aggregate that was asked for
 */
record PartialSums(Aggregate partial, Aggregate merged) {
  /** Takes calls that {@link Merges} allows. Returns nothing if no join can wait for them. */
  static Optional<PartialSums> of(
      List<Alias> calls, List<Attribute> keys, LogicalPlan rows, Skeletons skeletons) {
    JoinTree tree = new JoinTree(rows);
    List<Attribute> columns =
        tree.factors().stream().flatMap(factor -> outputOf(factor).stream()).toList();
    List<Expression> keyValues = keys.stream().map(tree::inlined).toList();
    List<Alias> partials =
        calls.stream().map(call -> alias(tree.inlined(call.child()), call.name())).toList();
    List<Expression> early = concat(tree.conditions(), partials);
    List<Expression> late =
        tree.protectedTests().stream().flatMap(test -> expressionsOf(test).stream()).toList();
    Set<ExprId> used = referencesOf(concat(concat(early, late), keyValues));
    Set<ExprId> clear = new HashSet<>();
    tree.factors().forEach(factor -> clear.addAll(skeletons.clearColumns(factor)));

    Map<LogicalPlan, List<Attribute>> waiting = new LinkedHashMap<>();
    for (LogicalPlan factor : tree.factors()) {
      List<Attribute> links = among(outputOf(factor), referencesOf(early));
      if (!links.isEmpty()
          && clear.containsAll(referencesOf(links))
          && ProtectedUse.isIn(Demand.narrowed(factor, used))) {
        waiting.put(factor, links);
      }
    }
    // The consumer also meets records that the joins which wait would drop.
    boolean mayFail =
        concat(early, keyValues).stream().anyMatch(part -> Nodes.mayFailOn(clear, part));
    if ((waiting.isEmpty() && tree.protectedTests().isEmpty())
        || mayFail
        || referencesOf(columns).size() < columns.size()) {
      return Optional.empty();
    }
    LogicalPlan records =
        tree.over(
            factor ->
                Optional.ofNullable(waiting.get(factor))
                    .<LogicalPlan>map(
                        links -> aggregate(links, links, skeletons.of(factor).orElseThrow()))
                    .orElse(factor));
    return Optional.of(assembled(calls, partials, keys, tree, records, waiting));
  }

  private static PartialSums assembled(
      List<Alias> calls,
      List<Alias> partials,
      List<Attribute> keys,
      JoinTree tree,
      LogicalPlan records,
      Map<LogicalPlan, List<Attribute>> waiting) {
    Set<ExprId> joinedLater = new HashSet<>();
    waiting.keySet().forEach(factor -> joinedLater.addAll(idsOf(factor)));
    List<Expression> finer = new ArrayList<>();
    List<Expression> finalKeys = new ArrayList<>();
    for (Attribute key : keys) {
      Expression value = aliasAs(tree.inlined(key), key);
      boolean isEarly = Collections.disjoint(referencesOf(value), joinedLater);
      finalKeys.add(isEarly ? key : value);
      if (isEarly) {
        finer.add(value);
      }
    }
    Set<ExprId> carried = referencesOf(finalKeys);
    tree.protectedTests().forEach(test -> carried.addAll(referencesOf(expressionsOf(test))));
    carried.removeAll(joinedLater);
    carried.removeAll(referencesOf(keys));
    finer.addAll(among(outputOf(records), carried));
    Map<Attribute, Alias> copies = new LinkedHashMap<>();
    waiting.values().stream()
        .flatMap(List::stream)
        .forEach(link -> copies.put(link, alias(link, link.name())));
    finer.addAll(copies.values());

    List<Attribute> partialKeys = finer.stream().map(Nodes::attributeOf).toList();
    Aggregate partial =
        aggregate(
            partialKeys,
            concat(partialKeys, partials),
            project(concat(outputOf(records), finer).stream().distinct().toList(), records));
    LogicalPlan rows = partial;
    for (Map.Entry<LogicalPlan, List<Attribute>> factor : waiting.entrySet()) {
      List<Expression> same = new ArrayList<>();
      copies.forEach(
          (link, copy) -> {
            if (factor.getValue().contains(link)) {
              same.add(new EqualNullSafe(link, copy.toAttribute()));
            }
          });
      rows = join(rows, factor.getKey(), Inner$.MODULE$, same);
    }
    for (Join test : tree.protectedTests()) {
      rows = withChildren(test, rows, test.right());
    }
    List<Attribute> sums = partials.stream().map(Alias::toAttribute).toList();

    return new PartialSums(
        partial, Merges.of(keys, calls, sums, project(concat(finalKeys, sums), rows)));
  }

  private static List<Attribute> among(List<Attribute> columns, Set<ExprId> wanted) {
    return columns.stream().filter(column -> wanted.contains(column.exprId())).toList();
  }
}
