package io.authcsher.spark.internal.compile.remainder;

import static io.authcsher.spark.LocalSpark.SPARK;
import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Reading;
import io.authcsher.query.plan.Relation;
import io.authcsher.query.plan.Type;
import io.authcsher.spark.internal.catalyst.Nodes;
import io.authcsher.spark.internal.catalyst.Trees;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.junit.jupiter.api.Test;

class OpenedPartsTest {
  @Test
  void aPartIsOpenedOnceAndItsUsesShareOneBudget() {
    String text = "x".repeat(3 << 20);
    Dataset<Row> like = SPARK.sql("SELECT 'x' AS note");
    List<Attribute> columns = Nodes.outputOf(like.queryExecution().analyzed());
    List<Integer> opened = new ArrayList<>();
    try (OpenedParts parts =
        new OpenedParts(
            () -> SPARK,
            List.of(),
            input -> {
              opened.add(input);
              return Collections.singleton(new Object[] {text}).iterator();
            },
            false)) {
      LogicalPlan first = parts.rowsOf(leaf(), columns);
      assertThat(parts.areSmall()).isTrue();
      LogicalPlan second = parts.rowsOf(leaf(), columns);
      assertThat(parts.areSmall()).isFalse();
      assertThat(opened).containsExactly(0);
      assertThat(List.of(first, second))
          .allMatch(rows -> Trees.frameOf(rows, like).first().getString(0).equals(text));
    }
  }

  private static Relation.Opened leaf() {
    Expression.Column note = new Expression.Column(0, "note", Type.STRING, true);
    return new Relation.Opened(0, 1, List.of(note), List.of(List.of(new Reading.Key(0))), false);
  }
}
