package io.authcsher.spark.internal.compile.cut;

import static io.authcsher.spark.internal.catalyst.Nodes.alias;
import static io.authcsher.spark.internal.catalyst.Nodes.idsOf;
import static io.authcsher.spark.internal.catalyst.Nodes.outputOf;
import static io.authcsher.spark.internal.catalyst.Nodes.project;

import io.authcsher.lake.internal.kernel.query.Rules;
import io.authcsher.query.plan.Refusal;
import io.authcsher.query.split.Disclosure;
import io.authcsher.query.split.Excess;
import io.authcsher.query.split.Release;
import io.authcsher.spark.internal.catalyst.Plans;
import io.authcsher.spark.internal.catalyst.Trees;
import io.authcsher.spark.internal.compile.remainder.RemainderBuilder;
import io.authcsher.spark.internal.input.Input;
import io.authcsher.spark.internal.rules.RuledPlans;
import io.authcsher.spark.internal.session.Sessions;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.internal.SQLConf;

/**
 * A query, cut into what the consumer computes and what the application runs on that. It is decided
 * before any work, and says all that the query discloses.
 *
 * @param plan the encoded remainder
 */
public record CutQuery(
    byte[] plan, List<Input> inputs, Disclosure disclosure, List<Excess> excesses) {
  /**
   * Returns nothing if the query uses no protected column. It runs no job.
   *
   * @throws Refusal naming the part that cannot run, and a way around it
   */
  public static Optional<CutQuery> of(Dataset<Row> query) {
    return of(query, Rules.NONE);
  }

  /**
   * Cuts a query so that it obeys some rules. It is then cut even if it uses only clear columns.
   */
  public static Optional<CutQuery> of(Dataset<Row> query, Rules rules) {
    return Sessions.within(
        query.sparkSession(),
        () ->
            SQLConf.withExistingConf(
                query.sparkSession().sessionState().conf(), () -> plan(query, rules)));
  }

  /** Returns the first part of the query that discloses more than the user has allowed. */
  public Optional<Excess> beyond(Release allowed) {
    return excesses.stream().filter(excess -> excess.needs().compareTo(allowed) > 0).findFirst();
  }

  private static Optional<CutQuery> plan(Dataset<Row> query, Rules rules) {
    try {
      LogicalPlan plan =
          Plans.withClockStopped(Trees.withoutCtes(query.queryExecution().analyzed()));
      Optional<CutQuery> one = Part.encrypted(plan, query, rules).map(CutQuery::ofOne);
      if (one.isPresent() || !RuledPlans.isRuled(plan, rules)) {
        return one;
      }
    } catch (Refusal notOnePart) {
      // The cutter finds the parts, or the cause that is the user's.
    }
    return Optional.of(ofMany(query, rules));
  }

  private static CutQuery ofOne(Part part) {
    return new CutQuery(
        RemainderBuilder.ofOne(part.remainder(), outputOf(part.plan())).toBytes(),
        part.inputs().get(),
        part.disclosure(),
        part.excesses());
  }

  private static CutQuery ofMany(Dataset<Row> query, Rules rules) {
    Skeletons skeletons = new Skeletons();
    LogicalPlan normal =
        Plans.rewrite(
            Normaliser.normalise(query.queryExecution().analyzed()),
            new Reorderings(skeletons)::sunk);
    List<String> names = List.of(query.columns());
    List<Attribute> columns = outputOf(normal);
    LogicalPlan plan =
        project(
            IntStream.range(0, names.size())
                .mapToObj(at -> alias(columns.get(at), names.get(at)))
                .toList(),
            normal);

    Parts parts = new Parts(query, skeletons, rules);
    Optional<Part> whole = parts.attempt(plan).filter(part -> part.encrypted() && !names.isEmpty());
    if (whole.isPresent()) {
      return ofOne(Parts.graded(whole.get(), plan));
    }
    LogicalPlan remainder =
        new Cutter(parts, skeletons)
            .cut(
                plan,
                new Demand(
                    idsOf(plan),
                    idsOf(plan),
                    new Restriction(skeletons, List.of(), List.of()),
                    new Reason(keywordOf(normal), "")));
    return assembled(remainder, names, parts.uses());
  }

  private static CutQuery assembled(
      LogicalPlan remainder, List<String> names, List<Parts.Use> uses) {
    Inputs inputs = new Inputs();
    IdentityHashMap<Part, List<Input>> built = new IdentityHashMap<>();
    Function<Part, List<Input>> inputsOf =
        part -> built.computeIfAbsent(part, absent -> part.inputs().get());
    uses.stream()
        .filter(use -> use.restricted().equals(use.whole()))
        .forEach(use -> inputs.add(inputsOf.apply(use.whole())));

    RemainderBuilder builder = new RemainderBuilder();
    Explanation explanation = new Explanation();
    for (Parts.Use use : uses) {
      // If another leaf needs the whole part anyway, restricting it here would disclose no less.
      Part part = inputs.has(inputsOf.apply(use.whole())) ? use.whole() : use.restricted();
      builder.add(part.remainder(), inputs.add(inputsOf.apply(part)));
      explanation.add(part, inputsOf.apply(part), use);
    }
    return new CutQuery(
        builder.build(remainder, names).toBytes(),
        inputs.all(),
        explanation.disclosure(),
        explanation.excesses());
  }

  /** Names what a query does with its parts, for when none of its expressions is the cause. */
  private static String keywordOf(LogicalPlan plan) {
    return Trees.walk(plan)
        .filter(
            node -> node instanceof Union || node instanceof Join || node instanceof GlobalLimit)
        .findFirst()
        .map(node -> node instanceof Union ? "UNION" : node instanceof Join ? "JOIN" : "LIMIT")
        .orElse("SELECT");
  }
}
