package io.authcsher.spark.internal.compile.importer;

import io.authcsher.lake.internal.kernel.query.Forecast;
import io.authcsher.lake.internal.kernel.query.Rules;
import io.authcsher.query.plan.Dialect;
import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Query;
import io.authcsher.query.plan.Refusal;
import io.authcsher.query.plan.Relation;
import io.authcsher.query.plan.Sql;
import io.authcsher.query.split.Engine;
import io.authcsher.query.split.Fragment;
import io.authcsher.query.split.Restraint;
import io.authcsher.query.split.Split;
import io.authcsher.query.split.Splitter;
import io.authcsher.spark.internal.catalyst.CatalystTypes;
import io.authcsher.spark.internal.catalyst.Plans;
import io.authcsher.spark.internal.catalyst.Trees;
import io.authcsher.spark.internal.input.Input;
import io.authcsher.spark.internal.read.ProtectedUse;
import io.authcsher.spark.internal.read.TableLeaf;
import io.authcsher.spark.internal.rules.RuledPlans;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.internal.SQLConf;

/** A frame's query as a plan tree, and the way back from its clear parts to Spark. */
public final class ImportedQuery implements Engine {
  private final Dataset<Row> frame;
  private final Query query;
  private final Rules rules;
  private final Restraint restraint;
  private final ExpressionExporter exporter;

  private ImportedQuery(Dataset<Row> frame, LogicalPlan plan, List<TableLeaf> leaves, Rules rules) {
    Dialect dialect = Builtins.dialectOf(SQLConf.get());
    Builtins builtins = new Builtins(dialect);
    ExpressionImporter expressions = new ExpressionImporter(builtins);
    Relation rows =
        new PlanImporter(
                JoinedTables.bySide(leaves),
                JoinedTables.namesIn(plan, leaves),
                expressions,
                new AggregateImporter(expressions, builtins))
            .read(plan);
    List<Expression.Column> outputs =
        Trees.parts(plan, "output", Attribute.class).stream().map(expressions::column).toList();
    this.frame = frame;
    this.rules = rules;
    this.restraint =
        leaves.stream().anyMatch(leaf -> !rules.personsOf(leaf.snapshot()).isEmpty())
            ? Restraint.NOISED_SUMS
            : RuledPlans.isRuled(plan, rules) ? Restraint.SUMS : Restraint.NONE;
    this.query = new Query(rows, outputs, dialect);
    this.exporter = new ExpressionExporter(builtins, expressions::attribute);
  }

  /**
   * Imports a plan without WITH queries, in the session of the frame. Returns nothing if it uses no
   * protected column.
   *
   * @throws Refusal if a part of it has no place in a plan tree
   */
  public static Optional<ImportedQuery> of(Dataset<Row> frame, LogicalPlan plan, Rules rules) {
    return inSessionOf(
        frame,
        () -> {
          LogicalPlan dated = Plans.withSpecialDates(plan);
          List<TableLeaf> leaves = new ArrayList<>(ProtectedUse.leavesOf(dated));
          RuledLeaves.of(dated, rules).filter(leaf -> !leaves.contains(leaf)).forEach(leaves::add);
          return leaves.isEmpty()
              ? Optional.empty()
              : Optional.of(new ImportedQuery(frame, dated, leaves, rules));
        });
  }

  /**
   * Splits the query.
   *
   * @throws Refusal naming the part that cannot run, and a way around it
   */
  public Split split() {
    return Splitter.split(query, this, restraint);
  }

  public Input inputOf(Fragment fragment) {
    return inSessionOf(frame, () -> new FragmentFrames(frame, exporter, rules).inputOf(fragment));
  }

  @Override
  public Expression fold(Expression clear) {
    if (clear instanceof Expression.Literal
        || clear.contains(Expression.Column.class::isInstance)) {
      return clear;
    }
    try {
      return inSessionOf(frame, () -> Constants.evaluate(exporter.export(clear)))
          .map(Expression.class::cast)
          .orElse(clear);
    } catch (RuntimeException failure) {
      throw Refusal.of(
          Sql.of(clear),
          "it fails, and it is what the query computes for a category or a bound of a protected"
              + " column",
          "Make the expression work for every category and bound, as with try_cast or try_divide.");
    }
  }

  @Override
  public void requireCapacity(Fragment.Protected fragment) {
    Forecast.requireCapacity(
        fragment,
        fragment.scans().stream().map(scan -> ((TableLeaf) scan.table()).snapshot()).toList(),
        fragment.keys().stream().map(key -> CatalystTypes.toLake(key.type())).toList());
  }

  @Override
  public ZoneId timeZone() {
    return DateTimeUtils.getZoneId(query.dialect().timeZone());
  }

  /** Catalyst reads the settings of the thread's active session, which may be another one. */
  private static <T> T inSessionOf(Dataset<Row> frame, Supplier<T> action) {
    return SQLConf.withExistingConf(frame.sparkSession().sessionState().conf(), action::get);
  }
}
