package io.authcsher.spark.internal.compile.remainder;

import static io.authcsher.spark.internal.catalyst.Nodes.outputOf;

import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.Field;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.application.OpenedQuery;
import io.authcsher.lake.internal.application.VerifiedResult;
import io.authcsher.lake.internal.common.codec.Iterators;
import io.authcsher.query.plan.Refusal;
import io.authcsher.query.plan.Type;
import io.authcsher.spark.internal.catalyst.CatalystTypes;
import io.authcsher.spark.internal.catalyst.Plans;
import io.authcsher.spark.internal.catalyst.SparkTypes;
import io.authcsher.spark.internal.catalyst.Trees;
import io.authcsher.spark.internal.session.Sessions;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext$;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * The finished answer to a query. It lies in the driver if it needed no job, and otherwise in the
 * block managers of the session's executors, in memory or on disk.
 */
public final class SparkAnswer {
  private static final long MAX_LOCAL_BYTES = 32 << 20;

  private final SparkRemainder remainder;
  private final LogicalPlan rows;

  private SparkAnswer(SparkRemainder remainder, LogicalPlan rows) {
    this.remainder = remainder;
    this.rows = rows;
  }

  /**
   * Checks the remainder, accepts the seals, decrypts, and runs the remainder, so that whatever can
   * fail does so now.
   *
   * @param spark gives one and the same session, and is not asked for a small and simple answer
   * @param inDriver true if that session's executors must not see opened values
   * @param withBounds true to add a column NAME_error after each encrypted one
   */
  public static SparkAnswer open(
      Supplier<SparkSession> spark, boolean inDriver, VerifiedResult query, boolean withBounds) {
    try {
      SparkRemainder decoded = SparkRemainder.fromBytes(query.remainder());
      decoded.leaves().forEach(leaf -> new LeafRows(leaf, query.inputs()).requireListed());
      if (inDriver && !LocalSteps.suffice(decoded.plan())) {
        throw needsExecutors();
      }
      SparkRemainder remainder = decoded.withErrorColumns(withBounds);
      try (OpenedQuery opened = query.open();
          OpenedParts parts = new OpenedParts(spark, query.inputs(), opened::rows, inDriver)) {
        LogicalPlan plan = folded(remainder, parts, inDriver ? Long.MAX_VALUE : MAX_LOCAL_BYTES);
        if (plan instanceof LocalRelation) {
          return new SparkAnswer(remainder, plan);
        }
        if (inDriver) {
          throw needsExecutors();
        }
        return new SparkAnswer(remainder, run(spark.get(), remainder, plan, parts.areSmall()));
      }
    } catch (Refusal refusal) {
      throw Failures.forUser(refusal);
    }
  }

  public List<String> names() {
    return remainder.outputs().stream().map(SparkRemainder.Output::name).toList();
  }

  public List<DataType> types() {
    return ColumnTypes.typesOf(outputOf(rows));
  }

  /** Returns a frame that shares the rows. Collecting those that the driver holds runs no job. */
  public Dataset<Row> toFrame(SparkSession spark) {
    List<String> names = names();
    List<Attribute> columns = outputOf(rows);
    List<StructField> fields =
        IntStream.range(0, columns.size())
            .mapToObj(
                at -> DataTypes.createStructField(names.get(at), columns.get(at).dataType(), true))
            .toList();
    return rows instanceof LocalRelation
        ? Plans.localFrame(spark, fields, LocalSteps.rowsOf(rows))
        : OpenedParts.frameOf(spark, stored(), fields);
  }

  /**
   * Returns the rows as the lake's values, and other types as text. They are read one at a time,
   * and can be iterated more than once.
   */
  public Iterable<@Nullable Object[]> values() {
    List<Attribute> columns = outputOf(rows);
    List<Expression> cells =
        remainder
            .semantics()
            .within(
                () ->
                    IntStream.range(0, columns.size())
                        .mapToObj(at -> printable(at, columns.get(at).dataType()))
                        .toList());
    List<Field> fields =
        cells.stream()
            .map(
                cell ->
                    new Field("", CatalystTypes.toLake(CatalystTypes.fromSpark(cell.dataType()))))
            .toList();
    return () ->
        Iterators.map(
            each(),
            row ->
                SparkTypes.valuesOf(
                    new GenericInternalRow(cells.stream().map(cell -> cell.eval(row)).toArray()),
                    fields));
  }

