package io.authcsher.spark.internal.compile.importer;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;

import io.authcsher.lake.internal.kernel.query.Rules;
import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Relation;
import io.authcsher.query.split.Census;
import io.authcsher.query.split.Fragment;
import io.authcsher.spark.internal.catalyst.Nodes;
import io.authcsher.spark.internal.catalyst.Trees;
import io.authcsher.spark.internal.input.Input;
import io.authcsher.spark.internal.read.RecordsViewReader;
import io.authcsher.spark.internal.read.TableLeaf;
import io.authcsher.spark.internal.rules.RuledInput;
import io.authcsher.spark.internal.session.Sessions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.expressions.Attribute;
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
record FragmentFrames(Dataset<Row> query, ExpressionExporter expressions, Rules rules) {
  // These names meet a table's own in a join, so they are ones that no user would choose.
  private static final String KEY = "__authcsher_key";
  private static final String PERSON = "__authcsher_person";
  private static final String VALUE = "__authcsher_value";

  Input inputOf(Fragment fragment) {
    return fragment instanceof Fragment.Protected encrypted
        ? protectedInput(encrypted)
        : clearInput((Fragment.Clear) fragment);
  }

  private Input protectedInput(Fragment.Protected fragment) {
    List<Column> columns = new ArrayList<>(positions(fragment.records()));
    columns.addAll(named("key", fragment.keys()));
    columns.addAll(named("input", fragment.inputs()));
    for (Relation.Scan scan : fragment.scans()) {
      columns.addAll(numbered(personPrefix(scan), personsOf(scan).size()));
    }
    Dataset<Row> records = frameOf(fragment.records()).select(columns.toArray(Column[]::new));
    Input.Protected input =
        new Input.Protected(
            fragment.scans().stream().map(scan -> ((TableLeaf) scan.table()).snapshot()).toList(),
            records,
            fragment.keys().size(),
            fragment.measures(),
            fragment.perRecord(),
            Trees.walk(records.queryExecution().analyzed()).anyMatch(FragmentFrames::mayReorder),
            null);
    Census census = fragment.census();
    return census == null ? input : RuledInput.of(input, census, rules);
  }

  private List<String> personsOf(Relation.Scan scan) {
    return rules.personsOf(((TableLeaf) scan.table()).snapshot());
  }

  private static String personPrefix(Relation.Scan scan) {
    return PERSON + scan.side() + "_";
  }

  private Input clearInput(Fragment.Clear fragment) {
    return new Input.Clear(
        groups(fragment.records(), fragment.keys(), fragment.values(), fragment.steps()));
  }

  /** Returns the keys and the values of each group that the steps keep. */
  private Dataset<Row> groups(
      Relation records, List<Expression> keys, List<Expression> values, List<Relation.Step> steps) {
    List<Expression> computed =
        Stream.concat(values.stream(), steps.stream().flatMap(step -> step.expressions().stream()))
            .toList();
    // Limits alone compute nothing, and Spark wants at least one aggregate.
    Dataset<Row> groups =
        frameOf(records)
            .groupBy(named(KEY, keys).toArray(Column[]::new))
            .agg(lit(true), named(VALUE, computed).toArray(Column[]::new));
    for (Relation.Step step : steps) {
      groups =
          apply(
              step,
              groups,
              part -> col(VALUE + computed.indexOf(part)),
              numbered(KEY, keys.size()));
    }
    return groups.select(
        Stream.concat(numbered(KEY, keys.size()).stream(), numbered(VALUE, values.size()).stream())
            .toArray(Column[]::new));
  }

  private Dataset<Row> recordsOf(Relation.KeptGroups kept) {
    List<Expression> keys = kept.keys();
    return frameOf(kept.input())
        .join(
            groups(kept.input(), keys, List.of(), kept.steps()),
            IntStream.range(0, keys.size())
                .mapToObj(at -> columnOf(keys.get(at)).eqNullSafe(col(KEY + at)))
                .reduce(lit(true), Column::and),
            "left_semi");
  }

