package io.authcsher.query.plan;

import io.authcsher.query.plan.Expression.Call;
import io.authcsher.query.plan.Expression.Literal;
import io.authcsher.query.plan.Expression.Total;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Writes expressions for people to read. Nothing ever parses this text. */
public final class Sql {
  private static final Set<Builtin> INFIX =
      Set.of(
          Builtin.ADD,
          Builtin.SUBTRACT,
          Builtin.MULTIPLY,
          Builtin.DIVIDE,
          Builtin.DIV,
          Builtin.REMAINDER,
          Builtin.EQUAL,
          Builtin.EQUAL_NULL_SAFE,
          Builtin.LESS,
          Builtin.LESS_OR_EQUAL,
          Builtin.GREATER,
          Builtin.GREATER_OR_EQUAL,
          Builtin.AND,
          Builtin.OR);

  private Sql() {}

  public static String of(Expression expression) {
    if (expression instanceof Expression.Column column) {
      return column.name();
    }
    if (expression instanceof Expression.Protected column) {
      return column.name();
    }
    if (expression instanceof Literal literal) {
      return literal(literal);
    }
    if (expression instanceof Call call) {
      return call(call);
    }
    if (expression instanceof Total total) {
      return total.kind().name().toLowerCase(Locale.ROOT) + list(total.arguments());
    }
    return ((Expression.Opaque) expression)
        .handle()
        .describe(expression.operands().stream().map(Sql::argument).toList());
  }

  /** Leaves out the widening casts that Spark adds, which the user did not write. */
  public static String argument(Expression expression) {
    return of(withoutWidening(expression));
  }

  /** Writes as {@link #argument} does, and in brackets if an operator beside it could split it. */
  public static String operand(Expression expression) {
    return withoutWidening(expression) instanceof Call call && INFIX.contains(call.function())
        ? "(" + call(call) + ")"
        : argument(expression);
  }

  /** Joins conditions with AND, and leaves out those that read the same as an earlier one. */
  public static String allOf(List<Expression> conditions) {
    List<String> parts = conditions.stream().map(Sql::operand).distinct().toList();
    return parts.size() == 1 ? of(conditions.get(0)) : String.join(" AND ", parts);
  }

  private static Expression withoutWidening(Expression expression) {
    if (expression instanceof Call cast && cast.function() == Builtin.CAST) {
      Type from = cast.operand(0).type();
      boolean holdsAll =
          from.isExact()
              && cast.type().isExact()
              && cast.type().scale() >= from.scale()
              && Range.of(cast.type()).orElseThrow().contains(Range.of(from).orElseThrow());
      if (holdsAll || (from.isNumber() && cast.type().equals(Type.DOUBLE))) {
        return withoutWidening(cast.operand(0));
      }
    }
    return expression;
  }

  private static String call(Call call) {
    String name = call.function().sqlName();
    String keyword = name.toUpperCase(Locale.ROOT);
    List<Expression> operands = call.operands();
    if (INFIX.contains(call.function())) {
      return operand(operands.get(0)) + " " + keyword + " " + operand(operands.get(1));
    }
    return switch (call.function()) {
      case TRIED -> operand(operands.get(0));
      case FAILS -> operand(operands.get(0)) + " fails";
      case NEGATE -> "-" + operand(operands.get(0));
      case NOT -> "NOT " + operand(operands.get(0));
      case IS_NULL -> operand(operands.get(0)) + " IS NULL";
      case IS_NOT_NULL -> operand(operands.get(0)) + " IS NOT NULL";
      case IN -> operand(operands.get(0)) + " IN " + list(operands.subList(1, operands.size()));
      case CAST, TRY_CAST -> keyword + "(" + argument(operands.get(0)) + " AS " + call.type() + ")";
      case CASE -> {
        StringBuilder text = new StringBuilder("CASE");
        for (int at = 0; at < operands.size(); at++) {
          text.append(at % 2 == 1 ? " THEN " : at == operands.size() - 1 ? " ELSE " : " WHEN ")
              .append(argument(operands.get(at)));
        }
        yield text + " END";
      }
      default -> name + list(operands);
    };
  }

  private static String list(List<Expression> items) {
    return "(" + String.join(", ", items.stream().map(Sql::argument).toList()) + ")";
  }

  private static String literal(Literal literal) {
    if (!(literal.value() instanceof BigDecimal number)) {
      return literal.value() instanceof String text
          ? "'" + text + "'"
          : literal.value() == null ? "NULL" : literal.value().toString();
    }
    if (!literal.type().isDateOrTime()) {
      return number.stripTrailingZeros().toPlainString();
    }
    return literal.type().kind() == Type.Kind.DATE
        ? "DATE '" + LocalDate.ofEpochDay(number.longValue()) + "'"
        : literal.type() + " '" + Instant.EPOCH.plus(number.longValue(), ChronoUnit.MICROS) + "'";
  }
}
