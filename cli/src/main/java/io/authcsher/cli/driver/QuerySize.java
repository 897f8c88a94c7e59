package io.authcsher.cli.driver;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.spark.internal.catalyst.Trees;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.expressions.BaseGroupingSets;
import org.apache.spark.sql.catalyst.expressions.Cube;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Rollup;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationDef;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Refuses the short texts that are known to grow into huge plans or values. */
final class QuerySize {
  private static final int MAX_NODES = 200_000;
  private static final int MAX_CUBE_COLUMNS = 10;
  private static final int MAX_PADDED_LENGTH = 1000;

  private QuerySize() {}

  /** The parser recurses, so this looks only at the tokens. */
  static void requireShallow(String sql, int nesting) {
    SqlBaseLexer lexer = new SqlBaseLexer(CharStreams.fromString(sql.toUpperCase(Locale.ROOT)));
    lexer.removeErrorListeners();
    // For each open bracket of a CUBE, this counts the items so far, since the parser may expand
    // them.
    Deque<Integer> brackets = new ArrayDeque<>();
    int previous = Token.INVALID_TYPE;
    for (Token token : lexer.getAllTokens()) {
      switch (token.getType()) {
        case SqlBaseLexer.LEFT_PAREN, SqlBaseLexer.LEFT_BRACKET ->
            brackets.push(previous == SqlBaseLexer.CUBE ? 1 : 0);
        case SqlBaseLexer.RIGHT_PAREN, SqlBaseLexer.RIGHT_BRACKET -> brackets.poll();
        case SqlBaseLexer.COMMA -> countItem(brackets);
        default -> {}
      }
      previous = token.getChannel() == Token.DEFAULT_CHANNEL ? token.getType() : previous;
      if (brackets.size() > nesting) {
        throw new InvalidInputException(
            "The query has more than %s brackets inside one another. Name its parts with WITH."
                .formatted(nesting));
      }
    }
  }

  static void requireModest(List<Object> parsed) {
    for (Object node : parsed) {
      if (node instanceof Aggregate aggregate
          && groupingSetsOf(aggregate) > 1 << MAX_CUBE_COLUMNS) {
        throw tooManySets();
      }
      if (node instanceof UnresolvedFunction call
          && call.nameParts().head().matches("(?i)[lr]pad")
          && !hasShortLength(call)) {
        throw new InvalidInputException(
            "The length for lpad and rpad must be a number of at most %s. Write it as a constant."
                .formatted(MAX_PADDED_LENGTH));
      }
    }
  }

  /**
   * Refuses a plan that inlining would make huge. A chain of WITH queries that each use the one
   * before twice doubles with every link.
   */
  static void requireSmallWhenInlined(LogicalPlan bound) {
    Map<Long, CTERelationDef> definitions = new HashMap<>();
    for (Object node : PlanNodes.of(bound, Integer.MAX_VALUE)) {
      if (node instanceof CTERelationDef definition) {
        definitions.put(definition.id(), definition);
      }
    }
    remainingAfter(bound, definitions, MAX_NODES);
  }

  private static int remainingAfter(
      LogicalPlan plan, Map<Long, CTERelationDef> definitions, int allowance) {
    int left = allowance;
    for (Object node : PlanNodes.of(plan, Integer.MAX_VALUE)) {
      if (--left < 0) {
        throw new InvalidInputException(
            "The query has more than %s parts once its WITH queries are written out. Use each of them less often."
                .formatted(MAX_NODES));
      }
      if (node instanceof CTERelationRef use && definitions.containsKey(use.cteId())) {
        left = remainingAfter(definitions.get(use.cteId()), definitions, left);
      }
    }
    return left;
  }

  private static void countItem(Deque<Integer> brackets) {
    if (!brackets.isEmpty() && brackets.element() > 0) {
      brackets.push(brackets.pop() + 1);
      if (brackets.element() > MAX_CUBE_COLUMNS) {
        throw tooManySets();
      }
    }
  }

  private static double groupingSetsOf(Aggregate aggregate) {
    double sets = 1;
    for (Expression key : Trees.parts(aggregate, "groupingExpressions", Expression.class)) {
      if (key instanceof BaseGroupingSets) {
        int listed = Trees.parts(key, "groupingSetIndexes", Object.class).size();
        sets *=
            key instanceof Cube ? Math.pow(2, listed) : key instanceof Rollup ? listed + 1 : listed;
      }
    }
    return sets;
  }

  private static InvalidInputException tooManySets() {
    return new InvalidInputException(
        "A GROUP BY may have at most %s grouping sets, and so a CUBE at most %s columns. List those that you need with GROUPING SETS."
            .formatted(1 << MAX_CUBE_COLUMNS, MAX_CUBE_COLUMNS));
  }

  private static boolean hasShortLength(UnresolvedFunction call) {
    List<Expression> arguments = Trees.parts(call, "arguments", Expression.class);
    return arguments.size() >= 2
        && arguments.get(1) instanceof Literal length
        && length.value() instanceof Integer characters
        && characters <= MAX_PADDED_LENGTH;
  }
}
