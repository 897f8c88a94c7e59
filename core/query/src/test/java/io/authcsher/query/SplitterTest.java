package io.authcsher.query;

import static io.authcsher.query.Sample.test;
import static io.authcsher.query.Sample.whole;
import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.query.plan.Builtin;
import io.authcsher.query.plan.Dialect;
import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Expression.Call;
import io.authcsher.query.plan.Expression.Column;
import io.authcsher.query.plan.Expression.Total;
import io.authcsher.query.plan.Overflow;
import io.authcsher.query.plan.Query;
import io.authcsher.query.plan.Refusal;
import io.authcsher.query.plan.Relation;
import io.authcsher.query.plan.Relation.Definition;
import io.authcsher.query.plan.Sql;
import io.authcsher.query.plan.Type;
import io.authcsher.query.split.Fragment;
import io.authcsher.query.split.Release;
import io.authcsher.query.split.Restraint;
import io.authcsher.query.split.Split;
import io.authcsher.query.split.Splitter;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.Statistics;
import org.junit.jupiter.api.Test;

class SplitterTest {
  private static final Dialect DIALECT = new Dialect("UTC", true);

  @Property(seed = "2", tries = 600)
  void groupsGetThePlainAnswer(@ForAll long seed) {
    Sample sample = new Sample(new Random(seed));
    Query query = grouped(sample);
    ifItRuns(query, Release.GROUPS)
        .ifPresent(split -> assertAgrees(query, split, sample.records()));
  }

  @Property(seed = "5", tries = 600)
  void withoutAnExcessOnlyTheGroupsOfTheResultAreReleased(@ForAll long seed) {
    Sample sample = new Sample(new Random(seed));
    List<Definition> keys =
        define(10, sample.any(List.of(Sample.SITE), List.of(Sample.WEIGHT), List.of()));
    List<Relation.Aggregated> aggregates =
        aggregated(
            Stream.of(
                total(Total.Kind.COUNT, sample.any(List.of(), List.of(Sample.PRICE)), List.of()),
                total(Total.Kind.SUM, List.of(Sample.PRICE), List.of())));
    List<Column> columns = new ArrayList<>(keys.stream().map(Definition::column).toList());
    aggregates.forEach(next -> columns.add(next.column()));
    Column count = aggregates.get(0).column();
    Relation rows =
        sorted(
            new Relation.Aggregate(Sample.SCAN, keys, aggregates),
            columns.subList(0, keys.size()),
            sample);
    for (int steps = sample.any(1, 2, 3); steps > 0; steps--) {
      Column tested = sample.any(count, count, count, count, aggregates.get(1).column());
      rows =
          sample.any(
              new Relation.Filter(
                  rows,
                  test(
                      sample.any(Builtin.LESS, Builtin.GREATER),
                      tested,
                      whole(sample.any(2, 5, 12)))),
              new Relation.Limit(rows, sample.any(0, 0, 1), sample.any(0, 1, 2)),
              sorted(rows, List.of(tested), sample));
    }
    Query query = new Query(rows, columns, DIALECT);
    List<Map<Integer, Object>> table = sample.records();

    assertAgrees(query, split(query), table);
    ifItRuns(query, Release.SELECTED)
        .ifPresent(
            split ->
                assertThat(split.fragments())
                    .allSatisfy(
                        fragment ->
                            assertThat(Parties.released(fragment, table))
                                .hasSizeLessThanOrEqualTo(plain(query, table).size())));
  }

  @Property(seed = "3", tries = 600)
  void releasedRecordsAlwaysGetThePlainAnswer(@ForAll long seed) {
    Sample sample = new Sample(new Random(seed));
    Query selection = select(sample.number(2), sample.condition(1), Sample.KIND);
    Relation rows = selection.rows();
    for (int steps = sample.any(0, 1, 2, 4); steps > 0; steps--) {
      rows =
          sample.any(
              new Relation.Filter(rows, sample.condition(0)),
              new Relation.Limit(rows, sample.any(0, 2), sample.any(3, 20, Relation.Limit.ALL)),
              sorted(rows, List.of(sample.any(Sample.WEIGHT, Sample.SITE, Sample.SCORE)), sample));
    }
    Query query = new Query(rows, selection.outputs(), DIALECT);
    assertAgrees(query, split(query), sample.records());
  }

  @Property(seed = "4", tries = 600)
  void recordsWithEqualResultsLookAlikeToTheApplication(@ForAll long seed) {
    Sample sample = new Sample(new Random(seed));
    Query query = select(sample.number(2), sample.any(sample.condition(1), Sample.SITE));
    ifItRuns(query, Release.SELECTED)
        .ifPresent(
            split -> {
              Map<Integer, Object> record = sample.record();
              Map<List<List<Object>>, List<List<Object>>> seen = new HashMap<>();
              for (int step = -12; step <= 12; step++) {
                record.put(Sample.SCORE.id(), BigDecimal.valueOf(step));
                record.put(Sample.PRICE.id(), BigDecimal.valueOf(sample.any(0, 1, 2, 3, 100), 2));
                List<List<Object>> released =
                    Parties.released(split.fragments().get(0), List.of(record));
                assertThat(seen.computeIfAbsent(plain(query, List.of(record)), absent -> released))
                    .as(query.outputs().toString())
                    .isEqualTo(released);
              }
              assertAgrees(query, split, sample.records());
            });
  }

