package io.authcsher.spark.internal.rules;

import static java.util.Objects.requireNonNull;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.row_number;
import static org.apache.spark.sql.functions.xxhash64;

import io.authcsher.lake.Rule;
import io.authcsher.lake.internal.consumer.Fragment;
import io.authcsher.lake.internal.consumer.Safeguards;
import io.authcsher.query.lower.Factor;
import io.authcsher.query.lower.Monomial;
import io.authcsher.query.lower.Polynomial;
import io.authcsher.query.plan.Refusal;
import io.authcsher.query.plan.Sides;
import io.authcsher.query.split.Census;
import io.authcsher.spark.internal.exec.Input;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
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
  private final Input.Protected input;
  private final Census census;
  private final Rules rules;
  private final int leastGroup;
  private final RowLayout layout;
  private final List<Polynomial> polynomials;

  private RuledInput(Input.Protected input, Census census, Rules rules) {
    this.input = input;
    this.census = census;
    this.rules = rules;
    this.leastGroup =
        rules.of(input.records().queryExecution().analyzed()).stream()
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

    List<Column> columns = new ArrayList<>(layout.withoutPersons());
    List<Polynomial> onceEach = new ArrayList<>();
    for (int side : sides(this::needsLocks)) {
      if (input.reordered()) {
        onceEach.add(Polynomial.of(Factor.of(Factor.Kind.FLAG, layout.inputs() + onceEach.size())));
        columns.add(isFirstRow(side).as("first" + side));
      } else {
        onceEach.add(Polynomial.ONE);
      }
    }
    List<Safeguards.Cohort> cohorts =
        census.cohorts().stream()
            .map(
                cohort ->
                    new Safeguards.Cohort(
                        cohort.measures(), cohort.size(), gatesOf(cohort, onceEach)))
            .toList();
    boolean locks = cohorts.stream().anyMatch(cohort -> !cohort.gates().isEmpty());
    return new Input.Protected(
        input.tables(),
        rows.select((locks ? columns : layout.withoutPersons()).toArray(Column[]::new)),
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

  /** Records without a person count as one person's, since they may be. */
  private Dataset<Row> limited(Dataset<Row> rows, int side, Column person) {
    Column unmatched = layout.file(side).isNull();
    return rows.withColumn("rank", rankAmong(List.of(unmatched, person)))
        .where(unmatched.or(col("rank").leq(rules.personRecords())))
        .drop("rank");
  }

  /** A join must not make one record count as many. */
  private Column isFirstRow(int side) {
    List<Column> same = new ArrayList<>(layout.keyColumns());
    same.addAll(layout.record(side));
    return layout.file(side).isNotNull().and(rankAmong(same).equalTo(1));
  }

  private Column rankAmong(List<Column> same) {
    Column[] hashed =
        Stream.concat(Stream.of(lit(rules.seed())), layout.withoutPersons().stream())
            .toArray(Column[]::new);
    return row_number()
        .over(Window.partitionBy(same.toArray(Column[]::new)).orderBy(xxhash64(hashed)));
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
      Map<List<Factor>, Polynomial> byProduct = new LinkedHashMap<>();
      for (Monomial term : polynomial.terms()) {
        if (isUsedBy(side, term.factors().stream())) {
          byProduct.merge(
              term.protectedFactors(),
              new Polynomial(List.of(new Monomial(term.coefficient(), term.clearFactors()))),
              Polynomial::plus);
        }
      }
      byProduct.values().stream()
          .map(weight -> weight.factors().findAny().isEmpty() ? Polynomial.ONE : weight)
          .forEach(weights::add);
    }
    return List.copyOf(weights);
  }

  private List<Safeguards.Gate> gatesOf(Census.Cohort cohort, List<Polynomial> onceEach) {
    List<Safeguards.Gate> gates = new ArrayList<>();
    for (Polynomial count :
        Stream.concat(Stream.of(cohort.members()), cohort.subsets().stream()).toList()) {
      if (count.degree() == 0 || onceEach.isEmpty()) {
        continue;
      }
      // Whether a lock opens is exact, so it would tell of a private value without noise.
      if (!sides(side -> isPrivate(side) && isUsedBy(side, count.factors())).isEmpty()) {
        throw new Refusal(
            "Protected values under the rule 'private' cannot choose which records of a table under"
                + " 'aggregates' are added up. Ask of each table apart.");
      }
      boolean whole = count.equals(cohort.members());
      // With several sides, an outer join may leave one of them without any record.
      for (Polynomial once : onceEach) {
        gates.add(new Safeguards.Gate(count.times(once), !whole || onceEach.size() > 1));
      }
      if (whole && onceEach.size() > 1) {
        gates.add(gates.size() - onceEach.size(), new Safeguards.Gate(count, false));
      }
    }
    return gates;
  }

  private List<Integer> sides(IntPredicate test) {
    return IntStream.range(0, input.tables().size()).filter(test).boxed().toList();
  }

  /** Under noise, a hidden size is withheld by its noised count. */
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
    return !Fragment.columnsOf(polynomials, side).isEmpty();
  }

  private static boolean isUsedBy(int side, Stream<Factor> factors) {
    return factors.flatMap(Factor::columns).anyMatch(column -> Sides.sideOf(column) == side);
  }
}
