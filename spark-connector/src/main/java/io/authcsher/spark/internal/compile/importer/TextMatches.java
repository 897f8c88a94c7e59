package io.authcsher.spark.internal.compile.importer;

import static io.authcsher.spark.internal.catalyst.Nodes.expressionsOf;
import static io.authcsher.spark.internal.catalyst.Nodes.outputOf;

import io.authcsher.spark.internal.catalyst.Trees;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a view that a query tests for equality across text and another type. Spark casts
 * the text, so that different spellings become equal.
 *
 * @param matchedWithText the view's columns that are not text, and are matched with text
 * @param textReadAs the view's columns of text, with the type that Spark casts each to
 */
public record TextMatches(Set<String> matchedWithText, Map<String, DataType> textReadAs) {
  public static TextMatches in(Dataset<Row> query, Dataset<Row> view) {
    Map<ExprId, String> columns = new HashMap<>();
    outputOf(view.queryExecution().analyzed())
        .forEach(column -> columns.put(column.exprId(), column.name()));
    TextMatches matches = new TextMatches(new HashSet<>(), new HashMap<>());
    matches.visit(Trees.withoutCtes(query.queryExecution().analyzed()), view, columns);
    return matches;
  }

  /** Children come first, so that a column is known under each new name before it is used. */
  private void visit(LogicalPlan plan, Dataset<Row> view, Map<ExprId, String> columns) {
    Trees.childrenOf(plan).forEach(child -> visit(child, view, columns));
    List<Expression> expressions = expressionsOf(plan).stream().flatMap(Trees::walk).toList();
    for (Expression expression : expressions) {
      if (expression instanceof SubqueryExpression subquery) {
        visit(subquery.plan(), view, columns);
      }
    }
    // A view that is used twice has new ids the second time.
    if (plan.getClass() == view.queryExecution().analyzed().getClass()
        && plan.sameResult(view.queryExecution().analyzed())) {
      outputOf(plan).forEach(column -> columns.put(column.exprId(), column.name()));
    }
    for (Expression expression : expressions) {
      if (expression instanceof Alias alias && alias.child() instanceof Attribute source) {
        String name = columns.get(source.exprId());
        if (name != null) {
          columns.put(alias.exprId(), name);
        }
      } else if (expression instanceof EqualTo || expression instanceof EqualNullSafe) {
        List<Expression> sides = Trees.childrenOf(expression);
        add(sides.get(0), sides.get(1), columns);
        add(sides.get(1), sides.get(0), columns);
      }
    }
  }

  private void add(Expression side, Expression other, Map<ExprId, String> columns) {
    if (side instanceof Cast text
        && isImplicit(text)
        && text.child().dataType() instanceof StringType
        && !text.foldable()
        && !other.foldable()) {
      String textColumn = nameOf(text.child(), columns);
      if (textColumn != null) {
        textReadAs.put(textColumn, text.dataType());
      }
      String otherColumn = nameOf(other, columns);
      if (otherColumn != null) {
        matchedWithText.add(otherColumn);
      }
    }
  }

  private static @Nullable String nameOf(Expression expression, Map<ExprId, String> columns) {
    if (expression instanceof Cast cast && isImplicit(cast)) {
      return nameOf(cast.child(), columns);
    }
    return expression instanceof Attribute column ? columns.get(column.exprId()) : null;
  }

  private static boolean isImplicit(Cast cast) {
    return cast.getTagValue(Cast.USER_SPECIFIED_CAST()).isEmpty();
  }
}