  /** Every record here fails, since its site is zero. */
  @Test
  void aRecordThatFailsReleasesNeitherItsValueNorItsBranch() {
    Expression quotient =
        new Call(Builtin.DIVIDE, List.of(whole(6), Sample.SITE), Sample.decimal(2), true);
    Expression hidden = Call.of(Builtin.COALESCE, quotient.type(), quotient, Sample.PRICE);
    Expression either = Call.of(Builtin.CASE, quotient.type(), Sample.PAID, quotient, hidden);
    List<Relation.Aggregated> sum =
        aggregated(Stream.of(total(Total.Kind.SUM, List.of(either), List.of())));
    Query summed =
        new Query(
            new Relation.Aggregate(Sample.SCAN, List.of(), sum),
            List.of(sum.get(0).column()),
            DIALECT);
    Sample sample = new Sample(new Random(6));

    for (Query query : List.of(select(hidden), select(either), summed)) {
      Fragment fragment = fragmentOf(query);
      Set<List<List<Object>>> seen = new HashSet<>();
      for (int records = 0; records < 20; records++) {
        Map<Integer, Object> record = sample.record();
        record.put(Sample.SITE.id(), BigDecimal.ZERO);
        seen.add(Parties.released(fragment, List.of(record)));
      }
      assertThat(seen).hasSize(1);
    }
  }

  @Test
  void aComparisonDisclosesNoOperand() {
    Split split = split(select(test(Builtin.GREATER_OR_EQUAL, Sample.PRICE, whole(5))));

    assertThat(split.excesses()).isEmpty();
    assertThat(split.disclosure().application())
        .contains("- price >= 5 (protected)")
        .doesNotContain("- price (protected)");
  }

  @Test
  void columnsThatAreStoredDifferentlyAreComparedByTheApplication() {
    Split split = split(select(test(Builtin.LESS, Sample.SCORE, Sample.PRICE)));

    assertThat(split.beyond(Release.GROUPS).orElseThrow().refusal()).contains("score < price");
  }

  @Test
  void aFunctionOfManyValuesNeedsItsOperandOrConsent() {
    Expression high = Call.of(Builtin.CAST, Sample.decimal(1), Sample.PRICE);
    Split split = split(select(high));
    assertThat(split.beyond(Release.GROUPS).orElseThrow().refusal())
        .contains("Select 'price'", "release=records");
    assertThat(split.beyond(Release.RECORDS)).isEmpty();
    assertThat(split.disclosure().application())
        .contains("It learns price although the query does not select that.");
    assertThat(fragmentOf(select(high, Sample.PRICE)).measures()).hasSize(1);
  }

  @Test
  void equalSumsAreComputedOnceAndNoCountIsAddedNeedlessly() {
    Expression twice = Call.of(Builtin.MULTIPLY, Sample.decimal(2), Sample.PRICE, whole(2));
    List<Relation.Aggregated> sums =
        aggregated(
            Stream.of(Sample.PRICE, twice)
                .map(value -> total(Total.Kind.SUM, List.of(value), List.of())));
    Query query =
        new Query(
            new Relation.Aggregate(Sample.SCAN, List.of(), sums),
            sums.stream().map(Relation.Aggregated::column).toList(),
            DIALECT);
    assertThat(fragmentOf(query).measures()).hasSize(1);
  }

  private static Query grouped(Sample sample) {
    Expression band =
        Call.of(
            Builtin.CASE,
            Type.STRING,
            test(Builtin.LESS, Sample.SCORE, whole(5)),
            Sample.text("low"));
    Expression ofTwoColumns =
        Call.of(
            Builtin.CASE,
            Type.STRING,
            test(Builtin.LESS, Sample.PRICE, whole(3)),
            band,
            Sample.PAID,
            Sample.KIND);
    List<Definition> keys =
        define(
            10,
            Stream.generate(
                    () ->
                        sample.any(
                            Sample.SITE,
                            Sample.WEIGHT,
                            Sample.KIND,
                            band,
                            ofTwoColumns,
                            Sample.SCORE,
                            sample.condition(0)))
                .limit(sample.any(0, 1, 1, 2))
                .toList());
    List<Relation.Aggregated> aggregates =
        aggregated(Stream.generate(() -> aggregate(sample)).limit(sample.any(1, 2, 3)));
    Relation rows =
        sample.any(
            Sample.SCAN, new Relation.Filter(Sample.SCAN, sample.condition(sample.any(0, 1))));
    rows = new Relation.Aggregate(rows, keys, aggregates);
    List<Column> columns = new ArrayList<>(keys.stream().map(Definition::column).toList());
    rows = sorted(rows, List.copyOf(columns), sample);
    aggregates.forEach(next -> columns.add(next.column()));
    Expression having = test(Builtin.IS_NOT_NULL, columns.get(sample.any(0, columns.size() - 1)));
    rows = sample.any(rows, rows, new Relation.Limit(rows, sample.any(0, 1), 3));
    return new Query(sample.any(rows, new Relation.Filter(rows, having)), columns, DIALECT);
  }

