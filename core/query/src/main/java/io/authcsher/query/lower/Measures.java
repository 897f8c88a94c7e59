package io.authcsher.query.lower;

import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Reading.Sum;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The polynomials that a fragment computes. Those that differ only by a constant factor are one.
 */
public final class Measures {
  private final Map<Polynomial, Integer> positions = new LinkedHashMap<>();

  /**
   * The measures, and just the clear inputs that are used, which factors now count from 0.
   *
   * @param renumbering restates another polynomial over those inputs
   */
  public record Collected(
      List<Polynomial> measures, List<Expression> inputs, UnaryOperator<Polynomial> renumbering) {}

  /**
   * Adds a polynomial. Its measure has whole coefficients without a common divisor, since every bit
   * of a coefficient makes the encryption more costly.
   */
  public Sum add(Polynomial polynomial) {
    List<Monomial> terms = polynomial.terms();
    if (terms.isEmpty()) {
      return Sum.ZERO;
    }
    int scale = terms.stream().mapToInt(term -> term.coefficient().scale()).max().orElseThrow();
    BigInteger divisor =
        terms.stream()
            .map(term -> term.coefficient().setScale(scale).unscaledValue())
            .reduce(BigInteger.ZERO, BigInteger::gcd);
    BigDecimal factor =
        new BigDecimal(terms.get(0).coefficient().signum() < 0 ? divisor.negate() : divisor, scale);
    Polynomial measure =
        new Polynomial(
            terms.stream()
                .map(
                    term ->
                        new Monomial(term.coefficient().divide(factor).setScale(0), term.factors()))
                .toList());
    return new Sum(positions.computeIfAbsent(measure, absent -> positions.size()), factor);
  }

  /** Returns what was added, given all the inputs of the {@link Lowering} that made it. */
  public Collected collect(List<Expression> inputs) {
    return collect(inputs, Stream.empty());
  }

  /** Does the same, and keeps the inputs of some other polynomials too. */
  public Collected collect(List<Expression> inputs, Stream<Polynomial> others) {
    List<Integer> used =
        Stream.concat(positions.keySet().stream(), others)
            .flatMap(Polynomial::factors)
            .flatMap(Factor::inputs)
            .distinct()
            .sorted()
            .toList();
    return new Collected(
        positions.keySet().stream().map(measure -> renumbered(measure, used)).toList(),
        used.stream().map(inputs::get).toList(),
        other -> renumbered(other, used));
  }

  private static Polynomial renumbered(Polynomial measure, List<Integer> used) {
    return new Polynomial(
        measure.terms().stream()
            .map(
                term ->
                    new Monomial(
                        term.coefficient(),
                        term.factors().stream()
                            .map(factor -> factor.renumbered(used::indexOf))
                            .toList()))
            .toList());
  }
}
