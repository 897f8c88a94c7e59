package io.authcsher.spark.internal.catalyst.remainder;

import static io.authcsher.spark.internal.catalyst.Nodes.alias;
import static io.authcsher.spark.internal.catalyst.Nodes.outputOf;
import static io.authcsher.spark.internal.catalyst.Nodes.project;

import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.Field;
import io.authcsher.lake.internal.application.OpenedQuery;
import io.authcsher.lake.internal.application.Opener;
import io.authcsher.lake.internal.seal.Contents;
import io.authcsher.query.plan.Refusal;
import io.authcsher.query.plan.Type;
import io.authcsher.spark.internal.Sessions;
import io.authcsher.spark.internal.SparkTypes;
import io.authcsher.spark.internal.catalyst.CatalystTypes;
import io.authcsher.spark.internal.catalyst.Plans;
import io.authcsher.spark.internal.catalyst.QueryAnswer;
import io.authcsher.spark.internal.catalyst.Trees;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.SparkThrowable;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** Opens a query of several parts, and runs its remainder in the application's Spark. */
public final class SparkAnswer {
  private SparkAnswer() {}

  /** Returns false for a result that opens without Spark. */
  public static boolean isNeededFor(Contents result) {
    return result.isQuery() && SparkRemainder.starts(result.head().plan());
  }

  /**
   * Checks the remainder, accepts the seals, decrypts, and runs the remainder, so that whatever can
   * fail does so now. The answer lies with the session's executors, in memory or on disk.
   *
   * @param withBounds true to add a column NAME_error, of zeros, after each encrypted one
   */
  public static Dataset<Row> open(
      SparkSession spark, Contents query, Opener opener, boolean withBounds) {
    try {
      SparkRemainder decoded = SparkRemainder.fromBytes(query.head().plan());
      SparkRemainder remainder = withBounds ? ErrorColumns.addedTo(decoded) : decoded;
      SparkSession own = Trees.part(spark, "cloneSession", SparkSession.class);
      remainder.semantics().applyTo(own.sessionState().conf());
      // The consumer has resolved every position, so an integer key is a constant.
      own.conf().set("spark.sql.orderByOrdinal", "false");
      own.conf().set("spark.sql.groupByOrdinal", "false");
      // A listener would be given plans that hold the opened parts.
      own.listenerManager().clear();
      OpenedQuery opened = opener.open(query);
      LogicalPlan answer = Sessions.within(own, () -> run(own, remainder, opened));
      List<Attribute> columns = outputOf(answer);
      return OpenedParts.frameOf(
          spark,
          Trees.part(answer, "rdd", Object.class),
          IntStream.range(0, columns.size())
              .mapToObj(
                  at ->
                      DataTypes.createStructField(
                          remainder.names().get(at), columns.get(at).dataType(), true))
              .toList());
    } catch (Refusal refusal) {
      throw QueryAnswer.forUser(refusal);
    }
  }

  /**
   * Returns an answer's rows as the lake's values, a partition at a time. Other types become text.
   */
  public static Iterable<@Nullable Object[]> valuesOf(Dataset<Row> answer) {
    LogicalPlan plan = answer.queryExecution().analyzed();
    Option<String> zone =
        Option.apply(answer.sparkSession().sessionState().conf().sessionLocalTimeZone());
    Dataset<Row> flat =
        Trees.frameOf(
            project(
                outputOf(plan).stream()
                    .<Expression>map(
                        column ->
                            CatalystTypes.fromSpark(column.dataType()).equals(Type.OTHER)
                                ? alias(new Cast(column, DataTypes.StringType, zone), column.name())
                                : column)
                    .toList(),
                plan),
            answer);
    List<Field> fields = Arrays.stream(flat.schema().fields()).map(SparkTypes::toField).toList();
    JavaRDD<InternalRow> rows = flat.queryExecution().toRdd().toJavaRDD().map(InternalRow::copy);
    return () -> {
      Iterator<InternalRow> all = rows.toLocalIterator();
      return Stream.generate(all::hasNext)
          .takeWhile(more -> more)
          .<@Nullable Object[]>map(more -> SparkTypes.valuesOf(all.next(), fields))
          .iterator();
    };
  }

  /** Returns the leaf that holds the finished rows. */
  private static LogicalPlan run(SparkSession spark, SparkRemainder remainder, OpenedQuery opened) {
    try (OpenedParts parts = new OpenedParts(spark, opened::rows)) {
      LogicalPlan plan =
          Plans.rewrite(
              remainder.plan(),
              node ->
                  node instanceof CTERelationRef
                      ? parts.rowsOf(
                          remainder.leaves().get(SparkRemainder.partOf(node)), outputOf(node))
                      : node);
      if (parts.areSmall()) {
        // Compiling code for each step would take longer than running it.
        spark.conf().set("spark.sql.codegen.wholeStage", "false");
        spark.conf().set("spark.sql.codegen.factoryMode", "NO_CODEGEN");
      }
      return analysed(spark, plan, remainder.writer()).localCheckpoint().queryExecution().logical();
    } catch (Refusal | AuthCsherException ours) {
      throw ours;
    } catch (Exception failure) { // Scala throws checked exceptions undeclared.
      if (failure instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      throw withoutValues(failure);
    }
  }

  private static Dataset<Row> analysed(SparkSession spark, LogicalPlan plan, String writer) {
    try {
      return Trees.frameOf(plan, spark.emptyDataFrame());
    } catch (Exception failure) { // Scala throws checked exceptions undeclared.
      throw SparkRemainder.foreign(QueryAnswer.nameOf(rootOf(failure)), writer);
    }
  }

  /** Spark's messages can quote an opened value, so only the name of its error is passed on. */
  private static AuthCsherException withoutValues(Exception failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof SparkThrowable && cause instanceof RuntimeException) {
        return QueryAnswer.withoutValues(cause);
      }
    }
    return new AuthCsherException(
        "The application's Spark failed with %s while it ran the rest of the query. Its log has the details."
            .formatted(QueryAnswer.nameOf(rootOf(failure))));
  }

  private static Throwable rootOf(Throwable failure) {
    return failure.getCause() == null ? failure : rootOf(failure.getCause());
  }
}
