package io.authcsher.query.lower;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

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

  Monomial times(Monomial other) {
    List<Factor> product = new ArrayList<>(factors);
    for (Factor factor : other.factors) {
      Factor merged = factor;
      for (Iterator<Factor> known = product.iterator(); known.hasNext(); ) {
        Optional<Factor> both = merged.absorb(known.next());
        if (both.isPresent()) {
          merged = both.get();
          known.remove();
        }
      }
      product.add(merged);
    }
    product.sort(Factor.ORDER);
    boolean zero = product.stream().anyMatch(Factor::isAlwaysZero);
    return new Monomial(zero ? BigDecimal.ZERO : coefficient.multiply(other.coefficient), product);
  }
}
