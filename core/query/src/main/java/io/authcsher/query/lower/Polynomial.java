package io.authcsher.query.lower;

import io.authcsher.query.plan.Refusal;
import io.authcsher.query.plan.Sides;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A sum of products of factors. Whatever a query computes on protected values is one of these. The
 * operations return a normal form, so that the same sum of products is always equal to itself.
 */
public record Polynomial(List<Monomial> terms) {
  public static final Polynomial ZERO = new Polynomial(List.of());
  public static final Polynomial ONE = constant(BigDecimal.ONE);

  static final int MAX_DEGREE = 8;
  private static final int MAX_TERMS = 512;

  public Polynomial {
    terms = List.copyOf(terms);
  }

  public static Polynomial of(Factor factor) {
    return new Polynomial(List.of(new Monomial(BigDecimal.ONE, List.of(factor))));
  }

  public static Polynomial constant(BigDecimal number) {
    return sumOf(Stream.of(new Monomial(number, List.of())));
  }

  public Polynomial plus(Polynomial other) {
    return sumOf(Stream.concat(terms.stream(), other.terms.stream()));
  }

  public Polynomial minus(Polynomial other) {
    return plus(other.times(constant(BigDecimal.ONE.negate())));
  }

  public Polynomial times(Polynomial other) {
    return sumOf(terms.stream().flatMap(term -> other.terms.stream().map(term::times)));
  }

  /** Returns the greatest number of protected factors in one product. */
  public int degree() {
    return terms.stream().mapToInt(term -> term.protectedFactors().size()).max().orElse(0);
  }

  /** Returns the ids, in their table, of one side's protected columns that the measures use. */
  public static List<Integer> columnsOf(List<Polynomial> measures, int side) {
    return measures.stream()
        .flatMap(Polynomial::factors)
        .flatMap(Factor::columns)
        .filter(column -> Sides.sideOf(column) == side)
        .map(Sides::idInTable)
        .distinct()
        .toList();
  }

  public Stream<Factor> factors() {
    return terms.stream().flatMap(term -> term.factors().stream());
  }

  private static Polynomial sumOf(Stream<Monomial> monomials) {
    Map<Factor[], BigDecimal> sums = new TreeMap<>((a, b) -> Arrays.compare(a, b, Factor.ORDER));
    monomials.forEach(
        term ->
            sums.merge(term.factors().toArray(Factor[]::new), term.coefficient(), BigDecimal::add));
    Polynomial sum =
        new Polynomial(
            sums.entrySet().stream()
                .filter(term -> term.getValue().signum() != 0)
                .map(
                    term ->
                        new Monomial(term.getValue().stripTrailingZeros(), List.of(term.getKey())))
                .toList());
    if (sum.terms.size() > MAX_TERMS || sum.terms.stream().anyMatch(Polynomial::isTooLong)) {
      throw Refusal.ofQuery(
          "an expression expands to over 512 products, or to one of over 8 protected columns or"
              + " over 8 comparisons",
          "Simplify it, or store columns without NULLs as such.");
    }
    return sum;
  }

  private static boolean isTooLong(Monomial term) {
    long comparisons = term.factors().stream().filter(Factor::isComparison).count();
    return Math.max(comparisons, term.protectedFactors().size() - comparisons) > MAX_DEGREE;
  }
}
