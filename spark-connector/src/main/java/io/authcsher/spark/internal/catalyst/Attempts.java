package io.authcsher.spark.internal.catalyst;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.spark.sql.catalyst.expressions.ArrayExists;
import org.apache.spark.sql.catalyst.expressions.BinaryArithmetic;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.CreateArray;
import org.apache.spark.sql.catalyst.expressions.DivModLike;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.LambdaFunction;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NamedLambdaVariable;
import org.apache.spark.sql.catalyst.expressions.RaiseError;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.ToNumber;
import org.apache.spark.sql.catalyst.expressions.TryEval;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;

/** Tells which of Catalyst's expressions may fail for a row, and makes those that catch it. */
public final class Attempts {
  // Each of Spark's functions that ANSI mode makes fail has one of these.
  private static final Set<String> SWITCHES = Set.of("failOnError", "ansiEnabled");

  private Attempts() {}

  public static boolean mayFail(Expression body) {
    return Trees.walk(body).anyMatch(part -> !part.foldable() && mayFailItself(part));
  }

  public static boolean canBeTried(Expression body) {
    return Trees.walk(body)
        .noneMatch(
            part -> part instanceof SubqueryExpression || part instanceof UserDefinedExpression);
  }

  public static boolean equatesOperands(Expression body) {
    return Trees.walk(body)
        .filter(part -> part instanceof EqualTo || part instanceof EqualNullSafe)
        .anyMatch(
            equality ->
                Trees.childrenOf(equality).stream()
                    .allMatch(side -> Trees.walk(side).anyMatch(BoundReference.class::isInstance)));
  }

  /**
   * Returns what is true where the value fails. Spark computes repeated subexpressions in advance,
   * even those of a TryEval, but it does not look into a lambda function.
   */
  public static Expression fails(Expression value) {
    Expression unused =
        CaseClasses.make(
            NamedLambdaVariable.class,
            "unused",
            DataTypes.BooleanType,
            false,
            NamedExpression.newExprId(),
            new AtomicReference<>());
    return new ArrayExists(
        arrayOf(Literal.TrueLiteral()),
        CaseClasses.make(
            LambdaFunction.class,
            new IsNull(new TryEval(arrayOf(value))),
            Trees.seqOf(List.of(unused))));
  }

  public static Expression tried(Expression value) {
    return new If(fails(value), new Literal(null, value.dataType()), value);
  }

  private static Expression arrayOf(Expression element) {
    return CaseClasses.make(CreateArray.class, Trees.seqOf(List.of(element)), false);
  }

  private static boolean mayFailItself(Expression part) {
    if (part instanceof Cast cast
        && (Cast.canUpCast(cast.child().dataType(), cast.dataType())
            || cast.dataType().equals(DataTypes.StringType))) {
      return false;
    }
    if (part instanceof BinaryArithmetic arithmetic
        && (part instanceof DivModLike
            ? arithmetic.right().foldable()
            : hasRoom(part.dataType()))) {
      return false;
    }
    return part instanceof RaiseError
        || part instanceof ToNumber
        || Arrays.stream(part.getClass().getMethods())
            .filter(
                method -> SWITCHES.contains(method.getName()) && method.getParameterCount() == 0)
            .anyMatch(method -> Trees.part(part, method.getName(), Boolean.class));
  }

  /** Spark widens the type of a decimal's sum or product until it has the most digits. */
  private static boolean hasRoom(DataType type) {
    return type instanceof DecimalType decimal
        ? decimal.precision() < DecimalType.MAX_PRECISION()
        : CatalystTypes.fromSpark(type).isFloating();
  }
}
