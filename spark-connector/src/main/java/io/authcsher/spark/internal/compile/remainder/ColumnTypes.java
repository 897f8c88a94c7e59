package io.authcsher.spark.internal.compile.remainder;

import static io.authcsher.spark.internal.catalyst.Nodes.outputOf;

import io.authcsher.query.plan.Wire;
import io.authcsher.spark.internal.catalyst.Trees;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.HigherOrderFunction;
import org.apache.spark.sql.catalyst.expressions.LambdaFunction;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.PreciseTimestampConversion;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.ExistenceJoin;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import scala.Tuple2;

/**
 * Checks that each column of a plan has one type wherever it is made or used. Spark's analyser
 * takes that for granted, and its compact rows would read memory that is not theirs without it.
 */
final class ColumnTypes {
  private static final Set<DataType> MICROSECONDS =
      Set.of(DataTypes.LongType, DataTypes.TimestampType, DataTypes.TimestampNTZType);

  private final Map<ExprId, DataType> types = new HashMap<>();

  /** Checks a node whose children have been checked. */
  <T> T checked(T node) {
    if (node instanceof NamedExpression column) {
      note(column.exprId(), ((Expression) column).dataType());
    } else if (node instanceof AggregateExpression call) {
      note(call.resultId(), call.dataType());
    } else if (node instanceof Expand copies) {
      Trees.parts(copies, "projections", Object.class)
          .forEach(
              row ->
                  requireSame(
                      typesOf(Trees.parts(row, "toList", Expression.class)),
                      typesOf(outputOf(copies))));
    } else if (node instanceof Generate rows) {
      requireSame(
          Arrays.stream(rows.generator().elementSchema().fields())
              .map(StructField::dataType)
              .toList(),
          typesOf(Trees.parts(rows, "generatorOutput", Expression.class)));
    } else if (node instanceof ExistenceJoin exists) {
      note(exists.exists().exprId(), DataTypes.BooleanType);
    } else if (node instanceof PreciseTimestampConversion same) {
      Wire.require(MICROSECONDS.containsAll(List.of(same.child().dataType(), same.toType())));
    } else if (node instanceof HigherOrderFunction function) {
      checkLambdas(function);
    }
    return node;
  }

  /** Binding tells which types a function gives its lambdas. Its result is not needed. */
  private static void checkLambdas(HigherOrderFunction function) {
    scala.Function2<Expression, Object, LambdaFunction> check =
        (lambda, given) -> {
          List<DataType> expected =
              Trees.parts(given, "toList", Tuple2.class).stream()
                  .map(pair -> (DataType) pair._1())
                  .toList();
          requireSame(expected, typesOf(Trees.parts(lambda, "arguments", Expression.class)));
          return (LambdaFunction) lambda;
        };
    Trees.call(function, "bind", check);
  }

  static void requireSame(List<DataType> these, List<DataType> those) {
    Wire.require(
        these.size() == those.size()
            && IntStream.range(0, these.size())
                .allMatch(at -> DataType.equalsStructurally(these.get(at), those.get(at), true)));
  }

  static List<DataType> typesOf(List<? extends Expression> values) {
    return values.stream().map(Expression::dataType).toList();
  }

  private void note(ExprId id, DataType type) {
    requireSame(List.of(types.computeIfAbsent(id, absent -> type)), List.of(type));
  }
}