  /** A job would bring a whole partition into the driver's memory, so this reads the blocks. */
  public Iterator<InternalRow> each() {
    if (rows instanceof LocalRelation) {
      return LocalSteps.rowsOf(rows).iterator();
    }
    RDD<InternalRow> stored = stored();
    return Iterators.flatten(
        Arrays.asList(stored.partitions()).iterator(),
        partition -> stored.toJavaRDD().iterator(partition, TaskContext$.MODULE$.empty()));
  }

  @SuppressWarnings("unchecked") // A checkpoint holds rows.
  private RDD<InternalRow> stored() {
    return Trees.part(rows, "rdd", RDD.class);
  }

  private static Expression printable(int position, DataType type) {
    Expression cell = new BoundReference(position, type, true);
    return CatalystTypes.fromSpark(type).equals(Type.OTHER)
        ? new Cast(cell, DataTypes.StringType, Option.apply(SQLConf.get().sessionLocalTimeZone()))
        : cell;
  }

  private static LogicalPlan folded(SparkRemainder remainder, OpenedParts parts, long mostBytes) {
    LogicalPlan plan =
        withoutValues(
            () ->
                Plans.rewrite(
                    remainder.plan(),
                    node ->
                        node instanceof CTERelationRef
                            ? parts.rowsOf(
                                remainder.leaves().get(SparkRemainder.numberOf(node)),
                                outputOf(node))
                            : node),
            Failures::ofJob);
    try {
      return remainder.semantics().within(() -> LocalSteps.fold(plan, mostBytes));
    } catch (Exception failure) { // Scala throws checked exceptions undeclared.
      throw Failures.ofExpression(failure);
    }
  }

  /** Returns the leaf that holds the finished rows. */
  private static LogicalPlan run(
      SparkSession spark, SparkRemainder remainder, LogicalPlan plan, boolean small) {
    SparkSession own = Trees.part(spark, "cloneSession", SparkSession.class);
    remainder.semantics().applyTo(own.sessionState().conf());
    // The consumer has resolved every position, so an integer key is a constant.
    own.conf().set("spark.sql.orderByOrdinal", "false");
    own.conf().set("spark.sql.groupByOrdinal", "false");
    // A listener would be given plans that hold the opened parts.
    own.listenerManager().clear();
    // Local rows that are still left were too large to compute in the driver, so the optimiser must
    // not try.
    String excluded = "spark.sql.optimizer.excludedRules";
    own.conf()
        .set(
            excluded,
            own.conf().get(excluded, "")
                + ",org.apache.spark.sql.catalyst.optimizer.ConvertToLocalRelation");
    if (small) {
      // Compiling code for each step would take longer than running it.
      own.conf().set("spark.sql.codegen.wholeStage", "false");
      own.conf().set("spark.sql.codegen.factoryMode", "NO_CODEGEN");
    }
    return Sessions.within(
        own,
        () -> {
          Dataset<Row> frame =
              withoutValues(
                  () -> Trees.frameOf(plan, own.emptyDataFrame()),
                  failure ->
                      SparkRemainder.foreign(Failures.nameOfRoot(failure), remainder.writer()));
          try (ShuffleSweeper sweeper = new ShuffleSweeper(own.sparkContext())) {
            return withoutValues(
                () -> frame.localCheckpoint().queryExecution().logical(), Failures::ofJob);
          }
        });
  }

  private static <T> T withoutValues(
      Supplier<T> step, Function<Exception, RuntimeException> reworded) {
    try {
      return step.get();
    } catch (Refusal | AuthCsherException ours) {
      throw ours;
    } catch (Exception failure) { // Scala throws checked exceptions undeclared.
      if (failure instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      throw reworded.apply(failure);
    }
  }

  private static InvalidInputException needsExecutors() {
    return new InvalidInputException(
        "Spark runs the rest of this query on opened values, which this session's executors"
            + " would see. Export the result, and open it in the application's own session."
            + " If these executors may see what the application does, set"
            + " spark.authcsher.executors to 'application'.");
  }
}
