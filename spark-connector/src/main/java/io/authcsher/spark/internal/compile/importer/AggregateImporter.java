package io.authcsher.spark.internal.compile.importer;

import io.authcsher.query.plan.Builtin;
import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Expression.Call;
import io.authcsher.query.plan.Expression.Total;
import io.authcsher.query.plan.Overflow;
import io.authcsher.query.plan.Type;
import io.authcsher.spark.internal.catalyst.Trees;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.RuntimeReplaceable;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.CentralMomentAgg;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.CountIf;
import org.apache.spark.sql.catalyst.expressions.aggregate.Covariance;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.PearsonCorrelation;
import org.apache.spark.sql.catalyst.expressions.aggregate.RegrIntercept;
import org.apache.spark.sql.catalyst.expressions.aggregate.RegrSlope;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.jspecify.annotations.Nullable;

/**
 * Restates an aggregate function over totals. A statistic keeps Spark's own last step, so its NULLs
 * and its divisions by zero are those of the running Spark.
 */
record AggregateImporter(ExpressionImporter expressions, Builtins builtins) {
  /** Returns null if sums cannot give the aggregate. */
  @Nullable Expression formulaOf(AggregateExpression aggregate) {
    Type type = ExpressionImporter.typeOf(aggregate);
    if (aggregate.isDistinct() || !type.isNumber()) {
      return null;
    }
    List<Expression> conditions = new ArrayList<>();
    if (aggregate.filter().isDefined()) {
      conditions.addAll(expressions.read(aggregate.filter().get()).conjuncts());
    }
    AggregateFunction function = aggregate.aggregateFunction();
    if (function instanceof CountIf count) {
      conditions.addAll(expressions.read(count.child()).conjuncts());
      return new Total(Total.Kind.COUNT, List.of(), conditions, type, Overflow.FAIL);
    }
    while (function instanceof RuntimeReplaceable alias
        && alias.replacement() instanceof AggregateFunction replacement) {
      function = replacement;
    }
    List<Expression> arguments =
        Trees.childrenOf(function).stream().map(expressions::read).toList();
    if (function instanceof Count) {
      return new Total(Total.Kind.COUNT, arguments, conditions, type, Overflow.FAIL);
    }
    if (function instanceof Sum sum) {
      Overflow overflow = overflowOf(sum, () -> new Sum(sum.child()));
      return new Total(Total.Kind.SUM, arguments, conditions, type, overflow);
    }
    if (function instanceof Average mean) {
      Overflow overflow = overflowOf(mean, () -> new Average(mean.child()));
      return new Total(Total.Kind.MEAN, arguments, conditions, type, overflow);
    }
    if (function instanceof CentralMomentAgg
        || function instanceof Covariance
        || function instanceof PearsonCorrelation) {
      Expression last = arguments.get(arguments.size() - 1);
      return statistic((DeclarativeAggregate) function, arguments.get(0), last, conditions);
    }
    // The regr_ functions take y before x.
    if (function instanceof RegrIntercept) {
      return real(Total.Kind.INTERCEPT, List.of(arguments.get(1), arguments.get(0)), conditions);
    }
    return function instanceof RegrSlope
        ? statistic((DeclarativeAggregate) function, arguments.get(1), arguments.get(0), conditions)
        : null;
  }

  private Overflow overflowOf(AggregateFunction function, Supplier<AggregateFunction> plain) {
    if (builtins.within(true, plain).equals(function)) {
      return Overflow.FAIL;
    }
    return builtins.within(false, plain).equals(function) ? Overflow.WRAP : Overflow.NULL;
  }

  private @Nullable Expression statistic(
      DeclarativeAggregate function, Expression x, Expression y, List<Expression> conditions) {
    List<Expression> paired = new ArrayList<>(conditions);
    if (!x.equals(y)) {
      paired.add(Call.of(Builtin.IS_NOT_NULL, Type.BOOLEAN, withoutCastToDouble(x)));
      paired.add(Call.of(Builtin.IS_NOT_NULL, Type.BOOLEAN, withoutCastToDouble(y)));
    }
    Map<Integer, Expression> buffers = new HashMap<>();
    for (Attribute buffer : Trees.parts(function, "aggBufferAttributes", Attribute.class)) {
      Expression total = totalIn(buffer, x, y, paired);
      if (total != null) {
        buffers.put(expressions.track(buffer).id(), total);
      }
    }
    Expression lastStep = expressions.read(function.evaluateExpression());
    boolean known =
        !lastStep.contains(
            part ->
                part instanceof Expression.Opaque
                    || (part instanceof Expression.Column column
                        && !buffers.containsKey(column.id())));
    return known
        ? lastStep.replace(
            part -> part instanceof Expression.Column column ? buffers.get(column.id()) : null)
        : null;
  }

  /** Returns what one of Spark's running values holds once a group is complete. */
  private static @Nullable Expression totalIn(
      Attribute buffer, Expression x, Expression y, List<Expression> conditions) {
    return switch (buffer.name()) {
      case "n" ->
          Call.of(
              Builtin.CAST,
              Type.DOUBLE,
              new Total(Total.Kind.COUNT, List.of(x), conditions, Type.LONG, Overflow.FAIL));
      case "avg", "xAvg" -> real(Total.Kind.MEAN, List.of(x), conditions);
      case "yAvg" -> real(Total.Kind.MEAN, List.of(y), conditions);
      case "m2", "xMk" -> real(Total.Kind.COMOMENT, List.of(x, x), conditions);
      case "yMk" -> real(Total.Kind.COMOMENT, List.of(y, y), conditions);
      case "ck" -> real(Total.Kind.COMOMENT, List.of(x, y), conditions);
      default -> null;
    };
  }

  private static Total real(
      Total.Kind kind, List<Expression> arguments, List<Expression> conditions) {
    return new Total(kind, arguments, conditions, Type.DOUBLE, Overflow.FAIL);
  }

  private static Expression withoutCastToDouble(Expression argument) {
    return argument instanceof Call cast
            && cast.function() == Builtin.CAST
            && cast.operand(0).type().isNumber()
        ? cast.operand(0)
        : argument;
  }
}
