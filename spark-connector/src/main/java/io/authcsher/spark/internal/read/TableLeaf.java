package io.authcsher.spark.internal.read;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.internal.table.encoding.Bins;
import io.authcsher.lake.internal.table.encoding.Encoding;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.lake.internal.table.schema.Column;
import io.authcsher.query.plan.Expression.Literal;
import io.authcsher.query.plan.Expression.Protected;
import io.authcsher.query.plan.Handle;
import io.authcsher.query.plan.Range;
import io.authcsher.query.plan.Type;
import io.authcsher.spark.internal.catalyst.CaseClasses;
import io.authcsher.spark.internal.catalyst.CatalystTypes;
import io.authcsher.spark.internal.catalyst.Plans;
import io.authcsher.spark.internal.catalyst.SparkTypes;
import io.authcsher.spark.internal.catalyst.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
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
    Column column = snapshot.schema().column(id);
    List<Encoding> encodings =
        Stream.concat(
                Stream.of(requireNonNull(column.encoding())),
                Snapshot.encodingsOf(id, snapshot.files()).stream())
            .toList();
    Type type = CatalystTypes.fromSpark(attribute.dataType());
    Bins bins = column.bins();
    List<Literal> declared =
        bins == null
            ? List.of()
            : bins.typed(column.type()).stream()
                .map(value -> SparkTypes.toInternal(value, column.type()))
                .map(value -> CatalystTypes.literalOf(value, type).orElseThrow())
                .toList();
    boolean buckets = bins != null && bins.buckets();
    return new Protected(
        id,
        attribute.name(),
        type,
        encodings.stream().anyMatch(Encoding::nullable)
            || snapshot.files().stream().anyMatch(file -> !file.has(id)),
        encodings.stream()
            .map(stored -> new Range(stored.inUnits(stored.min()), stored.inUnits(stored.max())))
            .reduce(Range::span)
            .orElseThrow(),
        buckets ? List.of() : declared,
        buckets ? declared : List.of(),
        bins != null && bins.compact());
  }

  private int idOf(Attribute attribute) {
    return snapshot.schema().idOf(attribute.name());
  }
}
