package io.authcsher.spark.internal.rules;

import static java.util.Objects.requireNonNull;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.row_number;
import static org.apache.spark.sql.functions.xxhash64;

import io.authcsher.lake.Rule;
import io.authcsher.lake.internal.consumer.Safeguards;
import io.authcsher.lake.internal.kernel.query.Rules;
import io.authcsher.query.lower.Factor;
import io.authcsher.query.lower.Monomial;
import io.authcsher.query.lower.Polynomial;
import io.authcsher.query.plan.Refusal;
import io.authcsher.query.plan.Sides;
import io.authcsher.query.split.Census;
import io.authcsher.spark.internal.input.Input;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.expressions.Window;
import org.jspecify.annotations.Nullable;

/**
 * Makes an input obey the rules. What clear values decide is done to its rows before any retrieval.
 * What protected values decide goes into its {@link Safeguards}.
 */
public final class RuledInput {
  /**
   * Marks one row for each record of a side in a group. If any of the record's rows has a weight
   * other than zero, the marked one does.
   */
  private record FirstRow(int side, Set<Polynomial> weights) {}

  private final Input.Protected input;
  private final Census census;
  private final Rules rules;
  private final int leastGroup;
  private final RowLayout layout;
  private final List<Polynomial> polynomials;
  private final Map<FirstRow, Integer> firstRows = new LinkedHashMap<>();

  private RuledInput(Input.Protected input, Census census, Rules rules) {
    this.input = input;
    this.census = census;
    this.rules = rules;
    this.leastGroup =
        RuledPlans.rulesOf(input.records().queryExecution().analyzed(), rules).stream()
            .mapToInt(Rule::leastGroup)
            .max()
            .orElseThrow();
    this.layout =
        new RowLayout(
            input.keys(),
            input.tables().stream().map(table -> rules.personsOf(table).size()).toList(),
            input.records().columns().length);
    this.polynomials = Stream.concat(input.measures().stream(), census.counts()).toList();
  }

  /** Takes an input whose rows end in each side's {@link Rules#personsOf} columns. */
  public static Input.Protected of(Input.Protected input, Census census, Rules rules) {
    return new RuledInput(input, census, rules).build();
  }

  private Input.Protected build() {
    Dataset<Row> rows = layout.named(input.records());
    for (int side : sides(this::isPrivate)) {
      for (Column person : layout.persons(side)) {
        rows = limited(rows, side, person);
      }
    }
    rows = new ClearSizes(layout, leastGroup).keepLarge(rows, units());

    List<Safeguards.Cohort> cohorts =
        census.cohorts().stream()
            .map(cohort -> new Safeguards.Cohort(cohort.measures(), cohort.size(), gatesOf(cohort)))
            .toList();
    List<Column> columns = new ArrayList<>(layout.withoutPersons());
    firstRows.forEach((first, position) -> columns.add(flagOf(first).as("first" + position)));
    return new Input.Protected(
        input.tables(),
        rows.select(columns.toArray(Column[]::new)),
        input.keys(),
        input.measures(),
        false,
        true,
        new Safeguards(leastGroup, cohorts, privacy()));
  }

  private Safeguards.@Nullable Privacy privacy() {
    int sides = sides(this::isPrivate).size();
    // A person may be on every side, as in a join of a table with itself.
    return sides == 0
        ? null
        : new Safeguards.Privacy(
            requireNonNull(rules.epsilon()),
            census.statistics().size(),
            (long) sides * rules.personRecords(),
            census.statistics());
  }

  /** Records without a person count as one person's, since they may all be one person's. */
  private Dataset<Row> limited(Dataset<Row> rows, int side, Column person) {
    Column unmatched = layout.file(side).isNull();
    return rows.withColumn("rank", rankAmong(List.of(unmatched, person), lit(false)))
        .where(unmatched.or(col("rank").leq(rules.personRecords())))
        .drop("rank");
  }

  private Column flagOf(FirstRow first) {
    List<Column> same = new ArrayList<>(layout.keyColumns());
    same.addAll(layout.record(first.side));
    Column counts =
        first.weights.stream()
            .map(weight -> layout.valueOf(weight).notEqual(0))
            .reduce(lit(false), Column::or);
    return layout.file(first.side).isNotNull().and(rankAmong(same, counts).equalTo(1));
  }

  /**
   * Numbers the rows that are the same in some columns, with the preferred first and else at
   * random.
   */
  private Column rankAmong(List<Column> same, Column preferred) {
    Column[] hashed =
        Stream.concat(Stream.of(lit(rules.seed())), layout.withoutPersons().stream())
            .toArray(Column[]::new);
    return row_number()
        .over(
            Window.partitionBy(same.toArray(Column[]::new))
                .orderBy(preferred.desc(), xxhash64(hashed)));
  }

