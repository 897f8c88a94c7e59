package io.authcsher.query.plan;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A value for each row of a relation. Expressions that are equal compute the same value. */
public sealed interface Expression {
  Type type();

  default List<Expression> operands() {
    return List.of();
  }

  default Expression withOperands(List<Expression> operands) {
    return this;
  }

  /** Returns this expression and all those below it, parents first. */
  default Stream<Expression> walk() {
    return Stream.concat(Stream.of(this), operands().stream().flatMap(Expression::walk));
  }

  default boolean contains(Predicate<Expression> test) {
    if (test.test(this)) {
      return true;
    }
    for (Expression operand : operands()) {
      if (operand.contains(test)) {
        return true;
      }
    }
    return false;
  }

  default boolean isProtected() {
    return contains(Protected.class::isInstance);
  }

  /** Replaces the outermost parts for which the function does not return null. */
  default Expression replace(Function<Expression, @Nullable Expression> replacement) {
    Expression replaced = replacement.apply(this);
    if (replaced != null) {
      return replaced;
    }
    List<Expression> operands = new ArrayList<>();
    for (Expression operand : operands()) {
      operands.add(operand.replace(replacement));
    }
    return withOperands(operands);
  }

  /** Returns the conditions that this one joins with AND. */
  default List<Expression> conjuncts() {
    return this instanceof Call call && call.function() == Builtin.AND
        ? operands().stream().flatMap(operand -> operand.conjuncts().stream()).toList()
        : List.of(this);
  }

  /** A column of the relation below. Its id is unique in the plan, and its name is for messages. */
  record Column(int id, String name, Type type, boolean nullable) implements Expression {}

  /**
   * A constant.
   *
   * @param value null, a Boolean, a String, a Double for both kinds of float, or else a BigDecimal.
   *     Dates count as days, and times as microseconds.
   */
  record Literal(Type type, @Nullable Object value) implements Expression {
    public Literal {
      Class<?> expected =
          switch (type.kind()) {
            case BOOLEAN -> Boolean.class;
            case STRING -> String.class;
            case FLOAT, DOUBLE -> Double.class;
            case BINARY, OTHER -> Void.class;
            default -> BigDecimal.class;
          };
      if (value != null && !expected.isInstance(value)) {
        throw new IllegalArgumentException("a literal is not of its type");
      }
      if (value instanceof BigDecimal number) {
        value = number.setScale(type.scale(), RoundingMode.UNNECESSARY);
      }
    }

    /** Returns the value of the type that a number stands for. Floats take the nearest. */
    public static Literal of(Type type, BigDecimal number) {
      return new Literal(
          type,
          switch (type.kind()) {
            case BOOLEAN -> number.signum() != 0;
            case FLOAT -> (double) number.floatValue();
            case DOUBLE -> number.doubleValue();
            default -> number;
          });
    }

    /** Returns false for NULL, text, NaN and the infinities. */
    public boolean hasNumber() {
      return value instanceof Double real
          ? Double.isFinite(real)
          : value != null && !(value instanceof String);
    }

    /** Returns the value as a number. A double gives its shortest digits, which keeps them few. */
    public BigDecimal number() {
      if (value instanceof Boolean truth) {
        return truth ? BigDecimal.ONE : BigDecimal.ZERO;
      }
      return value instanceof Double real
          ? BigDecimal.valueOf(real)
          : (BigDecimal) requireNonNull(value);
    }
  }

  /**
   * A protected column, with all that is public about it.
   *
   * @param id its id among the {@link Sides}
   * @param nullable false if no file can hold a NULL in it
   * @param categories its declared values, if it has any
   * @param edges the least value of each declared bucket but the first
   * @param compact true if it is stored as its category's number alone, with no bit for each
   */
  record Protected(
      int id,
      String name,
      Type type,
      boolean nullable,
      Range bounds,
      List<Literal> categories,
      List<Literal> edges,
      boolean compact)
      implements Expression {

    public Protected {
      categories = List.copyOf(categories);
      edges = List.copyOf(edges);
    }

    public Protected(
        int id,
        String name,
        Type type,
        boolean nullable,
        Range bounds,
        List<Literal> categories,
        List<Literal> edges) {
      this(id, name, type, nullable, bounds, categories, edges, false);
    }

    public Protected orNull() {
      return new Protected(id, name, type, true, bounds, categories, edges, compact);
    }

    public Protected onSide(int side, String qualifiedName) {
      return new Protected(
          Sides.column(side, id),
          qualifiedName,
          type,
          nullable,
          bounds,
          categories,
          edges,
          compact);
    }
  }

  /**
   * A built-in function.
   *
   * @param ansi true if it fails on overflow or bad input, as in Spark's ANSI mode
   */
  record Call(Builtin function, List<Expression> operands, Type type, boolean ansi)
      implements Expression {
    public Call {
      operands = List.copyOf(operands);
      if (!function.takes(operands.size())) {
        throw new IllegalArgumentException("a function has the wrong number of operands");
      }
    }

    public static Call of(Builtin function, Type type, Expression... operands) {
      return new Call(function, List.of(operands), type, false);
    }

    public Expression operand(int position) {
      return operands.get(position);
    }

    @Override
    public Expression withOperands(List<Expression> others) {
      return new Call(function, others, type, ansi);
    }
  }

  /** Any other function of its operands. Only Spark can evaluate it. */
  record Opaque(Handle handle, List<Expression> operands, Type type, boolean nullable)
      implements Expression {
    public Opaque {
      operands = List.copyOf(operands);
    }

    @Override
    public Expression withOperands(List<Expression> others) {
      return new Opaque(handle, others, type, nullable);
    }
  }

  /**
   * One of the few aggregates that all statistics are made of. It covers a group's records that
   * meet every condition and have no NULL argument.
   */
  record Total(
      Kind kind,
      List<Expression> arguments,
      List<Expression> conditions,
      Type type,
      Overflow overflow)
      implements Expression {
    public enum Kind {
      COUNT,
      SUM,
      MEAN,
      /** The sum of the products of two arguments' distances from their means. */
      COMOMENT,
      /** The value at zero of the least-squares line of the second argument over the first. */
      INTERCEPT
    }

    public Total {
      arguments = List.copyOf(arguments);
      conditions = List.copyOf(conditions);
    }

    @Override
    public List<Expression> operands() {
      return Stream.concat(arguments.stream(), conditions.stream()).toList();
    }

    @Override
    public Expression withOperands(List<Expression> others) {
      int split = arguments.size();
      return new Total(
          kind, others.subList(0, split), others.subList(split, others.size()), type, overflow);
    }
  }
}
