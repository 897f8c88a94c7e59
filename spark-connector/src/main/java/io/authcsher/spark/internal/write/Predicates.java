package io.authcsher.spark.internal.write;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.codec.Options;
import io.authcsher.spark.internal.catalyst.Trees;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.connector.expressions.Cast;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.GeneralScalarExpression;
import org.apache.spark.sql.connector.expressions.Literal;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.execution.columnar.BINARY;
import org.apache.spark.sql.functions;

/** Turns the condition that Spark gives a source for REPLACE WHERE back into a column. */
public final class Predicates {
  private static final Map<String, BinaryOperator<Column>> BINARY =
      Map.ofEntries(
          Map.entry("=", Column::equalTo),
          Map.entry("<>", Column::notEqual),
          Map.entry("<=>", Column::eqNullSafe),
          Map.entry("<", Column::lt),
          Map.entry("<=", Column::leq),
          Map.entry(">", Column::gt),
          Map.entry(">=", Column::geq),
          Map.entry("AND", Column::and),
          Map.entry("OR", Column::or),
          Map.entry("+", Column::plus),
          Map.entry("-", Column::minus),
          Map.entry("*", Column::multiply),
          Map.entry("%", Column::mod),
          Map.entry("STARTS_WITH", Column::startsWith),
          Map.entry("ENDS_WITH", Column::endsWith),
          Map.entry("CONTAINS", Column::contains));
  private static final Map<String, UnaryOperator<Column>> UNARY =
      Map.of("NOT", functions::not, "IS_NULL", Column::isNull, "IS_NOT_NULL", Column::isNotNull);

  private Predicates() {}

  public static Column allOf(Predicate[] predicates) {
    return Arrays.stream(predicates)
        .map(Predicates::columnOf)
        .reduce(Column::and)
        .orElse(functions.lit(true));
  }

  private static Column columnOf(Expression part) {
    if (part instanceof Literal<?> literal) {
      return Trees.columnOf(
          new org.apache.spark.sql.catalyst.expressions.Literal(
              literal.value(), literal.dataType()));
    }
    if (part instanceof NamedReference column) {
      return functions.col(Options.join(List.of(column.fieldNames()[0])));
    }
    if (part instanceof Cast cast) {
      return columnOf(cast.expression()).cast(cast.dataType());
    }
    if (part instanceof GeneralScalarExpression call) {
      List<Column> operands = Arrays.stream(call.children()).map(Predicates::columnOf).toList();
      if (call.name().equals("IN")) {
        return operands.get(0).isin(operands.subList(1, operands.size()).toArray());
      }
      // Spark pads a CHAR column that is compared with longer text.
      if (call.name().equals("RPAD")) {
        return functions.call_function("rpad", operands.toArray(Column[]::new));
      }
      if (operands.size() == 1 && UNARY.containsKey(call.name())) {
        return requireNonNull(UNARY.get(call.name())).apply(operands.get(0));
      }
      if (operands.size() == 2 && BINARY.containsKey(call.name())) {
        return requireNonNull(BINARY.get(call.name())).apply(operands.get(0), operands.get(1));
      }
    }
    throw new InvalidInputException(
        "REPLACE WHERE takes comparisons, IN, LIKE and arithmetic, under AND, OR and NOT. Give any"
            + " other condition in the write option 'replaceWhere'.");
  }
}
