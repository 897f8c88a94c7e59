package io.authcsher.spark.internal.catalyst;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;

import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Relation;
import io.authcsher.query.split.Fragment;
import io.authcsher.spark.internal.AuthCsherSource;
import io.authcsher.spark.internal.ClearRows;
import io.authcsher.spark.internal.exec.Input;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Sort;

/**
 * Builds the frames of clear values that a fragment starts from. It runs none of them.
 *
 * @param query a frame in whose session they are built
 */
record FragmentFrames(Dataset<Row> query, ExpressionExporter expressions) {
  Input inputOf(Fragment fragment) {
    return fragment instanceof Fragment.Protected encrypted
        ? protectedInput(encrypted)
        : clearInput((Fragment.Clear) fragment);
  }

  private Input protectedInput(Fragment.Protected fragment) {
    List<Column> columns = new ArrayList<>(positions());
    columns.addAll(named("key", fragment.keys()));
    columns.addAll(named("input", fragment.inputs()));
    Dataset<Row> records = frameOf(fragment.records()).select(columns.toArray(Column[]::new));
    return new Input.Protected(
        ((TableLeaf) fragment.scan().table()).snapshot(),
        records,
        fragment.keys().size(),
        fragment.measures(),
        fragment.perRecord(),
        Trees.walk(records.queryExecution().analyzed()).anyMatch(FragmentFrames::mayReorder));
  }

  private Input clearInput(Fragment.Clear fragment) {
    List<Column> keys = named("key", fragment.keys());
    List<Column> values = named("value", fragment.values());
    Column[] rest = values.stream().skip(1).toArray(Column[]::new);
    return new Input.Clear(
        frameOf(fragment.records()).groupBy(keys.toArray(Column[]::new)).agg(values.get(0), rest));
  }

  private Dataset<Row> frameOf(Relation relation) {
    if (relation instanceof Relation.Scan scan) {
      return clearColumns((TableLeaf) scan.table());
    }
    if (relation instanceof Relation.Clear clear) {
      return Trees.frameOf(((PlanImporter.ClearPlan) clear.plan()).plan(), query);
    }
    if (relation instanceof Relation.Join join) {
      return join(join);
    }
    Dataset<Row> input = frameOf(((Relation.Step) relation).input());
    if (relation instanceof Relation.Filter filter) {
      return input.where(columnOf(filter.condition()));
    }
    if (relation instanceof Relation.Sort sort) {
      // The positions break ties, so that a limit picks the same records every time.
      List<Column> order = new ArrayList<>(sort.order().stream().map(this::sortColumn).toList());
      order.addAll(positions());
      return input.orderBy(order.toArray(Column[]::new));
    }
    Relation.Limit limit = (Relation.Limit) relation;
    Dataset<Row> rest = limit.skip() == 0 ? input : input.offset(limit.skip());
    return limit.count() == Relation.Limit.ALL ? rest : rest.limit(limit.count());
  }

  private Dataset<Row> join(Relation.Join join) {
    Dataset<Row> left = frameOf(join.left());
    Dataset<Row> right = frameOf(join.right());
    if (join.kind() == Relation.JoinKind.INNER && join.conditions().isEmpty()) {
      return left.crossJoin(right);
    }
    return left.join(
        right,
        join.conditions().stream().map(this::columnOf).reduce(Column::and).orElse(lit(true)),
        join.kind().name().toLowerCase(Locale.ROOT));
  }

  /** Reads the leaf's version again, under the same attributes and with each record's position. */
  private Dataset<Row> clearColumns(TableLeaf leaf) {
    Map<String, ExprId> ids = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    leaf.attributes().forEach(attribute -> ids.put(attribute.name(), attribute.exprId()));
    LogicalPlan fresh =
        query
            .sparkSession()
            .read()
            .format(AuthCsherSource.class.getName())
            .option("view", "records")
            .option(ClearRows.POSITIONS, true)
            .option("versionAsOf", leaf.snapshot().head().version())
            .load(leaf.snapshot().location().text())
            .queryExecution()
            .analyzed();
    return Trees.frameOf(
        (LogicalPlan)
            fresh.transformAllExpressions(
                Trees.rule(
                    part ->
                        part instanceof AttributeReference attribute
                                && ids.containsKey(attribute.name())
                            ? attribute.withExprId(ids.get(attribute.name()))
                            : part)),
        query);
  }

  /** Spark runs subqueries as joins, and every limit here follows a sort. */
  private static boolean mayReorder(LogicalPlan node) {
    return node instanceof Join
        || node instanceof Sort
        || Trees.parts(
                node, "expressions", org.apache.spark.sql.catalyst.expressions.Expression.class)
            .stream()
            .flatMap(Trees::walk)
            .anyMatch(SubqueryExpression.class::isInstance);
  }

  private Column sortColumn(Relation.SortKey key) {
    Column column = columnOf(key.expression());
    // Spark would take a constant integer here for the position of a column.
    if (key.expression() instanceof Expression.Literal) {
      return lit(true);
    }
    if (key.ascending()) {
      return key.nullsFirst() ? column.asc_nulls_first() : column.asc_nulls_last();
    }
    return key.nullsFirst() ? column.desc_nulls_first() : column.desc_nulls_last();
  }

  private List<Column> named(String prefix, List<Expression> values) {
    return IntStream.range(0, values.size())
        .mapToObj(at -> columnOf(values.get(at)).as(prefix + at))
        .toList();
  }

  private Column columnOf(Expression clear) {
    return Trees.columnOf(expressions.export(clear));
  }

  private static List<Column> positions() {
    return List.of(col(ClearRows.FILE), col(ClearRows.RECORD));
  }
}
