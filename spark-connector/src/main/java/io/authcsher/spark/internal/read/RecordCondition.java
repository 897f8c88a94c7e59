package io.authcsher.spark.internal.read;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.kernel.scan.Condition;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.schema.RecordFilter;
import io.authcsher.lake.internal.table.schema.Schema;
import io.authcsher.spark.internal.catalyst.Nodes;
import io.authcsher.spark.internal.catalyst.SparkTypes;
import io.authcsher.spark.internal.catalyst.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Predicate$;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.util.V2ExpressionBuilder;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.execution.LogicalRDD;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/**
 * A condition on one record, as Spark understands it.
 *
 * @param bound reads the columns by their position in that list
 * @param predicates the parts of the condition that files can be pruned by
 */
public record RecordCondition(List<Integer> columns, Expression bound, List<Predicate> predicates)
    implements Condition {
  /** Reads the option {@code where}, by which a consumer chooses records. */
  public static RecordCondition onClear(SparkSession session, Schema schema, String text) {
    RecordCondition condition = of(session, schema, functions.expr(text));
    for (int id : condition.columns) {
      if (schema.column(id).encoding() != null) {
        throw new InvalidInputException(
            "Column %s is protected, so records cannot be chosen by it. Filter on clear columns, or weight records with he_greater."
                .formatted(quote(schema.column(id).name())));
      }
    }
    return condition;
  }

  public static RecordCondition of(SparkSession session, Schema schema, Column given) {
    return of(schema, optimise(session, schema, given));
  }

  @Override
  public RecordFilter toClearFilter(Schema schema) {
    Expression clear =
        Nodes.conjuncts(bound)
            .filter(
                part ->
                    Trees.walk(part)
                        .noneMatch(
                            leaf ->
                                leaf instanceof BoundReference column
                                    && schema.column(columns.get(column.ordinal())).encoding()
                                        != null))
            .reduce(And::new)
            .orElse(new Literal(true, DataTypes.BooleanType));
    List<Integer> used = new ArrayList<>();
    return new RecordCondition(
            used,
            clear.transformUp(
                Trees.rule(
                    part ->
                        part instanceof BoundReference column
                            ? bind(columns.get(column.ordinal()), column.dataType(), used)
                            : part)),
            List.of())
        .toFilter(schema);
  }

  private static RecordCondition of(Schema schema, Expression condition) {
    List<Integer> columns = new ArrayList<>();
    Expression bound =
        condition.transformUp(
            Trees.rule(
                expression ->
                    expression instanceof AttributeReference attribute
                        ? bind(schema.idOf(attribute.name()), attribute.dataType(), columns)
                        : expression));
    return new RecordCondition(
        columns, bound, Nodes.conjuncts(condition).flatMap(RecordCondition::translated).toList());
  }

  @Override
  public RecordFilter toFilter(Schema schema) {
    BasePredicate predicate = Predicate$.MODULE$.create(bound);
    predicate.initialize(0);
    return new RecordFilter(
        columns,
        values -> {
          for (int i = 0; i < values.length; i++) {
            values[i] = SparkTypes.toInternal(values[i], schema.column(columns.get(i)).type());
          }
          return predicate.eval(new GenericInternalRow(values));
        });
  }

  @Override
  public List<DataFile> candidates(Schema schema, List<DataFile> files) {
    return new FilePruner(schema, schema.ids()).prune(files, predicates);
  }

  private static Expression optimise(SparkSession session, Schema schema, Column given) {
    StructType records = SparkColumns.of(schema, schema.ids());
    LogicalPlan plan =
        session
            .createDataFrame(
                JavaSparkContext.fromSparkContext(session.sparkContext()).<Row>emptyRDD(), records)
            .where(given)
            .queryExecution()
            .optimizedPlan();
    if (plan instanceof LogicalRDD || plan instanceof LocalRelation) {
      return new Literal(plan instanceof LogicalRDD, DataTypes.BooleanType);
    }
    if (plan instanceof Filter filter
        && filter.child() instanceof LogicalRDD
        && filter.condition().deterministic()
        && !SubqueryExpression.hasSubquery(filter.condition())) {
      return filter.condition();
    }
    throw new InvalidInputException(
        "A condition on records must be deterministic, on one record, and without subqueries."
            + " Simplify it.");
  }

  private static Expression bind(int id, DataType type, List<Integer> columns) {
    if (!columns.contains(id)) {
      columns.add(id);
    }
    return new BoundReference(columns.indexOf(id), type, true);
  }

  private static Stream<Predicate> translated(Expression condition) {
    Option<?> translated = new V2ExpressionBuilder(condition, true).build();
    return (translated.isDefined() && translated.get() instanceof Predicate predicate)
        ? Stream.of(predicate)
        : Stream.empty();
  }
}
