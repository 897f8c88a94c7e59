package io.authcsher.query.lower;

import java.math.BigDecimal;
import java.util.List;

/** A constant times some factors, which are sorted by kind and source. */
public record Monomial(BigDecimal coefficient, List<Factor> factors) {
  public Monomial {
    factors = List.copyOf(factors);
  }

  public List<Factor> protectedFactors() {
    return factors.stream().filter(Factor::isProtected).toList();
  }

  public List<Factor> clearFactors() {
    return factors.stream().filter(factor -> !factor.isProtected()).toList();
  }
}
