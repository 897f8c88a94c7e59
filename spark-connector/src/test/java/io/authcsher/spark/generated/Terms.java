package io.authcsher.spark.generated;

import static org.apache.spark.sql.types.DataTypes.DoubleType;
import static org.apache.spark.sql.types.DataTypes.FloatType;
import static org.apache.spark.sql.types.DataTypes.IntegerType;
import static org.apache.spark.sql.types.DataTypes.LongType;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;

/**
 * Makes arithmetic on one record. Under encryption that is the arithmetic of real numbers, so only
 * terms that Spark neither overflows nor rounds beyond a double's last digits are kept.
 */
final class Terms {
  private static final int ATTEMPTS = 20;
  private static final List<Term> CONSTANTS =
      List.of(
          Term.constant("-3", IntegerType, "-3"),
          Term.constant("1000000007L", LongType, "1000000007"),
          Term.constant("2.50", new DecimalType(3, 2), "2.50"),
          Term.constant("0.1D", DoubleType, "0.1"));

  private enum Form {
    COLUMN,
    SUM,
    DIFFERENCE,
    PRODUCT,
    WEIGHTED,
    COALESCE,
    CASE,
    SQUARE,
    QUOTIENT,
    FLAG
  }

  private final Dice dice;
  private final Conditions conditions;
  private final Function<String, DataType> typeOf;
  private final Table table;
  private final List<Term> weights = new ArrayList<>();

  Terms(
      Dice dice,
      Table table,
      List<Term> joined,
      Conditions conditions,
      Function<String, DataType> typeOf) {
    this.dice = dice;
    this.table = table;
    this.conditions = conditions;
    this.typeOf = typeOf;
    numbers(false).map(Column::toTerm).forEach(weights::add);
    weights.addAll(joined);
  }

  Term column() {
    List<Column> columns = numbers(true).toList();
    List<String> names = columns.stream().map(Column::name).toList();
    return columns.get(names.indexOf(dice.among(names))).toTerm();
  }

  Term weight() {
    return dice.among(weights);
  }

  /** Returns a term of at most three protected factors. */
  Term any() {
    return switch (dice.any(Form.values())) {
      case COLUMN -> column();
      case SUM -> retried(() -> sum(column(), operand()));
      case DIFFERENCE -> retried(() -> difference(column(), operand()));
      case PRODUCT -> retried(() -> product(column(), column()));
      case WEIGHTED -> retried(() -> product(column(), weight()));
      case COALESCE -> retried(() -> either("coalesce(%s, %s)", column(), operand()));
      case CASE -> retried(this::choice);
      case SQUARE -> retried(this::square);
      case QUOTIENT -> retried(this::quotient);
      case FLAG ->
          Term.constant("CAST(%s AS INT)".formatted(conditions.onProtected()), IntegerType, "1");
    };
  }

  /** Returns an integer or a decimal that is linear in one protected column. */
  Term weighted() {
    return retried(() -> product(column(), weight()).filter(term -> !term.isFloating()));
  }

  private Stream<Column> numbers(boolean isProtected) {
    return table.columns().stream()
        .filter(column -> column.isNumber() && column.isProtected() == isProtected);
  }

  private Term operand() {
    return dice.oneIn(3) ? column() : dice.oneIn(3) ? dice.among(CONSTANTS) : weight();
  }

  private Term retried(Supplier<Optional<Term>> attempt) {
    for (int tries = 0; tries < ATTEMPTS; tries++) {
      Optional<Term> term = attempt.get();
      if (term.isPresent()) {
        return term.get();
      }
    }
    return column();
  }

  private Optional<Term> sum(Term left, Term right) {
    BigDecimal magnitude = left.magnitude().add(right.magnitude());
    return combine("(%s + %s)", left, right, magnitude, finer(left, right), true);
  }

  private Optional<Term> difference(Term left, Term right) {
    BigDecimal magnitude = left.magnitude().add(right.magnitude());
    return combine("(%s - %s)", left, right, magnitude, finer(left, right), false);
  }

  private Optional<Term> product(Term left, Term right) {
    BigDecimal magnitude = left.magnitude().multiply(right.magnitude());
    return combine("%s * %s", left, right, magnitude, left.places() + right.places(), true);
  }

  private Optional<Term> either(String format, Term left, Term right) {
    BigDecimal magnitude = left.magnitude().max(right.magnitude());
    return combine(format, left, right, magnitude, finer(left, right), true);
  }

  private Optional<Term> choice() {
    String condition = dice.oneIn(2) ? conditions.clear() : conditions.onProtected();
    String branches = dice.any(" THEN %s END", " THEN %s ELSE %s END");
    return either("CASE WHEN " + condition.replace("%", "%%") + branches, column(), operand());
  }

  private Optional<Term> square() {
    return Optional.of(notNegative("pow(%s, 2)", column()));
  }

  private Optional<Term> quotient() {
    String division =
        dice.any(
            "%s / 3",
            "%s / share",
            "%s / (id + 1)",
            "try_divide(%s, abs(units))",
            "%s / nullif(abs(units), 0)");
    return Optional.of(column())
        .filter(Term::neverNegative)
        .map(term -> term.type() instanceof DecimalType ? term.castTo(DoubleType) : term)
        .map(term -> notNegative(division, term));
  }

  /** Returns a double whose sum cannot cancel, so that its size does not matter. */
  private static Term notNegative(String format, Term operand) {
    return new Term(format.formatted(operand.sql()), DoubleType, BigDecimal.ZERO, 0, true, false);
  }

  /**
   * Returns the first width of the left operand, if any, at which Spark computes the true value.
   */
  private Optional<Term> combine(
      String format, Term left, Term right, BigDecimal magnitude, int places, boolean keepsSign) {
    boolean neverNegative = keepsSign && left.neverNegative() && right.neverNegative();
    boolean binary = left.binary() && right.binary();
    List<Term> widths = new ArrayList<>(List.of(left));
    if (left.isInteger()) {
      widths.addAll(List.of(left.castTo(LongType), left.castTo(new DecimalType(20, 0))));
    }
    widths.add(left.castTo(DoubleType));
    for (Term widened : widths) {
      String sql = format.formatted(widened.sql(), right.sql());
      Term term = new Term(sql, typeOf.apply(sql), magnitude, places, neverNegative, binary);
      boolean agrees =
          term.isFloating()
              ? !term.type().equals(FloatType) && (binary || neverNegative)
              : term.fitsItsType() && holds(term.type(), left) && holds(term.type(), right);
      if (agrees) {
        return Optional.of(term);
      }
    }
    return Optional.empty();
  }

  private static boolean holds(DataType type, Term operand) {
    return operand.castTo(type).fitsItsType();
  }

  private static int finer(Term left, Term right) {
    return Math.max(left.places(), right.places());
  }
}
