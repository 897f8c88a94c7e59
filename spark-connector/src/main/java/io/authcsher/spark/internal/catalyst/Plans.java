package io.authcsher.spark.internal.catalyst;

import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.RowDataSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.columnar.InMemoryRelation;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Walks and rewrites Catalyst's plans, subqueries included. */
public final class Plans {
  private static final int ROWS_OF_LOCAL_RELATION = 1;

  private Plans() {}

  public static Stream<LogicalPlan> nodesOf(LogicalPlan plan) {
    return Stream.concat(
            Stream.of(plan), Trees.parts(plan, "subqueriesAll", LogicalPlan.class).stream())
        .flatMap(Trees::walk);
  }

  /** Returns the scans and relations that filled a cache. Spark 3 keeps only its physical plan. */
  public static Stream<Object> sourcesOf(InMemoryRelation cached) {
    return sourcesOf(cached.cachedPlan());
  }

  /** Returns the plan as Spark prints it, but with every item of its long lists. */
  public static String wholeTextOf(LogicalPlan plan) {
    SQLConf unabridged = SQLConf.get().clone();
    unabridged.setConfString(
        "spark.sql.debug.maxToStringFields", String.valueOf(Integer.MAX_VALUE));
    unabridged.unsetConf("spark.sql.maxPlanStringLength");
    return SQLConf.withExistingConf(unabridged, plan::treeString);
  }

  /** Changes every node, children first. */
  public static LogicalPlan rewrite(LogicalPlan plan, UnaryOperator<LogicalPlan> change) {
    return plan.transformUpWithSubqueries(Trees.planRule(change));
  }

  /**
   * Turns a cast of 'today', 'epoch' and the like into a constant, as only Spark's optimiser can.
   */
  public static LogicalPlan withSpecialDates(LogicalPlan plan) {
    Object rule = Trees.singleton("org.apache.spark.sql.catalyst.optimizer.SpecialDatetimeValues");
    return (LogicalPlan) Trees.call(rule, "apply", plan);
  }

  /** Gives the current time one value, since a plan's clear columns are read more than once. */
  public static LogicalPlan withClockStopped(LogicalPlan plan) {
    Object rule = Trees.singleton("org.apache.spark.sql.catalyst.optimizer.ComputeCurrentTime");
    return (LogicalPlan) Trees.call(rule, "apply", plan);
  }

  /** Spark's own factory would refuse two columns of one name, which a result can have. */
  public static StructType schemaOf(List<StructField> fields) {
    return new StructType(fields.toArray(StructField[]::new));
  }

  /** Returns a local relation that shares the rows, so that collecting it runs no job. */
  public static Dataset<Row> localFrame(
      SparkSession spark, List<StructField> fields, List<InternalRow> rows) {
    Dataset<Row> empty = spark.createDataFrame(List.<Row>of(), schemaOf(fields));
    // The constructor differs between versions of Spark, but its second argument does not.
    LogicalPlan relation = empty.queryExecution().logical();
    Object[] arguments =
        IntStream.range(0, relation.productArity()).mapToObj(relation::productElement).toArray();
    arguments[ROWS_OF_LOCAL_RELATION] = Trees.seqOf(rows);
    return Trees.frameOf(relation.makeCopy(arguments), empty);
  }

  /**
   * Returns a fresh plan of the frame, in which each cached part stands as a leaf. So does a
   * statement, which must not run again.
   */
  public static LogicalPlan withCachedData(Dataset<Row> frame) {
    return Trees.frameOf(frame.queryExecution().commandExecuted(), frame)
        .queryExecution()
        .withCachedData();
  }

  /** Returns true if a value of the type is bytes, or has bytes anywhere within it. */
  public static boolean holdsBytes(DataType type) {
    if (type instanceof StructType struct) {
      return Arrays.stream(struct.fields()).anyMatch(field -> holdsBytes(field.dataType()));
    }
    if (type instanceof MapType map) {
      return holdsBytes(map.keyType()) || holdsBytes(map.valueType());
    }
    return type instanceof ArrayType array
        ? holdsBytes(array.elementType())
        : type.equals(DataTypes.BinaryType);
  }

  private static Stream<Object> sourcesOf(SparkPlan node) {
    Stream<Object> own = Stream.empty();
    if (node instanceof AdaptiveSparkPlanExec adaptive) {
      own = sourcesOf(adaptive.inputPlan());
    } else if (node instanceof InMemoryTableScanExec scan) {
      own = sourcesOf(scan.relation());
    } else if (node instanceof BatchScanExec scan) {
      own = Stream.of(scan.scan());
    } else if (node instanceof RowDataSourceScanExec scan) {
      own = Stream.of(scan.relation());
    }
    return Stream.concat(
        own,
        Stream.of("children", "subqueries")
            .flatMap(kind -> Trees.parts(node, kind, SparkPlan.class).stream())
            .flatMap(Plans::sourcesOf));
  }
}
