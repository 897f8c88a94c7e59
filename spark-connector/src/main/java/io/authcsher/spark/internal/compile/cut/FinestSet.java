package io.authcsher.spark.internal.compile.cut;

import static io.authcsher.spark.internal.catalyst.Nodes.aggregate;
import static io.authcsher.spark.internal.catalyst.Nodes.alias;
import static io.authcsher.spark.internal.catalyst.Nodes.idsOf;
import static io.authcsher.spark.internal.catalyst.Nodes.outputOf;
import static io.authcsher.spark.internal.catalyst.Nodes.referencesOf;

import io.authcsher.spark.internal.catalyst.CaseClasses;
import io.authcsher.spark.internal.catalyst.Nodes;
import io.authcsher.spark.internal.catalyst.Trees;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * The grouping set that has all keys, as ROLLUP and CUBE have one. The application can add up the
 * other sets from it, which saves their passes and tells it nothing more.
 *
 * @param merged the aggregate that was asked for, over copies of those groups
 * @param origins the column of those groups that each column of the aggregate comes from
 */
record FinestSet(Aggregate groups, Aggregate merged, Map<ExprId, ExprId> origins) {
  /** Takes calls that {@link Merges} allows. */
  static Optional<FinestSet> of(List<Alias> calls, List<Attribute> keys, LogicalPlan rows) {
    if (!(rows instanceof Expand copies)) {
      return Optional.empty();
    }
    List<ExprId> columns = outputOf(copies).stream().map(Attribute::exprId).toList();
    Set<ExprId> operands = referencesOf(calls);
    List<List<Expression>> sets = new ArrayList<>();
    for (List<Expression> set : Rollups.projectionsOf(copies)) {
      if (!operands.stream()
          .allMatch(
              id ->
                  set.get(columns.indexOf(id)) instanceof Attribute same
                      && same.exprId().equals(id))) {
        return Optional.empty();
      }
      sets.add(keys.stream().map(key -> set.get(columns.indexOf(key.exprId()))).toList());
    }
    Set<ExprId> used = referencesOf(sets.stream().flatMap(List::stream).toList());
    List<Attribute> finestKeys =
        outputOf(copies.child()).stream()
            .filter(column -> used.contains(column.exprId()))
            .distinct()
            .toList();
    Optional<List<Expression>> finest =
        sets.stream()
            .filter(
                set ->
                    referencesOf(set.stream().filter(Attribute.class::isInstance).toList())
                        .equals(used))
            .findFirst();
    if (used.isEmpty() || finest.isEmpty()) {
      return Optional.empty();
    }

    Map<ExprId, ExprId> origins = new HashMap<>();
    for (int at = 0; at < keys.size(); at++) {
      if (finest.get().get(at) instanceof Attribute key) {
        origins.put(keys.get(at).exprId(), key.exprId());
      }
    }
    List<Alias> partials = calls.stream().map(call -> alias(call.child(), call.name())).toList();
    List<Attribute> sums = partials.stream().map(Alias::toAttribute).toList();
    for (int at = 0; at < calls.size(); at++) {
      origins.put(calls.get(at).exprId(), sums.get(at).exprId());
    }
    Aggregate groups = aggregate(finestKeys, Nodes.concat(finestKeys, partials), copies.child());
    Expand again =
        CaseClasses.make(
            Expand.class,
            Trees.seqOf(sets.stream().map(set -> Trees.seqOf(Nodes.concat(set, sums))).toList()),
            Trees.seqOf(Nodes.concat(keys, sums)),
            groups);
    return Optional.of(new FinestSet(groups, Merges.of(keys, calls, sums, again), origins));
  }

  /** Returns the demand on its groups. An answer that shows all sets shows this one. */
  Demand below(Demand demand) {
    Set<ExprId> shown = new HashSet<>();
    origins.forEach(
        (column, origin) -> {
          if (demand.shown().contains(column)) {
            shown.add(origin);
          }
        });
    return new Demand(idsOf(groups), shown, demand.restriction().none(), demand.reason());
  }
}