  private static Expression aggregate(Sample sample) {
    List<Expression> filter = sample.any(List.of(), List.of(), List.of(sample.condition(0)));
    return sample.any(
        total(
            Total.Kind.COUNT,
            sample.any(List.of(), List.of(Sample.KIND, sample.number(0))),
            filter),
        total(Total.Kind.SUM, List.of(sample.number(2)), filter),
        total(Total.Kind.MEAN, List.of(sample.number(1)), filter),
        total(
            sample.any(Total.Kind.COMOMENT, Total.Kind.INTERCEPT),
            List.of(sample.number(0), sample.number(1)),
            filter),
        sample.any(
            total(Total.Kind.SUM, List.of(Sample.WEIGHT), filter),
            new Expression.Opaque(Plain.MAX, List.of(Sample.WEIGHT), Type.INT, true)));
  }

  private static Total total(Total.Kind kind, List<Expression> arguments, List<Expression> filter) {
    Type type =
        switch (kind) {
          case COUNT -> Type.LONG;
          case SUM -> Sample.decimal(arguments.get(0).type().scale());
          case MEAN -> Sample.decimal(arguments.get(0).type().scale() + 4);
          case COMOMENT, INTERCEPT -> Type.DOUBLE;
        };
    return new Total(kind, arguments, filter, type, Overflow.FAIL);
  }

  private static List<Relation.Aggregated> aggregated(Stream<? extends Expression> calls) {
    return define(20, calls.toList()).stream()
        .map(
            call ->
                new Relation.Aggregated(
                    call.column(),
                    call.expression(),
                    call.expression() instanceof Total ? call.expression() : null))
        .toList();
  }

  private static Relation sorted(Relation rows, List<Column> keys, Sample sample) {
    return new Relation.Sort(
        rows,
        keys.stream()
            .map(key -> new Relation.SortKey(key, sample.any(true, false), sample.any(true, false)))
            .toList());
  }

  private static Query select(Expression... outputs) {
    List<Definition> columns = define(10, List.of(outputs));
    return new Query(
        new Relation.Project(Sample.SCAN, columns),
        columns.stream().map(Definition::column).toList(),
        DIALECT);
  }

  private static List<Definition> define(int firstId, List<? extends Expression> values) {
    return IntStream.range(0, values.size())
        .mapToObj(
            at ->
                new Definition(
                    new Column(firstId + at, Sql.of(values.get(at)), values.get(at).type(), true),
                    values.get(at)))
        .toList();
  }

  private static Split split(Query query) {
    return Splitter.split(query, Plain.FOLDER, Restraint.NONE);
  }

  private static Fragment.Protected fragmentOf(Query query) {
    return (Fragment.Protected) split(query).fragments().get(0);
  }

  /** A refusal is a right answer too, so long as most queries get none. */
  private static Optional<Split> ifItRuns(Query query, Release release) {
    Optional<Split> split = Optional.empty();
    try {
      split = Optional.of(split(query)).filter(whole -> whole.beyond(release).isEmpty());
    } catch (Refusal refusal) {
      assertThat(refusal).hasMessageContaining("cannot run on protected data");
    }
    Statistics.collect(split.isPresent());
    Statistics.coverage(
        cases ->
            cases
                .check(true)
                .percentage(
                    share -> {
                      assertThat(share).isGreaterThan(50);
                    }));
    return split;
  }

  private static List<List<Object>> plain(Query query, List<Map<Integer, Object>> table) {
    return Plain.rows(query.rows(), scan -> table).stream()
        .map(row -> Plain.values(query.outputs(), row))
        .toList();
  }

  private static void assertAgrees(Query query, Split split, List<Map<Integer, Object>> table) {
    assertThat(Parties.answer(split, table))
        .as(query.outputs().toString())
        .isEqualTo(plain(query, table));
    for (Fragment fragment : split.fragments()) {
      if (fragment instanceof Fragment.Protected sums) {
        assertThat(Stream.concat(sums.keys().stream(), sums.inputs().stream()))
            .noneMatch(Expression::isProtected);
        assertThat(sums.measures()).doesNotHaveDuplicates();
      }
    }
  }
}
