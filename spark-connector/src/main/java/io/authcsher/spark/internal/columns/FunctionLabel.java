package io.authcsher.spark.internal.columns;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;

/** A column function's name in a plan, which also says how many levels it takes. */
public record FunctionLabel(String function, int depth) {
  /** The step of this name takes an operand's bytes out of its struct. */
  public static final String UNWRAP = "he_operand";

  private static final Pattern TEXT = Pattern.compile("(he_\\w+)\\[(\\d{1,9})]");

  public static Optional<FunctionLabel> of(Expression expression) {
    Matcher label =
        TEXT.matcher(expression instanceof UserDefinedExpression function ? function.name() : "");
    return label.matches()
        ? Optional.of(new FunctionLabel(label.group(1), Integer.parseInt(label.group(2))))
        : Optional.empty();
  }

  public static boolean unwraps(Expression expression) {
    return expression instanceof UserDefinedExpression function && function.name().equals(UNWRAP);
  }

  public String text() {
    return function + "[" + depth + "]";
  }
}
