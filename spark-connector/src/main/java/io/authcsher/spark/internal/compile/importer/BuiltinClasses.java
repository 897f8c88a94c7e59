package io.authcsher.spark.internal.compile.importer;

import static java.util.Objects.requireNonNull;

import io.authcsher.query.plan.Builtin;
import io.authcsher.spark.internal.catalyst.Attempts;
import io.authcsher.spark.internal.catalyst.CaseClasses;
import io.authcsher.spark.internal.catalyst.Trees;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Abs;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.ArrayExists;
import org.apache.spark.sql.catalyst.expressions.BRound;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Cbrt;
import org.apache.spark.sql.catalyst.expressions.Ceil;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Cos;
import org.apache.spark.sql.catalyst.expressions.DateAdd;
import org.apache.spark.sql.catalyst.expressions.DateDiff;
import org.apache.spark.sql.catalyst.expressions.DateSub;
import org.apache.spark.sql.catalyst.expressions.Divide;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Exp;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Floor;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Greatest;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.IntegralDivide;
import org.apache.spark.sql.catalyst.expressions.IsNaN;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Least;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Log;
import org.apache.spark.sql.catalyst.expressions.Log10;
import org.apache.spark.sql.catalyst.expressions.Log2;
import org.apache.spark.sql.catalyst.expressions.Logarithm;
import org.apache.spark.sql.catalyst.expressions.Month;
import org.apache.spark.sql.catalyst.expressions.Multiply;
import org.apache.spark.sql.catalyst.expressions.NaNvl;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.Pmod;
import org.apache.spark.sql.catalyst.expressions.Pow;
import org.apache.spark.sql.catalyst.expressions.RaiseError;
import org.apache.spark.sql.catalyst.expressions.Remainder;
import org.apache.spark.sql.catalyst.expressions.Round;
import org.apache.spark.sql.catalyst.expressions.Signum;
import org.apache.spark.sql.catalyst.expressions.Sin;
import org.apache.spark.sql.catalyst.expressions.Sqrt;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import org.apache.spark.sql.catalyst.expressions.Tan;
import org.apache.spark.sql.catalyst.expressions.TryAdd;
import org.apache.spark.sql.catalyst.expressions.TryDivide;
import org.apache.spark.sql.catalyst.expressions.TryMultiply;
import org.apache.spark.sql.catalyst.expressions.TrySubtract;
import org.apache.spark.sql.catalyst.expressions.UnaryMinus;
import org.apache.spark.sql.catalyst.expressions.WidthBucket;
import org.apache.spark.sql.catalyst.expressions.Year;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import scala.Option;
import scala.Tuple2;

/** The class of Catalyst behind each function that the planner knows. */
final class BuiltinClasses {
  private record Entry(
      Class<? extends Expression> type, BiFunction<List<Expression>, DataType, Expression> make) {}

  private static final Map<Builtin, Entry> ENTRIES = new EnumMap<>(Builtin.class);

