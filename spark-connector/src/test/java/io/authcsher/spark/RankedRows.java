package io.authcsher.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.spark.internal.catalyst.Nodes;
import io.authcsher.spark.internal.catalyst.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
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
record RankedRows(List<Row> rows, int width, int limit) {
  static RankedRows of(Dataset<Row> query) {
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
  void assertAllow(List<Row> answer) {
    assertThat(answer).hasSize(Math.min(limit, rows.size()));
    List<Row> tied = new ArrayList<>();
    for (int at = 0; at < answer.size(); at++) {
      if (tied.isEmpty()) {
        Row first = rows.get(at);
        rows.subList(at, rows.size()).stream()
            .takeWhile(next -> agree(next, first, width, first.size()))
            .forEach(tied::add);
      }
      Row given = answer.get(at);
      int match =
          IntStream.range(0, tied.size())
              .filter(next -> agree(given, tied.get(next), 0, width))
              .findFirst()
              .orElse(-1);
      assertThat(match)
          .withFailMessage("Row %s is %s, where Spark has %s.", at, given, tied.get(0))
          .isNotNegative();
      tied.remove(match);
    }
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
