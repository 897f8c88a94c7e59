package io.authcsher.spark.internal.exec;

import static io.authcsher.spark.internal.read.TableLeaf.sourceOf;
import static java.util.Objects.requireNonNull;

import io.authcsher.spark.internal.catalyst.Plans;
import io.authcsher.spark.internal.catalyst.Trees;
import io.authcsher.spark.internal.read.RecordSource;
import io.authcsher.spark.internal.rules.Origins;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.logical.Range;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;

/** Finds jobs whose encrypted values may come from a place where anyone could have put them. */
public final class UnsignedInputs {
  private UnsignedInputs() {}

  /**
   * Returns true if a result's values may come from something that anyone could have written, such
   * as Parquet. A job that reads none of our tables has nothing else, unless it is a query of
   * constants.
   */
  public static boolean occurIn(Dataset<Row> job) {
    Map<Boolean, List<LogicalPlan>> leaves =
        Plans.nodesOf(job.queryExecution().analyzed())
            .filter(node -> Trees.childrenOf(node).isEmpty() && !(node instanceof CTERelationRef))
            .collect(Collectors.partitioningBy(node -> sourceOf(node) instanceof RecordSource));
    List<LogicalPlan> foreign = requireNonNull(leaves.get(false));
    boolean ofConstants =
        Origins.isQuery(job) && foreign.stream().allMatch(UnsignedInputs::isConstant);
    return (requireNonNull(leaves.get(true)).isEmpty() && !ofConstants)
        || foreign.stream()
            .flatMap(leaf -> Arrays.stream(leaf.schema().fields()))
            .anyMatch(column -> mayBeEncrypted(column.dataType()));
  }

  private static boolean isConstant(LogicalPlan leaf) {
    return leaf instanceof OneRowRelation || leaf instanceof LocalRelation || leaf instanceof Range;
  }

  /** The column functions take any struct or map that has bytes where they look for them. */
  private static boolean mayBeEncrypted(DataType type) {
    if (type instanceof ArrayType array) {
      return mayBeEncrypted(array.elementType());
    }
    return type instanceof StructType struct
        ? Plans.holdsBytes(type)
            || Arrays.stream(struct.fieldNames()).anyMatch("encrypted"::equalsIgnoreCase)
        : type instanceof MapType && Plans.holdsBytes(type);
  }
}