  static {
    binary(Builtin.ADD, Add.class, Add::new);
    binary(Builtin.SUBTRACT, Subtract.class, Subtract::new);
    binary(Builtin.MULTIPLY, Multiply.class, Multiply::new);
    binary(Builtin.DIVIDE, Divide.class, Divide::new);
    binary(Builtin.DIV, IntegralDivide.class, IntegralDivide::new);
    binary(Builtin.REMAINDER, Remainder.class, Remainder::new);
    binary(Builtin.PMOD, Pmod.class, Pmod::new);
    binary(Builtin.LOG, Logarithm.class, Logarithm::new);
    binary(Builtin.POWER, Pow.class, Pow::new);
    binary(Builtin.ROUND, Round.class, Round::new);
    binary(Builtin.BROUND, BRound.class, BRound::new);
    binary(Builtin.NANVL, NaNvl.class, NaNvl::new);
    binary(Builtin.DATE_ADD, DateAdd.class, DateAdd::new);
    binary(Builtin.DATE_SUB, DateSub.class, DateSub::new);
    binary(Builtin.DATE_DIFF, DateDiff.class, DateDiff::new);
    binary(Builtin.EQUAL, EqualTo.class, EqualTo::new);
    binary(Builtin.EQUAL_NULL_SAFE, EqualNullSafe.class, EqualNullSafe::new);
    binary(Builtin.LESS, LessThan.class, LessThan::new);
    binary(Builtin.LESS_OR_EQUAL, LessThanOrEqual.class, LessThanOrEqual::new);
    binary(Builtin.GREATER, GreaterThan.class, GreaterThan::new);
    binary(Builtin.GREATER_OR_EQUAL, GreaterThanOrEqual.class, GreaterThanOrEqual::new);
    binary(Builtin.AND, And.class, And::new);
    binary(Builtin.OR, Or.class, Or::new);
    unary(Builtin.NEGATE, UnaryMinus.class, UnaryMinus::new);
    unary(Builtin.ABS, Abs.class, Abs::new);
    unary(Builtin.SIGN, Signum.class, Signum::new);
    unary(Builtin.SQRT, Sqrt.class, Sqrt::new);
    unary(Builtin.CBRT, Cbrt.class, Cbrt::new);
    unary(Builtin.EXP, Exp.class, Exp::new);
    unary(Builtin.LN, Log.class, Log::new);
    unary(Builtin.LOG2, Log2.class, Log2::new);
    unary(Builtin.LOG10, Log10.class, Log10::new);
    unary(Builtin.SIN, Sin.class, Sin::new);
    unary(Builtin.COS, Cos.class, Cos::new);
    unary(Builtin.TAN, Tan.class, Tan::new);
    unary(Builtin.IS_NAN, IsNaN.class, IsNaN::new);
    unary(Builtin.YEAR, Year.class, Year::new);
    unary(Builtin.MONTH, Month.class, Month::new);
    unary(Builtin.NOT, Not.class, Not::new);
    unary(Builtin.IS_NULL, IsNull.class, IsNull::new);
    unary(Builtin.IS_NOT_NULL, IsNotNull.class, IsNotNull::new);
    binary(Builtin.TRY_ADD, Add.class, (a, b) -> new TryAdd(a, b).replacement());
    binary(Builtin.TRY_SUBTRACT, Subtract.class, (a, b) -> new TrySubtract(a, b).replacement());
    binary(Builtin.TRY_MULTIPLY, Multiply.class, (a, b) -> new TryMultiply(a, b).replacement());
    binary(Builtin.TRY_DIVIDE, Divide.class, (a, b) -> new TryDivide(a, b).replacement());
    // Later versions of Spark give these two a field for ANSI mode, which defaults to the thread's.
    unary(Builtin.FLOOR, Floor.class, a -> CaseClasses.make(Floor.class, a));
    unary(Builtin.CEIL, Ceil.class, a -> CaseClasses.make(Ceil.class, a));
    variadic(Builtin.COALESCE, Coalesce.class);
    variadic(Builtin.GREATEST, Greatest.class);
    variadic(Builtin.LEAST, Least.class);
    add(
        Builtin.WIDTH_BUCKET,
        WidthBucket.class,
        (all, type) -> new WidthBucket(all.get(0), all.get(1), all.get(2), all.get(3)));
    add(
        Builtin.IN,
        In.class,
        (all, type) ->
            CaseClasses.make(In.class, all.get(0), Trees.seqOf(all.subList(1, all.size()))));
    unary(Builtin.TRIED, If.class, Attempts::tried);
    unary(Builtin.FAILS, ArrayExists.class, Attempts::fails);
    add(
        Builtin.RAISE,
        RaiseError.class,
        (all, type) -> new Cast(new RaiseError(all.get(0)), type, timeZone()));
    add(Builtin.CASE, If.class, BuiltinClasses::choice);
    add(Builtin.CAST, Cast.class, (all, type) -> new Cast(all.get(0), type, timeZone()));
    add(
        Builtin.TRY_CAST,
        Cast.class,
        (all, type) -> new Cast(all.get(0), type, timeZone(), EvalMode.TRY()));
  }

  private BuiltinClasses() {}

  /** Returns the functions that a node of this class may be. */
  static List<Builtin> candidates(Expression node) {
    return ENTRIES.entrySet().stream()
        .filter(entry -> entry.getValue().type.equals(node.getClass()))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** Makes a node, which takes its ANSI mode and time zone from the thread's settings. */
  static Expression make(Builtin function, List<Expression> operands, DataType type) {
    return requireNonNull(ENTRIES.get(function)).make.apply(operands, type);
  }

  private static Expression choice(List<Expression> parts, DataType type) {
    Expression otherwise =
        parts.size() % 2 == 1 ? parts.get(parts.size() - 1) : new Literal(null, type);
    if (parts.size() <= 3) {
      return new If(parts.get(0), parts.get(1), otherwise);
    }
    return CaseClasses.make(
        CaseWhen.class,
        Trees.seqOf(
            IntStream.range(0, parts.size() / 2)
                .mapToObj(branch -> new Tuple2<>(parts.get(2 * branch), parts.get(2 * branch + 1)))
                .toList()),
        Option.apply(otherwise));
  }

  private static Option<String> timeZone() {
    return Option.apply(SQLConf.get().sessionLocalTimeZone());
  }

  private static void unary(
      Builtin function, Class<? extends Expression> type, UnaryOperator<Expression> make) {
    add(function, type, (all, unused) -> make.apply(all.get(0)));
  }

  private static void binary(
      Builtin function, Class<? extends Expression> type, BinaryOperator<Expression> make) {
    add(function, type, (all, unused) -> make.apply(all.get(0), all.get(1)));
  }

  private static void variadic(Builtin function, Class<? extends Expression> type) {
    add(function, type, (all, unused) -> CaseClasses.make(type, Trees.seqOf(all)));
  }

  private static void add(
      Builtin function,
      Class<? extends Expression> type,
      BiFunction<List<Expression>, DataType, Expression> make) {
    ENTRIES.put(function, new Entry(type, make));
  }
}
