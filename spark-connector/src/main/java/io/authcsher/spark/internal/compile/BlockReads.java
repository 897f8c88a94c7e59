package io.authcsher.spark.internal.compile;

import io.authcsher.spark.internal.catalog.NamedTable;
import io.authcsher.spark.internal.catalyst.Plans;
import io.authcsher.spark.internal.catalyst.Trees;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.types.StructField;

/** Lets column functions be applied to a read of records, by reading blocks in its place. */
public final class BlockReads {
  private BlockReads() {}

  /** Returns any other frame as it is. */
  public static Dataset<Row> under(Dataset<Row> job) {
    LogicalPlan plan = job.queryExecution().analyzed();
    return RecordUses.of(plan)
        .map(
            uses ->
                Plans.rewrite(
                    plan,
                    node ->
                        uses.scalarsOf(node)
                            .map(groups -> inBlocks((DataSourceV2Relation) node, groups))
                            .orElseGet(() -> RecordUses.retyped(node))))
        .map(blocks -> Trees.frameOf(blocks, job))
        .orElse(job);
  }

  private static LogicalPlan inBlocks(DataSourceV2Relation read, List<String> groups) {
    NamedTable records = (NamedTable) read.table();
    NamedTable blocks = records.showing(records.view().orElseThrow().inBlocks(groups));
    Object output = Trees.part(read, "output", Object.class);
    List<Attribute> columns =
        Trees.parts(read, "output", Attribute.class).stream()
            .map(
                column -> {
                  StructField field = blocks.schema().apply(column.name());
                  return column
                      .withDataType(field.dataType())
                      .withNullability(true)
                      .withMetadata(field.metadata());
                })
            .toList();
    return Trees.withFields(
        read,
        part ->
            part instanceof NamedTable
                ? blocks
                : output.equals(part) ? Trees.seqOf(columns) : part);
  }
}
