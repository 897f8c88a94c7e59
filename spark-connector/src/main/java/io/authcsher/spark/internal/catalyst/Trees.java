package io.authcsher.spark.internal.catalyst;

import io.authcsher.lake.AuthCsherException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.RuntimeReplaceable;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import scala.Function1;
import scala.PartialFunction;
import scala.Product;
import scala.collection.Iterator;
import scala.collection.immutable.$colon$colon;
import scala.collection.immutable.Nil$;
import scala.runtime.AbstractPartialFunction;

/**
 * Reaches the parts of Catalyst that one jar cannot link against. Scala's Seq, and some of Spark's
 * own classes, differ between its builds.
 */
public final class Trees {
  private Trees() {}

  public static <T> T part(Object node, String name, Class<T> type) {
    return type.cast(call(node, name));
  }

  /** Returns the items of a sequence or an option that a node's method returns. */
  public static <T> List<T> parts(Object node, String name, Class<T> type) {
    List<T> parts = new ArrayList<>();
    for (Iterator<?> all = part(call(node, name), "iterator", Iterator.class); all.hasNext(); ) {
      parts.add(type.cast(all.next()));
    }
    return parts;
  }

  public static List<Expression> childrenOf(Expression expression) {
    return parts(expression, "children", Expression.class);
  }

  public static List<LogicalPlan> childrenOf(LogicalPlan plan) {
    return parts(plan, "children", LogicalPlan.class);
  }

  /** Returns a Scala list, which is a Seq in every build of Scala. */
  @SuppressWarnings("unchecked") // The empty list is a list of any type.
  public static <T> scala.collection.immutable.List<T> seqOf(List<T> items) {
    scala.collection.immutable.List<T> list =
        (scala.collection.immutable.List<T>) (Object) Nil$.MODULE$;
    for (int at = items.size() - 1; at >= 0; at--) {
      list = new $colon$colon<>(items.get(at), list);
    }
    return list;
  }

  /** Returns the expression and all those below it. */
  public static Stream<Expression> walk(Expression expression) {
    return Stream.concat(
        Stream.of(expression), childrenOf(expression).stream().flatMap(Trees::walk));
  }

  public static Stream<LogicalPlan> walk(LogicalPlan plan) {
    return Stream.concat(Stream.of(plan), childrenOf(plan).stream().flatMap(Trees::walk));
  }

  public static PartialFunction<Expression, Expression> rule(UnaryOperator<Expression> change) {
    return everywhere(change);
  }

  private static <T> PartialFunction<T, T> everywhere(UnaryOperator<T> change) {
    return new AbstractPartialFunction<>() {
      @Override
      public boolean isDefinedAt(T node) {
        return true;
      }

      @Override
      @SuppressWarnings("unchecked") // Scala's default is for inputs where a rule is not defined.
      public <A extends T, B> B applyOrElse(A node, Function1<A, B> unused) {
        return (B) change.apply(node);
      }
    };
  }

  public static Column columnOf(Expression expression) {
    try {
      return isSpark3()
          ? Column.class.getConstructor(Expression.class).newInstance(expression)
          : (Column)
              call(singleton("org.apache.spark.sql.classic.ExpressionUtils"), "column", expression);
    } catch (ReflectiveOperationException e) {
      throw unknownSpark(e);
    }
  }

  /**
   * Returns a column's name, which is its alias if it has one. Spark 3 cannot print a function of a
   * struct, and Spark 4 prints it before its name.
   */
  public static String nameOf(Column column) {
    if (isSpark3() && call(column, "expr") instanceof Alias alias) {
      return alias.name();
    }
    String text = column.toString();
    int alias = text.lastIndexOf(" AS ");
    return alias < 0 ? text : text.substring(alias + " AS ".length());
  }

  /** Returns a plan's rows, in the session of another frame. */
  @SuppressWarnings("unchecked") // The method ofRows gives rows.
  public static Dataset<Row> frameOf(LogicalPlan plan, Dataset<Row> like) {
    return (Dataset<Row>)
        call(singleton(like.getClass().getName()), "ofRows", like.sparkSession(), plan);
  }

  /** Moves each WITH query to the place that uses it. */
  public static LogicalPlan withoutCtes(LogicalPlan plan) {
    try {
      Constructor<?> rule =
          Class.forName("org.apache.spark.sql.catalyst.optimizer.InlineCTE").getConstructors()[0];
      Object[] alwaysInline =
          IntStream.range(0, rule.getParameterCount()).mapToObj(at -> at == 0).toArray();
      return (LogicalPlan) call(rule.newInstance(alwaysInline), "apply", plan);
    } catch (ReflectiveOperationException e) {
      throw unknownSpark(e);
    }
  }

  /** Replaces BETWEEN, NVL and the like by the expressions that they stand for. */
  public static Expression spelledOut(Expression expression) {
    return spelledOut(expression, alias -> !(alias instanceof AggregateFunction));
  }

