package io.authcsher.query.lower;

import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Stream;

/** A sum of products of factors. Whatever a query computes on protected values is one of these. */
public record Polynomial(List<Monomial> terms) {
  public Polynomial {
    terms = List.copyOf(terms);
  }

  public static Polynomial of(Factor factor) {
    return new Polynomial(List.of(new Monomial(BigDecimal.ONE, List.of(factor))));
  }

  /** Returns the greatest number of protected factors in one product. */
  public int degree() {
    return terms.stream().mapToInt(term -> term.protectedFactors().size()).max().orElse(0);
  }

  public Stream<Factor> factors() {
    return terms.stream().flatMap(term -> term.factors().stream());
  }
}
