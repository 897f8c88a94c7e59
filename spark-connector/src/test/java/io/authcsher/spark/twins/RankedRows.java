package io.authcsher.spark.twins;

import io.authcsher.spark.internal.catalyst.Nodes;
import io.authcsher.spark.internal.catalyst.Trees;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;

/**
 * Every answer that a query may give. Rows whose sort keys tie can come in any order, and a LIMIT
 * can keep any of them.
 *
 * @param rows Spark's rows without the LIMIT, each followed by its sort keys
 * @param width the number of the answer's columns
 */
public record RankedRows(List<Row> rows, int width, int limit) {
  public static RankedRows of(Dataset<Row> query) {
    LogicalPlan plan = Trees.withoutCtes(query.queryExecution().analyzed());
    List<Expression> columns = new ArrayList<>(Nodes.outputOf(plan));
    int limit = Integer.MAX_VALUE;
    if (plan instanceof GlobalLimit first) {
      limit = (Integer) first.limitExpr().eval(null);
      plan = Nodes.childOf(first.child());
    }
    if ((plan instanceof Project top ? top.child() : plan) instanceof Sort sort) {
      Trees.parts(sort, "order", SortOrder.class)
          .forEach(key -> columns.add(Nodes.alias(key.child(), "key")));
      plan = Nodes.project(columns, sort);
    }
    return new RankedRows(
        Trees.frameOf(plan, query).collectAsList(), query.columns().length, limit);
  }

  /** Checks that each row is one of Spark's that may stand at its place, and uses none twice. */
  public void assertAllow(List<Row> answer) {
    if (answer.size() != Math.min(limit, rows.size())) {
      throw new AssertionError(
          "There are %s rows, where Spark has %s."
              .formatted(answer.size(), Math.min(limit, rows.size())));
    }
    // Rows without an order are sorted here, so that each finds its match at once.
    boolean ordered = !rows.isEmpty() && rows.get(0).size() > width;
    List<Row> expected = ordered ? rows : byText(rows);
    List<Row> actual = ordered ? answer : byText(answer);
    Deque<Row> tied = new ArrayDeque<>();
    for (int at = 0; at < actual.size(); at++) {
      if (tied.isEmpty()) {
        Row first = expected.get(at);
        expected.subList(at, expected.size()).stream()
            .takeWhile(next -> agree(next, first, width, first.size()))
            .forEach(tied::add);
      }
      Row given = actual.get(at);
      Optional<Row> match = tied.stream().filter(next -> agree(given, next, 0, width)).findFirst();
      if (match.isEmpty()) {
        throw new AssertionError(
            "Row %s is %s, where Spark has %s.".formatted(at, given, tied.peek()));
      }
      tied.remove(match.get());
    }
  }

  private static List<Row> byText(List<Row> rows) {
    return rows.stream()
        .map(row -> Map.entry(row.toString(), row))
        .sorted(Map.Entry.comparingByKey())
        .map(Map.Entry::getValue)
        .toList();
  }

  /** Spark rounds a double at every step, in an order that it does not fix. */
  private static boolean agree(Row one, Row other, int from, int to) {
    return IntStream.range(from, to)
        .allMatch(
            at ->
                Objects.equals(one.get(at), other.get(at))
                    || (one.get(at) instanceof Double a
                        && other.get(at) instanceof Double b
                        && Math.abs(a - b) <= 1e-12 * Math.max(1, Math.abs(b))));
  }
}
