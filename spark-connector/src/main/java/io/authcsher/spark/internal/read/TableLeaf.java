package io.authcsher.spark.internal.read;

import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.kernel.query.Forecast;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.query.plan.Expression.Protected;
import io.authcsher.query.plan.Handle;
import io.authcsher.query.plan.Type;
import io.authcsher.spark.internal.catalyst.CaseClasses;
import io.authcsher.spark.internal.catalyst.CatalystTypes;
import io.authcsher.spark.internal.catalyst.Plans;
import io.authcsher.spark.internal.catalyst.SparkTypes;
import io.authcsher.spark.internal.catalyst.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;

/** A leaf of Catalyst's plan that reads the records of one of our tables. */
public record TableLeaf(LogicalPlan plan, Snapshot snapshot) implements Handle {
  /** Returns nothing for any other node, and for a table that nothing was written to yet. */
  public static Optional<TableLeaf> of(LogicalPlan node) {
    return sourceOf(node) instanceof RecordSource records
        ? records.records().map(snapshot -> new TableLeaf(node, snapshot))
        : Optional.empty();
  }

  /** Returns the table or the relation that a leaf reads, and any other node itself. */
  public static Object sourceOf(LogicalPlan node) {
    return node instanceof DataSourceV2Relation relation
        ? relation.table()
        : node instanceof LogicalRelation relation ? relation.relation() : node;
  }

  /**
   * Returns a value that is equal for plans that compute the same from the same versions. Each read
   * of a table has an object of its own, so Spark would tell them apart.
   */
  public static List<Object> identityOf(LogicalPlan plan) {
    List<Object> identity = new ArrayList<>();
    LogicalPlan anonymous =
        Plans.rewrite(
            plan,
            node ->
                of(node)
                    .<LogicalPlan>map(
                        leaf -> {
                          identity.add(leaf.snapshot.head());
                          identity.add(leaf.attributes().stream().map(Attribute::name).toList());
                          return CaseClasses.make(
                              LocalRelation.class, Trees.seqOf(leaf.attributes()));
                        })
                    .orElse(node));
    identity.add(anonymous.canonicalized());
    return identity;
  }

  @Override
  public String describe(List<String> operands) {
    return snapshot.location().text();
  }

  public List<Attribute> attributes() {
    return Trees.parts(plan, "output", Attribute.class);
  }

  /** Returns the protected columns, without the leaf's clear ones. */
  public List<Attribute> protectedAttributes() {
    return attributes().stream()
        .filter(attribute -> !attribute.name().equals(RecordsViewReader.FILE))
        .filter(attribute -> snapshot.schema().column(idOf(attribute)).encoding() != null)
        .toList();
  }

  /** Returns what the table's log says about a protected column, over all of its files. */
  public Protected describe(Attribute attribute) {
    int id = idOf(attribute);
    ValueType stored = snapshot.schema().column(id).type();
    Type type = CatalystTypes.fromSpark(attribute.dataType());
    return Forecast.describe(
        snapshot,
        id,
        attribute.name(),
        type,
        value -> CatalystTypes.literalOf(SparkTypes.toInternal(value, stored), type).orElseThrow());
  }

  private int idOf(Attribute attribute) {
    return snapshot.schema().idOf(attribute.name());
  }
}
