package io.authcsher.spark.internal.compile.remainder;

import static io.authcsher.spark.internal.catalyst.Nodes.childOf;
import static io.authcsher.spark.internal.catalyst.Nodes.conditionsOf;
import static io.authcsher.spark.internal.catalyst.Nodes.expressionsOf;
import static io.authcsher.spark.internal.catalyst.Nodes.outputOf;

import io.authcsher.spark.internal.catalyst.CaseClasses;
import io.authcsher.spark.internal.catalyst.Nodes;
import io.authcsher.spark.internal.catalyst.Plans;
import io.authcsher.spark.internal.catalyst.Trees;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BaseOrdering;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.plans.Inner$;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Offset;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.internal.SQLConf;

/**
 * Folds the simplest steps over rows that the driver holds. That needs no session and no job, so a
 * small answer is quick and reaches no executor. Spark's interpreter computes every value and every
 * order.
 */
final class LocalSteps {
  private static final String EXPRESSIONS = "org.apache.spark.sql.catalyst.expressions.";

  private LocalSteps() {}

  /** Returns true if the whole plan folds once its leaves are local. */
  static boolean suffice(LogicalPlan plan) {
    return Trees.walk(plan)
        .allMatch(
            node ->
                node instanceof CTERelationRef
                    || (isSimple(node)
                        && (!(node instanceof Join)
                            || Trees.childrenOf(node).stream()
                                .allMatch(CTERelationRef.class::isInstance))));
  }

  /**
   * Returns the plan with a local relation in the place of each step that could be folded.
   *
   * @param mostBytes how large a projection's rows may be. A job makes larger ones.
   */
  static LogicalPlan fold(LogicalPlan plan, long mostBytes) {
    // Generating code would take longer than running these steps.
    SQLConf interpreting = SQLConf.get().clone();
    interpreting.setConfString("spark.sql.codegen.factoryMode", "NO_CODEGEN");
    interpreting.setConfString("spark.sql.subexpressionElimination.enabled", "false");
    return SQLConf.withExistingConf(
        interpreting, () -> Plans.rewrite(plan, node -> folded(node, mostBytes)));
  }

  static LocalRelation relationOf(List<Attribute> columns, List<? extends InternalRow> rows) {
    return CaseClasses.make(LocalRelation.class, Trees.seqOf(columns), Trees.seqOf(rows));
  }

  static List<InternalRow> rowsOf(LogicalPlan local) {
    return Trees.parts(local, "data", InternalRow.class);
  }

  private static boolean isSimple(LogicalPlan node) {
    if (node instanceof Join join) {
      return join.joinType().equals(Inner$.MODULE$)
          && conditionsOf(join).stream()
              .allMatch(
                  test ->
                      test instanceof EqualNullSafe same
                          && outputOf(join.left()).contains(same.left())
                          && outputOf(join.right()).contains(same.right()));
    }
    return (node instanceof Project
            || node instanceof Filter
            || node instanceof Sort
            || node instanceof GlobalLimit
            || node instanceof LocalLimit
            || node instanceof Offset)
        && expressionsOf(node).stream().noneMatch(Nodes::hasSubquery);
  }

  private static LogicalPlan folded(LogicalPlan given, long mostBytes) {
    if (!Trees.childrenOf(given).stream().allMatch(LocalRelation.class::isInstance)
        || !isSimple(given)) {
      return given;
    }
    if (given instanceof Join join) {
      return matched(join);
    }
    LogicalPlan node = (LogicalPlan) given.mapExpressions(Trees::spelledOut);
    List<Expression> operands = expressionsOf(node);
    Object columns = Trees.seqOf(outputOf(childOf(node)));
    if (node instanceof Project) {
      UnsafeProjection projection =
          make(
              UnsafeProjection.class, "UnsafeProjection", "create", Trees.seqOf(operands), columns);
      return projected(given, projection, mostBytes);
    }
    Stream<InternalRow> rows = rowsOf(childOf(node)).stream();
    if (node instanceof Filter) {
      BasePredicate test =
          make(BasePredicate.class, "Predicate", "create", operands.get(0), columns);
      test.initialize(0);
      rows = rows.filter(test::eval);
    } else if (node instanceof Sort) {
      rows =
          rows.sorted(
              make(BaseOrdering.class, "RowOrdering", "create", Trees.seqOf(operands), columns));
    } else {
      int count = (Integer) operands.get(0).eval(null);
      rows = node instanceof Offset ? rows.skip(count) : rows.limit(count);
    }
    return relationOf(outputOf(node), rows.toList());
  }

  private static LogicalPlan projected(
      LogicalPlan node, UnsafeProjection projection, long mostBytes) {
    projection.initialize(0);
    List<InternalRow> rows = new ArrayList<>();
    long bytes = 0;
    for (InternalRow input : rowsOf(childOf(node))) {
      UnsafeRow row = projection.apply(input);
      bytes += row.getSizeInBytes();
      if (bytes > mostBytes) {
        return node;
      }
      rows.add(row.copy());
    }
    return relationOf(outputOf(node), rows);
  }

  /** Leaves the join to a job if a row has several matches, since the result could be huge. */
  private static LogicalPlan matched(Join join) {
    List<Expression> left = new ArrayList<>();
    List<Expression> right = new ArrayList<>();
    for (Expression test : conditionsOf(join)) {
      left.add(bound(((EqualNullSafe) test).left(), join.left()));
      right.add(bound(((EqualNullSafe) test).right(), join.right()));
    }
    Comparator<InternalRow> order =
        make(
            BaseOrdering.class,
            "RowOrdering",
            "createNaturalAscendingOrdering",
            Trees.seqOf(ColumnTypes.typesOf(right)));
    Map<InternalRow, InternalRow> byKey = new TreeMap<>(order);
    for (InternalRow row : rowsOf(join.right())) {
      if (byKey.put(keyOf(row, right), row) != null) {
        return join;
      }
    }
    List<InternalRow> rows = new ArrayList<>();
    for (InternalRow row : rowsOf(join.left())) {
      InternalRow match = byKey.get(keyOf(row, left));
      if (match != null) {
        rows.add(new JoinedRow(row, match));
      }
    }
    return relationOf(outputOf(join), rows);
  }

  private static Expression bound(Expression column, LogicalPlan input) {
    return new BoundReference(outputOf(input).indexOf(column), column.dataType(), true);
  }

  private static InternalRow keyOf(InternalRow row, List<Expression> columns) {
    return new GenericInternalRow(columns.stream().map(column -> column.eval(row)).toArray());
  }

  /** Calls one of Spark's factories, whose signatures have Scala's Seq. */
  private static <T> T make(Class<T> type, String factory, String method, Object... arguments) {
    return type.cast(Trees.call(Trees.singleton(EXPRESSIONS + factory), method, arguments));
  }
}