  private Dataset<Row> frameOf(Relation relation) {
    if (relation instanceof Relation.Scan scan) {
      return clearColumns(scan);
    }
    if (relation instanceof Relation.Clear clear) {
      return Trees.frameOf(((PlanImporter.ClearPlan) clear.plan()).plan(), query);
    }
    if (relation instanceof Relation.Join join) {
      return join(join);
    }
    if (relation instanceof Relation.KeptGroups kept) {
      return recordsOf(kept);
    }
    Relation.Step step = (Relation.Step) relation;
    return apply(step, frameOf(step.input()), this::columnOf, positions(step.input()));
  }

  /** The last columns break ties, so that a limit picks the same rows every time. */
  private static Dataset<Row> apply(
      Relation.Step step,
      Dataset<Row> input,
      Function<Expression, Column> columns,
      List<Column> tieBreakers) {
    if (step instanceof Relation.Filter filter) {
      return input.where(columns.apply(filter.condition()));
    }
    if (step instanceof Relation.Sort sort) {
      Column[] order =
          Stream.concat(
                  sort.order().stream().map(key -> sortColumn(key, columns)), tieBreakers.stream())
              .toArray(Column[]::new);
      return order.length == 0 ? input : input.orderBy(order);
    }
    Relation.Limit limit = (Relation.Limit) step;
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
  private Dataset<Row> clearColumns(Relation.Scan scan) {
    TableLeaf leaf = (TableLeaf) scan.table();
    Map<String, ExprId> ids = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    leaf.attributes().forEach(attribute -> ids.put(attribute.name(), attribute.exprId()));
    LogicalPlan fresh =
        Sessions.read(
                query.sparkSession(),
                leaf.snapshot().location().text(),
                Map.of(
                    RecordsViewReader.POSITIONS,
                    "true",
                    "versionAsOf",
                    String.valueOf(leaf.snapshot().head().version())))
            .queryExecution()
            .analyzed();
    Dataset<Row> records =
        Trees.frameOf(
            (LogicalPlan)
                fresh.transformAllExpressions(
                    Trees.rule(
                        part ->
                            part instanceof AttributeReference attribute
                                    && ids.containsKey(attribute.name())
                                ? attribute.withExprId(ids.get(attribute.name()))
                                : part)),
            query);
    Attribute file = (Attribute) expressions.export(scan.file());
    // The persons come from this read, so nothing that the query does to their column reaches them.
    List<String> persons = personsOf(scan);
    for (int at = 0; at < persons.size(); at++) {
      records =
          records.withColumn(
              personPrefix(scan) + at, Trees.columnOf(UnresolvedAttribute.quoted(persons.get(at))));
    }
    return records.select(
        col("*"),
        Trees.columnOf(
            Nodes.alias(
                UnresolvedAttribute.quoted(RecordsViewReader.FILE), file.name(), file.exprId())),
        col(RecordsViewReader.RECORD).as(RecordsViewReader.RECORD + scan.side()));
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

  private static Column sortColumn(Relation.SortKey key, Function<Expression, Column> columns) {
    Column column = columns.apply(key.expression());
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

  private static List<Column> numbered(String prefix, int count) {
    return IntStream.range(0, count).mapToObj(at -> col(prefix + at)).toList();
  }

  private Column columnOf(Expression clear) {
    return Trees.columnOf(expressions.export(clear));
  }

  /** Returns the file and the record of each side. */
  private List<Column> positions(Relation records) {
    return scansOf(records)
        .sorted(Comparator.comparingInt(Relation.Scan::side))
        .flatMap(
            scan -> Stream.of(columnOf(scan.file()), col(RecordsViewReader.RECORD + scan.side())))
        .toList();
  }

  private static Stream<Relation.Scan> scansOf(Relation relation) {
    if (relation instanceof Relation.Join join) {
      return Stream.concat(scansOf(join.left()), scansOf(join.right()));
    }
    if (relation instanceof Relation.KeptGroups kept) {
      return scansOf(kept.input());
    }
    if (relation instanceof Relation.Step step) {
      return scansOf(step.input());
    }
    return relation instanceof Relation.Scan scan ? Stream.of(scan) : Stream.empty();
  }
}
