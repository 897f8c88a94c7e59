package io.authcsher.query.lower;

import io.authcsher.query.lower.Lowered.Obstacle;
import io.authcsher.query.lower.Lowered.Operand;
import io.authcsher.query.plan.Builtin;
import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Expression.Call;
import io.authcsher.query.plan.Expression.Literal;
import io.authcsher.query.plan.Expression.Protected;
import io.authcsher.query.plan.Refusal;
import io.authcsher.query.plan.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns expressions over one record into polynomials, and collects their clear inputs. */
public final class Lowering {
  private static final int MAX_COMPARISONS = 64;
  // Each restatement repeats its operands, so nested ones grow quickly.
  private static final int MAX_RESTATEMENTS = 1000;

  /** Says which parts of an operand a caller uses. The other parts are meaningless. */
  private enum Need {
    ALL,
    PRESENCE,
    /** Only where a condition is true matters. That spares the terms which tell false from NULL. */
    TRUTH
  }

  private final Folder folder;
  private final Map<Expression, Integer> inputs;
  private final Categories categories;
  private final @Nullable Lowering withoutComparisons;
  private int restatements;

  public Lowering(Folder folder) {
    this(folder, MAX_COMPARISONS);
  }

  /** Takes the most comparisons that one function of a column may need. */
  public Lowering(Folder folder, int maxComparisons) {
    this(folder, maxComparisons, new LinkedHashMap<>());
  }

  private Lowering(Folder folder, int maxComparisons, Map<Expression, Integer> inputs) {
    this.folder = folder;
    this.inputs = inputs;
    this.categories = new Categories(folder, maxComparisons);
    this.withoutComparisons = maxComparisons == 0 ? null : new Lowering(folder, 0, inputs);
  }

  /** Returns a lowering with the same inputs that uses only categories and buckets. */
  public Lowering withoutComparisons() {
    return withoutComparisons == null ? this : withoutComparisons;
  }

  /** Returns the clear expressions that {@link Factor#source} has counted so far. */
  public List<Expression> inputs() {
    return List.copyOf(inputs.keySet());
  }

  public Lowered lower(Expression expression, Guard guard) {
    return cheapest(expression, guard, Need.ALL);
  }

  /**
   * Returns what is 1 where a condition is true, and 0 elsewhere.
   *
   * @throws Refusal if it cannot be computed under encryption
   */
  public Polynomial truthOf(Expression condition, Guard guard) {
    return cheapest(condition, guard, Need.TRUTH).require().value();
  }

  /** Lowers an expression of any type for its presence alone. Its value is then meaningless. */
  public Lowered lowerPresence(Expression expression, Guard guard) {
    return cheapest(expression, guard, Need.PRESENCE);
  }

  private Lowered cheapest(Expression expression, Guard guard, Need need) {
    restatements = 0;
    Lowered declared = withoutComparisons().lower(expression, guard, need);
    if (declared instanceof Operand || withoutComparisons == null) {
      return declared;
    }
    try {
      return lower(expression, guard, need);
    } catch (Refusal tooLarge) {
      return tooLarge(expression);
    }
  }

  private static Obstacle tooLarge(Expression expression) {
    return new Obstacle(
        expression,
        "its conditions expand to over 512 products, or to one of over 8 columns or comparisons",
        "Simplify it.");
  }

  private Lowered lower(Expression given, Guard guard, Need need) {
    Expression expression = need == Need.TRUTH ? Connectives.withoutOuterNot(given) : given;
    if (!expression.isProtected()) {
      return clear(expression, guard, need);
    }
    if (expression instanceof Protected column) {
      return column(column, need);
    }
    Optional<Lowered> direct = Optional.empty();
    if (Connectives.joins(expression)) {
      direct = Optional.of(connective(Connectives.withClearFirst((Call) expression), guard, need));
    } else if (expression instanceof Call call) {
      direct =
          Exactness.isPolynomial(call)
              ? Optional.of(polynomial(call, guard, need))
              : Exactness.obstacle(call).map(Lowered.class::cast);
    }
    if (direct.filter(Operand.class::isInstance).isPresent()) {
      return direct.get();
    }
    if (withoutComparisons != null
        && direct.isEmpty()
        && expression instanceof Call call
        && !categories.isDeclared(call)) {
      Optional<Operand> compared = compared(call, guard, need);
      if (compared.isPresent()) {
        return compared.get();
      }
    }
    Optional<Obstacle> obstacle = categories.obstacle(expression);
    return obstacle.isPresent()
        ? direct.orElse(obstacle.get())
        : byCategory(expression, guard, need);
  }