  /**
   * Returns what a group must have enough of. A table of which only clear columns are used may be a
   * lookup with one record for each group, so it is enough that one such table has many.
   */
  private List<ClearSizes.Unit> units() {
    List<Integer> used = sides(side -> isRuled(side) && isUsed(side));
    List<Integer> ruled = sides(this::isRuled);
    List<ClearSizes.Unit> units = new ArrayList<>();
    for (int side : !used.isEmpty() ? used : ruled.isEmpty() ? sides(any -> true) : ruled) {
      boolean required = !used.isEmpty();
      if (!isPrivate(side) || has(side, Rule.Kind.AGGREGATES)) {
        units.add(new ClearSizes.Unit(side, layout.record(side), required, weightsOf(side)));
      }
      layout
          .persons(side)
          .forEach(
              person -> units.add(new ClearSizes.Unit(side, List.of(person), required, List.of())));
    }
    return units;
  }

  /**
   * Returns the clear counts, and all that a product of the side's protected values is scaled by.
   */
  private List<Polynomial> weightsOf(int side) {
    Set<Polynomial> weights = new LinkedHashSet<>();
    census.counts().filter(count -> count.degree() == 0).forEach(weights::add);
    weights.remove(Polynomial.ONE);
    for (Polynomial polynomial : polynomials) {
      weights.addAll(weightsIn(polynomial, term -> isUsedBy(side, term.factors().stream())));
    }
    return List.copyOf(weights);
  }

  /** Returns what each product of protected factors among some terms is multiplied by. */
  private static Set<Polynomial> weightsIn(Polynomial polynomial, Predicate<Monomial> wanted) {
    Map<List<Factor>, Polynomial> byProduct = new LinkedHashMap<>();
    for (Monomial term : polynomial.terms()) {
      if (wanted.test(term)) {
        byProduct.merge(
            term.protectedFactors(),
            new Polynomial(List.of(new Monomial(term.coefficient(), term.clearFactors()))),
            Polynomial::plus);
      }
    }
    return byProduct.values().stream()
        .map(weight -> weight.factors().findAny().isEmpty() ? Polynomial.ONE : weight)
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  /** A cohort needs enough records of each side. A part of it may also have no row at all. */
  private List<Safeguards.Gate> gatesOf(Census.Cohort cohort) {
    List<Safeguards.Gate> gates = new ArrayList<>();
    for (Polynomial count :
        Stream.concat(Stream.of(cohort.members()), cohort.subsets().stream())
            .filter(each -> each.degree() > 0)
            .toList()) {
      for (int side : sides(this::needsLocks)) {
        // A lock opens or stays shut without any noise, so it would reveal a private value exactly.
        if (!sides(other -> isPrivate(other) && isUsedBy(other, count.factors())).isEmpty()) {
          throw new Refusal(
              "Protected values under the rule 'private' cannot choose which records of a table"
                  + " under 'aggregates' are added up. Ask of each table apart.");
        }
        gates.add(
            new Safeguards.Gate(
                onceEach(count, side), count.equals(cohort.members()) ? null : count));
      }
    }
    return gates;
  }

  /** A join must not make one record count as many, so only one of its rows can count. */
  private Polynomial onceEach(Polynomial count, int side) {
    if (!input.reordered()) {
      return count;
    }
    int position =
        firstRows.computeIfAbsent(
            new FirstRow(side, weightsIn(count, any -> true)),
            absent -> layout.inputs() + firstRows.size());
    return count.times(Polynomial.of(Factor.of(Factor.Kind.FLAG, position)));
  }

  private List<Integer> sides(IntPredicate test) {
    return IntStream.range(0, input.tables().size()).filter(test).boxed().toList();
  }

  /** Under noise, an encrypted size is withheld by its noised count. */
  private boolean needsLocks(int side) {
    return isRuled(side) && !isPrivate(side) && isUsed(side);
  }

  private boolean isRuled(int side) {
    return !rules.of(input.tables().get(side)).isEmpty();
  }

  private boolean isPrivate(int side) {
    return has(side, Rule.Kind.PRIVATE);
  }

  private boolean has(int side, Rule.Kind kind) {
    return rules.of(input.tables().get(side)).stream().anyMatch(rule -> rule.kind() == kind);
  }

  private boolean isUsed(int side) {
    return !Polynomial.columnsOf(polynomials, side).isEmpty();
  }

  private static boolean isUsedBy(int side, Stream<Factor> factors) {
    return factors.flatMap(Factor::columns).anyMatch(column -> Sides.sideOf(column) == side);
  }
}
