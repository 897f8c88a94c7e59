package io.authcsher.query;

import static io.authcsher.query.Sample.whole;
import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.query.lower.Bound;
import io.authcsher.query.lower.Categories;
import io.authcsher.query.lower.Factor;
import io.authcsher.query.lower.Guard;
import io.authcsher.query.lower.Lowered;
import io.authcsher.query.lower.Lowering;
import io.authcsher.query.lower.Measures;
import io.authcsher.query.lower.Polynomial;
import io.authcsher.query.plan.Builtin;
import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Expression.Call;
import io.authcsher.query.plan.Expression.Literal;
import io.authcsher.query.plan.Expression.Protected;
import io.authcsher.query.plan.Range;
import io.authcsher.query.plan.Sql;
import io.authcsher.query.plan.Type;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.Statistics;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LoweringTest {
  private static final Protected SCORE = Sample.PROTECTED.get(Sample.SCORE.id());
  private static final Protected PRICE = Sample.PROTECTED.get(Sample.PRICE.id());

  @Property(seed = "1", tries = 1500)
  void aPolynomialHasItsExpressionsValueAndNulls(@ForAll long seed) {
    Sample sample = new Sample(new Random(seed));
    Expression expression =
        sample
            .any(sample.number(2), sample.number(3), sample.condition(0), sample.condition(2))
            .replace(
                part ->
                    part instanceof Expression.Column column
                        ? Sample.PROTECTED.get(column.id())
                        : null);
    Lowering lowering = new Lowering(Plain.FOLDER);
    Lowered lowered = lowering.lower(expression, Guard.NONE);
    Statistics.collect(lowered instanceof Lowered.Operand);
    Statistics.coverage(
        cases ->
            cases
                .check(true)
                .percentage(
                    share -> {
                      assertThat(share).isGreaterThan(60);
                    }));
    if (lowered instanceof Lowered.Operand operand) {
      assertThat(lowering.inputs()).noneMatch(Expression::isProtected);
      for (int records = 0; records < 30; records++) {
        Map<Integer, Object> record = sample.record();
        Object expected = Plain.value(expression, record);
        assertThat(Parties.evaluate(operand.value(), lowering.inputs(), record))
            .as("%s of %s", Sql.of(expression), record)
            .isEqualByComparingTo(Plain.number(expected));
        assertThat(Parties.evaluate(operand.presence(), lowering.inputs(), record))
            .isEqualByComparingTo(Plain.number(expected != null));
      }
    }
  }

  @Test
  void measuresThatDifferByAConstantAreOneWithShortCoefficients() {
    Measures measures = new Measures();
    Polynomial third =
        lower(
                Call.of(
                    Builtin.DIVIDE,
                    Type.DOUBLE,
                    Call.of(Builtin.CAST, Type.DOUBLE, PRICE),
                    new Literal(Type.DOUBLE, -3.0)))
            .require()
            .value();
    Polynomial price = lower(PRICE).require().value();
    assertThat(measures.add(third).factor()).isEqualByComparingTo("-0.333333333333333333");
    assertThat(measures.add(price).measure()).isZero();
    assertThat(measures.collect(List.of()).measures()).containsExactly(price);
  }

  @Test
  void aColumnWithoutNullsCostsNoFactor() {
    assertThat(
            lower(Call.of(Builtin.ADD, Sample.decimal(2), PRICE, SCORE))
                .require()
                .presence()
                .degree())
        .isEqualTo(1);
  }

  @Test
  void aTestThatWrapsAroundInsideABucketIsNotTakenForConstant() {
    Protected wide =
        new Protected(
            0,
            "wide",
            Type.INT,
            false,
            Range.of(Type.INT).orElseThrow(),
            List.of(),
            List.of(whole(0)));
    Expression test =
        Sample.test(Builtin.LESS, Call.of(Builtin.MULTIPLY, Type.INT, wide, whole(2)), whole(0));
    assertThat(new Lowering(Plain.FOLDER).withoutComparisons().lower(test, Guard.NONE))
        .isInstanceOf(Lowered.Obstacle.class);
  }

  @Test
  void anEdgeNeedsNoComparisonAndARangeNoProductOfThem() {
    assertThat(lower(Sample.test(Builtin.LESS, SCORE, whole(5))).require().value().factors())
        .noneMatch(Factor::isComparison);
    Polynomial between =
        lower(
                Sample.test(
                    Builtin.AND,
                    Sample.test(Builtin.GREATER, PRICE, whole(2)),
                    Sample.test(Builtin.LESS, PRICE, whole(5))))
            .require()
            .value();

    assertThat(between.degree()).isOne();
    assertThat(between.factors().map(factor -> factor.bound().constant().toPlainString()))
        .containsExactly("2.01", "5");
  }

  @Test
  void twoColumnsWithTheSameBoundsShareTheirBitsInBothDirections() {
    Protected other =
        new Protected(7, "other", PRICE.type(), false, PRICE.bounds(), List.of(), List.of());
    Polynomial less = lower(Sample.test(Builtin.LESS, PRICE, other)).require().value();

    assertThat(less).isEqualTo(Polynomial.of(Factor.below(PRICE.id(), Bound.column(7, false))));
    assertThat(lower(Sample.test(Builtin.GREATER, other, PRICE)).require().value()).isEqualTo(less);
    assertThat(lower(Sample.test(Builtin.LESS_OR_EQUAL, other, PRICE)).require().value())
        .isEqualTo(Polynomial.ONE.minus(less));
  }

  @Test
  void aFloatThatWasRoundedIntoItsBoundsStillHasAGroup() {
    Literal low = new Literal(Type.DOUBLE, 5.0);
    Literal high = new Literal(Type.DOUBLE, 7.0);
    Protected level =
        new Protected(
            0, "level", Type.DOUBLE, false, Range.of(5, 9), List.of(), List.of(low, high));
    Polynomial below = lower(Sample.test(Builtin.LESS, level, high)).require().value();
    assertThat(below.factors()).singleElement().matches(factor -> factor.bins().get(0));
  }

  @Test
  void aClearInputIsSparedWhatItsCaseExcludes() {
    Expression quotient = Call.of(Builtin.DIVIDE, Sample.decimal(2), whole(1), Sample.SITE);
    Lowering lowering = new Lowering(Plain.FOLDER);
    Expression product = Call.of(Builtin.MULTIPLY, Sample.decimal(4), PRICE, quotient);
    Expression large = Sample.test(Builtin.GREATER, Sample.SITE, whole(1));
    lowering.lower(Call.of(Builtin.CASE, product.type(), large, product), Guard.NONE);
    assertThat(lowering.inputs())
        .filteredOn(input -> input.contains(quotient::equals))
        .isNotEmpty()
        .allMatch(input -> Plain.value(input, Map.of(Sample.SITE.id(), BigDecimal.ONE)) == null);
  }

  @Test
  void anAbsoluteValueMeetsAClearColumnWithoutAProductOfComparisons() {
    Expression distance =
        Call.of(
            Builtin.ABS, PRICE.type(), Call.of(Builtin.SUBTRACT, PRICE.type(), PRICE, whole(4)));

    Polynomial near = lower(Sample.test(Builtin.LESS, distance, Sample.SITE)).require().value();

    assertThat(near.degree()).isOne();
  }

  /** With three branches, this is the filter of TPC-H's query 19. */
  @ParameterizedTest
  @ValueSource(ints = {3, 12})
  void rangesOfOneColumnUnderClearTestsTakeOneComparisonForEachEnd(int branches) {
    Expression any = null;
    for (int branch = 0; branch < branches; branch++) {
      Literal from = Literal.of(PRICE.type(), BigDecimal.valueOf(branch, 1));
      Literal to = Literal.of(PRICE.type(), BigDecimal.valueOf(branch + 30, 1));
      Expression all =
          Stream.of(
                  Sample.test(Builtin.EQUAL, Sample.SITE, whole(branch % 3)),
                  Sample.test(Builtin.GREATER_OR_EQUAL, PRICE, from),
                  Sample.test(Builtin.LESS, Sample.WEIGHT, whole(branch + 1)),
                  Sample.test(Builtin.LESS_OR_EQUAL, PRICE, to),
                  Sample.test(Builtin.GREATER, Sample.WEIGHT, whole(-2 - branch)))
              .reduce((a, b) -> Sample.test(Builtin.AND, a, b))
              .orElseThrow();
      any = any == null ? all : Sample.test(Builtin.OR, any, all);
    }
    Lowering lowering = new Lowering(Plain.FOLDER);

    Polynomial kept = lowering.truthOf(any, Guard.NONE);

    assertThat(kept.degree()).isOne();
    assertThat(kept.factors().filter(Factor::isComparison).distinct())
        .hasSizeLessThanOrEqualTo(2 * branches);
    Sample sample = new Sample(new Random(branches));
    for (int records = 0; records < 300; records++) {
      Map<Integer, Object> record = sample.record();
      assertThat(Parties.evaluate(kept, lowering.inputs(), record))
          .isEqualByComparingTo(Plain.number(Plain.value(any, record)));
    }
  }

  @Test
  void aFilterOnAKeyLeavesOnlyTheComparisonsOfTheValuesThatItKeeps() {
    Protected flag =
        new Protected(0, "flag", Type.INT, false, Range.of(-128, 127), List.of(), List.of());
    Polynomial kept =
        new Lowering(Plain.FOLDER)
            .truthOf(Sample.test(Builtin.IN, flag, whole(0), whole(1)), Guard.NONE);

    Map<Expression, Polynomial> groups = new Categories(Plain.FOLDER).cases(flag);

    assertThat(groups).hasSize(256);
    assertThat(groups.values().stream().flatMap(group -> group.times(kept).factors()).distinct())
        .hasSize(3);
  }

  private static Lowered lower(Expression expression) {
    return new Lowering(Plain.FOLDER).lower(expression, Guard.NONE);
  }
}
