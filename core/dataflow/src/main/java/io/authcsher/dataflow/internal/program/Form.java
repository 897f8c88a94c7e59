package io.authcsher.dataflow.internal.program;

import io.authcsher.dataflow.internal.hase.Additive;
import io.authcsher.dataflow.internal.hase.Multiplicative;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Represents a protected value as a public combination of ciphertexts. The server holds the
 * ciphertexts, and the trusted module, by the same steps, the labels that they must have. Products
 * and sums that no one scheme can join wait here, so that a whole neuron takes one call.
 */
public final class Form<T> {
  private static final int MAX_TERMS = 256;
  private static final int MAX_DIGITS = 200;

  /** Provides the two operations, on ciphertexts or on labels. */
  public interface Homomorphism<T> {
    T addMultiple(T a, T b, int multiple);

    T multiply(T a, T b);
  }

  /** Holds one ciphertext or label. It is shown to the module once, however many values use it. */
  public static final class Atom<T> {
    public final Scheme scheme;
    public final T content;
    final int load;

    Atom(Scheme scheme, T content, int load) {
      this.scheme = scheme;
      this.content = content;
      this.load = load;
    }

    /**
     * The module keeps the decrypted value here. The server sets it to zero once it has shown the
     * ciphertext.
     */
    public @Nullable BigInteger opened;
  }

  public record Term<T>(Atom<T> atom, BigDecimal coefficient) {}

  public final NumberType type;
  public final List<Term<T>> terms;
  public final BigDecimal offset;

  /**
   * This is the value as one multiplicative ciphertext, or null until it has been converted to one.
   */
  public @Nullable Form<T> factor;

  private Form(NumberType type, List<Term<T>> terms, BigDecimal offset) {
    this.type = type;
    this.terms = terms;
    this.offset = offset;
    boolean isFactor =
        terms.size() == 1
            && offset.signum() == 0
            && terms.get(0).atom.scheme == Scheme.MULTIPLICATIVE
            && 2 * terms.get(0).atom.load <= Multiplicative.MAX_LOAD;
    this.factor = isFactor ? this : null;
  }

  public static <T> Form<T> fresh(NumberType type, Scheme scheme, T content, int scale) {
    return new Form<>(
        type,
        List.of(new Term<>(new Atom<>(scheme, content, 1), type.unit(scale))),
        BigDecimal.ZERO);
  }

  public static <T> Form<T> known(NumberType type, Number value) {
    return new Form<>(type, List.of(), NumberType.exact(value));
  }

  public Form<T> plus(Form<T> other, Homomorphism<T> he) {
    List<Term<T>> sum = new ArrayList<>(terms);
    for (Term<T> term : other.terms) {
      int last = sum.size() - 1;
      while (last >= 0 && sum.get(last).atom.scheme != Scheme.ADDITIVE) {
        last--;
      }
      Term<T> joined = last < 0 ? null : join(sum.get(last), term, he);
      if (joined == null) {
        sum.add(term);
      } else {
        sum.set(last, joined);
      }
    }
    return new Form<>(type, sum, offset.add(other.offset));
  }

  public Form<T> times(Number scalar) {
    BigDecimal by = NumberType.exact(scalar);
    return new Form<>(
        type,
        terms.stream().map(term -> new Term<>(term.atom, term.coefficient.multiply(by))).toList(),
        offset.multiply(by));
  }

  /** Returns the product of two forms, each of which must be its own {@link #factor}. */
  public Form<T> times(Form<T> other, Homomorphism<T> he) {
    Term<T> a = terms.get(0);
    Term<T> b = other.terms.get(0);
    Atom<T> product =
        new Atom<>(
            Scheme.MULTIPLICATIVE,
            he.multiply(a.atom.content, b.atom.content),
            a.atom.load + b.atom.load);
    return new Form<>(
        type, List.of(new Term<>(product, a.coefficient.multiply(b.coefficient))), BigDecimal.ZERO);
  }

  /** Returns true if the form must be converted before it grows further. */
  public boolean isHeavy() {
    return terms.size() > MAX_TERMS
        || Stream.concat(Stream.of(offset), terms.stream().map(Term::coefficient))
            .anyMatch(number -> number.precision() + Math.abs(number.scale()) > MAX_DIGITS);
  }

  /**
   * Returns one additive term for both. Returns null unless the second's coefficient is a small
   * multiple of the first's, and their digits stay within the table of logarithms.
   */
  private static <T> @Nullable Term<T> join(Term<T> a, Term<T> b, Homomorphism<T> he) {
    if (b.atom.scheme != Scheme.ADDITIVE || a.coefficient.signum() == 0) {
      return null;
    }
    BigDecimal[] ratio = b.coefficient.divideAndRemainder(a.coefficient);
    if (ratio[1].signum() != 0
        || ratio[0].abs().doubleValue() * b.atom.load + a.atom.load > Additive.MAX_LOAD) {
      return null;
    }
    int multiple = ratio[0].intValue();
    return new Term<>(
        new Atom<>(
            Scheme.ADDITIVE,
            he.addMultiple(a.atom.content, b.atom.content, multiple),
            a.atom.load + Math.abs(multiple) * b.atom.load),
        a.coefficient);
  }
}