  /** Does the same for those that pass a test. */
  public static Expression spelledOut(Expression expression, Predicate<Expression> wanted) {
    Expression replaced =
        expression.transformDown(
            rule(
                part -> {
                  Expression current = part;
                  while (current instanceof RuntimeReplaceable && wanted.test(current)) {
                    current = part(current, "replacement", Expression.class);
                  }
                  return current;
                }));
    return replaced.transformUp(
        rule(
            part ->
                !isSpark4Class(part, "With")
                    ? part
                    : part(part, "child", Expression.class)
                        .transformUp(
                            rule(
                                use ->
                                    !isSpark4Class(use, "CommonExpressionRef")
                                        ? use
                                        : parts(part, "defs", Expression.class).stream()
                                            .filter(
                                                definition ->
                                                    call(definition, "id").equals(call(use, "id")))
                                            .findFirst()
                                            .map(definition -> childrenOf(definition).get(0))
                                            .orElse(use)))));
  }

  public static PartialFunction<LogicalPlan, LogicalPlan> planRule(
      UnaryOperator<LogicalPlan> change) {
    return everywhere(change);
  }

  /** Returns those of a node's constructor arguments that have the type. */
  public static <T> List<T> fieldsOf(Product node, Class<T> type) {
    return fieldsOf(node).stream().filter(type::isInstance).map(type::cast).toList();
  }

  /** Spark's constructors differ between versions, so a node is copied by position. */
  public static LogicalPlan withFields(LogicalPlan node, UnaryOperator<Object> change) {
    List<Object> fields = fieldsOf(node);
    Object[] changed =
        fields.stream().map(field -> field == null ? null : change.apply(field)).toArray();
    return IntStream.range(0, changed.length).allMatch(at -> changed[at] == fields.get(at))
        ? node
        : node.makeCopy(changed);
  }

  /** Does the same for a case class that is no node. */
  @SuppressWarnings("unchecked") // A copy has the class of its original.
  public static <T extends Product> T copyOf(T original, UnaryOperator<Object> change) {
    return (T)
        CaseClasses.make(original.getClass(), fieldsOf(original).stream().map(change).toArray());
  }

  public static void set(Object owner, String variable, Object value) {
    call(owner, variable + "_$eq", value);
  }

  /** Returns the options in a Scala map, whose names then match in any case. */
  public static Map<String, String> mapOf(scala.collection.Map<?, ?> options) {
    Map<String, String> copy = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    options.foreach(pair -> copy.put((String) pair._1(), (String) pair._2()));
    return copy;
  }

  public static scala.collection.immutable.Map<String, String> scalaMapOf(
      Map<String, String> options) {
    scala.collection.immutable.Map<String, String> copy =
        scala.collection.immutable.Map$.MODULE$.empty();
    for (Map.Entry<String, String> option : options.entrySet()) {
      @SuppressWarnings("unchecked") // The method's declared type differs between builds of Scala.
      scala.collection.immutable.Map<String, String> larger =
          (scala.collection.immutable.Map<String, String>)
              call(copy, "updated", option.getKey(), option.getValue());
      copy = larger;
    }
    return copy;
  }

  public static LogicalPlan parse(SparkSession session, String sql) {
    return Unchecked.call(() -> session.sessionState().sqlParser().parsePlan(sql));
  }

  private static List<Object> fieldsOf(Product node) {
    return IntStream.range(0, node.productArity()).mapToObj(node::productElement).toList();
  }

  /** Spark 3.5 lacks these classes, so naming them in code would not link. */
  private static boolean isSpark4Class(Expression node, String name) {
    return node.getClass().getSimpleName().equals(name);
  }

  private static boolean accepts(Executable candidate, Object[] arguments) {
    Class<?>[] types = candidate.getParameterTypes();
    return types.length == arguments.length
        && IntStream.range(0, types.length)
            .allMatch(
                at ->
                    types[at].isInstance(arguments[at])
                        || (types[at] == boolean.class && arguments[at] instanceof Boolean)
                        || (types[at] == long.class && arguments[at] instanceof Long));
  }

  public static boolean isSpark3() {
    return org.apache.spark.package$.MODULE$.SPARK_VERSION().startsWith("3.");
  }

  public static Object singleton(String name) {
    try {
      return Class.forName(name + "$").getField("MODULE$").get(null);
    } catch (ReflectiveOperationException e) {
      throw unknownSpark(e);
    }
  }

  public static Object call(Object node, String name, Object... arguments) {
    try {
      Method method =
          arguments.length == 0
              ? node.getClass().getMethod(name)
              : Arrays.stream(node.getClass().getMethods())
                  .filter(
                      candidate ->
                          candidate.getName().equals(name) && accepts(candidate, arguments))
                  .findFirst()
                  .orElseThrow(() -> new NoSuchMethodException(name));
      return method.invoke(node, arguments);
    } catch (ReflectiveOperationException e) {
      if (e.getCause() instanceof AnalysisException mistake) {
        return Unchecked.call(
            () -> {
              throw mistake;
            });
      }
      throw e instanceof InvocationTargetException
              && e.getCause() instanceof RuntimeException sparks
          ? sparks
          : unknownSpark(e);
    }
  }

  private static AuthCsherException unknownSpark(ReflectiveOperationException cause) {
    return new AuthCsherException(
        "This Spark has plans that authcsher does not know (%s). Use Spark 3.5 or 4."
            .formatted(Objects.requireNonNullElse(cause.getCause(), cause)),
        cause);
  }
}
