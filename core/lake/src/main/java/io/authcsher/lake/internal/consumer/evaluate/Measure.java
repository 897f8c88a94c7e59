package io.authcsher.lake.internal.consumer.evaluate;

import io.authcsher.he.Primes;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.consumer.arrange.ClearInput;
import io.authcsher.query.lower.Factor;
import io.authcsher.query.lower.Monomial;
import io.authcsher.query.lower.Polynomial;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/**
 * A polynomial of a record, in integers of the unit 10^-decimals * 2^-binaryPlaces.
 *
 * @param magnitude the most that one record's integer can be in size
 * @param primes how many plaintext primes its sums need
 */
public record Measure(
    List<Product> products, int decimals, int binaryPlaces, double magnitude, int primes) {
  private static final int MAX_BITS = 1000;

  /**
   * One term.
   *
   * @param inputs the positions of its clear factors
   * @param factors its protected factors
   */
  public record Product(BigInteger coefficient, List<Integer> inputs, List<Factor> factors) {}

  /** Takes enough primes that a sum of that many records cannot wrap around. */
  public static Measure of(
      Polynomial polynomial, Columns columns, List<ClearInput> inputs, long records) {
    ToIntFunction<Monomial> decimalsOf =
        term ->
            term.coefficient().scale()
                + term.protectedFactors().stream().mapToInt(columns::decimals).sum()
                + inputsOf(term, inputs).mapToInt(ClearInput::decimals).sum();
    ToIntFunction<Monomial> placesOf =
        term -> inputsOf(term, inputs).mapToInt(ClearInput::binaryPlaces).sum();
    int decimals = polynomial.terms().stream().mapToInt(decimalsOf).max().orElse(0);
    int places = polynomial.terms().stream().mapToInt(placesOf).max().orElse(0);
    List<Product> products = new ArrayList<>();
    double magnitude = 0;
    for (Monomial term : polynomial.terms()) {
      BigInteger coefficient =
          term.coefficient()
              .unscaledValue()
              .multiply(BigInteger.TEN.pow(decimals - decimalsOf.applyAsInt(term)))
              .shiftLeft(places - placesOf.applyAsInt(term));
      products.add(
          new Product(
              coefficient,
              term.clearFactors().stream().map(Factor::source).toList(),
              term.protectedFactors()));
      magnitude +=
          DoubleStream.concat(
                  term.protectedFactors().stream().mapToDouble(columns::magnitude),
                  inputsOf(term, inputs).mapToDouble(ClearInput::magnitude))
              .reduce(coefficient.abs().doubleValue(), (a, b) -> a * b);
    }
    return new Measure(products, decimals, places, magnitude, 1).withRoomFor(records, 0);
  }

  /** Takes enough standard primes for a sum of that many records, plus a number of that size. */
  public Measure withRoomFor(long records, double added) {
    return withPrimes(Primes.STANDARD.neededFor(bitsFor(records, added)));
  }

  /** Returns the bits of a signed sum of that many records, plus a number of that size. */
  public int bitsFor(long records, double added) {
    // The margin covers the rounding of these doubles, and one more bit holds the sign.
    double largest = Math.max(1, (magnitude * (double) records + added) * (1 + 0x1p-30));
    if (!(largest < Math.scalb(1.0, MAX_BITS))) {
      throw new InvalidInputException(
          "An exact sum of the query could have over 1000 bits. Declare tighter bounds, multiply"
              + " fewer columns, or round the clear floats that it multiplies by.");
    }
    return Math.getExponent(largest) + 2;
  }

  /** Returns a multiple under the same primes. */
  public Measure times(BigInteger multiplier) {
    return new Measure(
        products.stream()
            .map(
                term ->
                    new Product(term.coefficient.multiply(multiplier), term.inputs, term.factors))
            .toList(),
        decimals,
        binaryPlaces,
        magnitude * multiplier.abs().doubleValue(),
        primes);
  }

  public Measure withPrimes(int count) {
    return new Measure(products, decimals, binaryPlaces, magnitude, count);
  }

  /** Returns false if the consumer can add all of it up in the clear. */
  public boolean isEncrypted() {
    return products.stream().anyMatch(product -> !product.factors().isEmpty());
  }

  /** Returns each of its comparisons once. */
  public List<Factor> comparisons() {
    return products.stream()
        .flatMap(product -> product.factors().stream())
        .filter(Factor::isComparison)
        .distinct()
        .toList();
  }

  private static Stream<ClearInput> inputsOf(Monomial term, List<ClearInput> inputs) {
    return term.clearFactors().stream().map(factor -> inputs.get(factor.source()));
  }
}