  private Optional<Operand> compared(Call call, Guard guard, Need need) {
    return Comparisons.lower(
            call, clear -> presence(clear, guard), clear -> position(guard.protect(clear)))
        .or(() -> bySlope(call, guard))
        .or(
            () ->
                Restatements.of(call)
                    .filter(restated -> restatements++ < MAX_RESTATEMENTS)
                    .map(restated -> lower(restated, guard, need))
                    .filter(Operand.class::isInstance)
                    .map(Operand.class::cast));
  }

  private Optional<Operand> bySlope(Call call, Guard guard) {
    if (!Comparisons.isComparison(call)) {
      return Optional.empty();
    }
    int own = call.operand(0).isProtected() ? 0 : 1;
    Expression other = call.operand(1 - own);
    if (other.isProtected() || other instanceof Literal || !Comparisons.isOrdered(other.type())) {
      return Optional.empty();
    }
    return Slopes.of(call.operand(own), folder)
        .map(
            slopes ->
                slopes.compare(
                    own == 0 ? call.function() : Comparisons.mirrored(call.function()),
                    other,
                    new Slopes.Clears(
                        test -> clear(test, guard, Need.ALL).require(),
                        presence(other, guard),
                        crossing -> position(guard.protect(crossing)))));
  }

  /**
   * Lowers AND, OR or NOT. A chain with too many terms may still be a function of one column, which
   * is tried next.
   */
  private Lowered connective(Call call, Guard guard, Need need) {
    Need ofOperands = need == Need.TRUTH ? Need.TRUTH : Need.ALL;
    try {
      Lowered left = lower(call.operand(0), guard, ofOperands);
      if (!(left instanceof Operand first)) {
        return left;
      }
      Lowered right = lower(call.operand(1), guard.ofOperand(call, 1), ofOperands);
      if (!(right instanceof Operand second)) {
        return right;
      }
      Operand a = need == Need.TRUTH ? new Operand(first.value(), Polynomial.ONE) : first;
      Operand b = need == Need.TRUTH ? new Operand(second.value(), Polynomial.ONE) : second;
      return call.function() == Builtin.AND ? a.and(b) : a.not().and(b.not()).not();
    } catch (Refusal tooLarge) {
      return tooLarge(call);
    }
  }

  private Lowered polynomial(Call call, Guard guard, Need need) {
    Builtin function = call.function().withoutTry();
    List<Operand> parts = new ArrayList<>();
    for (int at = 0; at < call.operands().size(); at++) {
      Lowered part =
          function == Builtin.DIVIDE && at == 1
              ? reciprocal(call, guard)
              : lower(call.operand(at), guard.ofOperand(call, at), needOf(call, at, need));
      if (!(part instanceof Operand operand)) {
        return part;
      }
      parts.add(operand);
    }
    Operand first = parts.get(0);
    return switch (function) {
      case CAST, ABS -> first;
      case NEGATE -> first.negated();
      case ADD -> first.plus(parts.get(1));
      case SUBTRACT -> first.plus(parts.get(1).negated());
      case MULTIPLY, DIVIDE -> first.times(parts.get(1));
      case POWER ->
          Collections.nCopies(Exactness.exponent(call).orElseThrow(), first).stream()
              .reduce(Operand::times)
              .orElseThrow();
      case CASE -> choice(parts);
      case COALESCE ->
          parts.stream()
              .reduce((a, b) -> a.orElse(b.where(Polynomial.ONE.minus(a.presence()))))
              .orElseThrow();
      case IS_NOT_NULL -> new Operand(first.presence(), Polynomial.ONE);
      case IS_NULL -> new Operand(first.presence(), Polynomial.ONE).not();
      case NOT -> first.not();

      default -> throw new IllegalStateException(function + " is not a polynomial");
    };
  }

  private static Need needOf(Call call, int operand, Need ofResult) {
    return switch (call.function()) {
      case IS_NULL, IS_NOT_NULL -> Need.PRESENCE;
      case NOT -> Need.ALL;
      case CASE -> operand % 2 == 0 && operand < call.operands().size() - 1 ? Need.TRUTH : ofResult;
      default -> ofResult == Need.TRUTH ? Need.ALL : ofResult;
    };
  }

  private static Operand choice(List<Operand> parts) {
    Operand result = parts.size() % 2 == 1 ? parts.get(parts.size() - 1) : Operand.NULL;
    for (int branch = parts.size() / 2 - 1; branch >= 0; branch--) {
      Polynomial holds = parts.get(2 * branch).value();
      result =
          parts.get(2 * branch + 1).where(holds).orElse(result.where(Polynomial.ONE.minus(holds)));
    }
    return result;
  }

  private Lowered reciprocal(Call division, Guard guard) {
    return Reciprocals.rounded(division.operand(1))
        .<Lowered>map(inverse -> new Operand(Polynomial.constant(inverse), Polynomial.ONE))
        .orElseGet(() -> clear(Reciprocals.ofDivisor(division), guard, Need.ALL));
  }

  private Lowered byCategory(Expression expression, Guard guard, Need need) {
    Operand result = Operand.NULL;
    for (Map.Entry<Expression, Polynomial> next : categories.cases(expression).entrySet()) {
      Lowered part = clear(next.getKey(), guard, need);
      if (!(part instanceof Operand operand)) {
        return part;
      }
      result = result.orElse(operand.where(next.getValue()));
    }
    return result;
  }

  private static Lowered column(Protected column, Need need) {
    Polynomial presence = Categories.presence(column);
    if (need == Need.PRESENCE) {
      return new Operand(Polynomial.ZERO, presence);
    }
    if (column.type().equals(Type.STRING)) {
      return new Obstacle(column, "it is text", "Compare it, or group by it.");
    }
    Factor.Kind kind = column.type().equals(Type.BOOLEAN) ? Factor.Kind.TRUE : Factor.Kind.VALUE;
    return new Operand(Polynomial.of(Factor.of(kind, column.id())), presence);
  }

  private Lowered clear(Expression expression, Guard guard, Need need) {
    // Spark's statistics take doubles, but an integer or a decimal can stay exact.
    if (expression instanceof Call cast
        && cast.function() == Builtin.CAST
        && Exactness.keepsValue(cast)
        && Ranges.cannotOverflow(cast)) {
      return clear(cast.operand(0), guard, need);
    }
    if (expression instanceof Literal literal) {
      return constant(literal, need);
    }
    Polynomial presence = presence(expression, guard);
    if (need == Need.PRESENCE) {
      return new Operand(Polynomial.ZERO, presence);
    }
    if (expression.type().equals(Type.BOOLEAN)) {
      return new Operand(input(Factor.Kind.FLAG, guard.protect(expression)), presence);
    }
    return expression.type().isNumber()
        ? new Operand(input(Factor.Kind.CLEAR, guard.protect(expression)), presence)
        : notANumber(expression);
  }

  private static Lowered constant(Literal literal, Need need) {
    if (literal.value() == null) {
      return Operand.NULL;
    }
    if (need == Need.PRESENCE) {
      return new Operand(Polynomial.ZERO, Polynomial.ONE);
    }
    return literal.hasNumber()
        ? new Operand(Polynomial.constant(literal.number()), Polynomial.ONE)
        : notANumber(literal);
  }

  private static Obstacle notANumber(Expression clear) {
    return new Obstacle(
        clear,
        "it is not a finite number, and meets a protected column in arithmetic",
        "Use a number or NULL in its place.");
  }

  private Polynomial input(Factor.Kind kind, Expression clear) {
    return Polynomial.of(Factor.of(kind, position(clear)));
  }

  private Polynomial presence(Expression clear, Guard guard) {
    return Nulls.arePossible(clear)
        ? input(Factor.Kind.FLAG, guard.protect(Nulls.isPresent(clear)))
        : Polynomial.ONE;
  }

  private int position(Expression clear) {
    return inputs.computeIfAbsent(clear, absent -> inputs.size());
  }
}
