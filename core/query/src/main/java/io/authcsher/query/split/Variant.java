package io.authcsher.query.split;

import io.authcsher.query.lower.Categories;
import io.authcsher.query.lower.Guard;
import io.authcsher.query.lower.Lowered;
import io.authcsher.query.lower.Lowering;
import io.authcsher.query.lower.Polynomial;
import io.authcsher.query.plan.Builtin;
import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Expression.Call;
import io.authcsher.query.plan.Expression.Literal;
import io.authcsher.query.plan.Refusal;
import io.authcsher.query.plan.Relation.Definition;
import io.authcsher.query.plan.Sql;
import io.authcsher.query.plan.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One combination of values of a query's protected keys. The consumer cannot tell which records
 * have it, so it sums all records under a filter.
 *
 * @param values each protected key's value, by the id of its column
 * @param filter 1 for the records that have those values and meet the protected conditions
 */
record Variant(Map<Integer, Literal> values, Polynomial filter) {
  private static final int MAX_VARIANTS = 1024;

  static List<Variant> all(
      List<Expression> conditions,
      List<Definition> keys,
      Lowering lowering,
      Categories categories) {
    Polynomial kept =
        conditions.stream()
            .map(condition -> lowering.truthOf(condition, Guard.NONE))
            .reduce(Polynomial.ONE, Polynomial::times);
    List<Variant> variants = List.of(new Variant(Map.of(), kept));
    for (Definition key : keys) {
      Sheet.requireOpenable(key.expression());
      Map<Literal, Polynomial> cases = casesOf(key.expression(), Guard.NONE, lowering, categories);
      List<Variant> finer = new ArrayList<>();
      for (Variant variant : variants) {
        cases.forEach((value, filter) -> finer.add(variant.with(key.column().id(), value, filter)));
      }
      finer.removeIf(variant -> variant.filter.equals(Polynomial.ZERO));
      if (finer.size() > MAX_VARIANTS) {
        throw Refusal.of(
            Sql.of(key.expression()),
            "the protected keys have over 1024 combinations",
            "Group by fewer of them.");
      }
      variants = finer;
    }
    return variants;
  }

  private Variant with(int key, Literal value, Polynomial narrower) {
    Map<Integer, Literal> more = new HashMap<>(values);
    more.put(key, value);
    return new Variant(more, filter.times(narrower));
  }

  /** Returns each value that a protected expression can have, with what is 1 for its records. */
  private static Map<Literal, Polynomial> casesOf(
      Expression key, Guard guard, Lowering lowering, Categories categories) {
    Map<Literal, Polynomial> cases = new LinkedHashMap<>();
    if (key instanceof Literal literal) {
      return Map.of(withoutNegativeZero(literal), Polynomial.ONE);
    }
    if (!key.isProtected()) {
      throw mixes(key);
    }
    if (key.type().equals(Type.BOOLEAN)) {
      Lowered.Operand truth = lowering.lower(key, guard).require();
      cases.put(new Literal(Type.BOOLEAN, false), truth.presence().minus(truth.value()));
      cases.put(new Literal(Type.BOOLEAN, true), truth.value());
      cases.put(new Literal(Type.BOOLEAN, null), Polynomial.ONE.minus(truth.presence()));
      return cases;
    }
    Optional<Lowered.Obstacle> obstacle = categories.obstacle(key);
    if (obstacle.isPresent() && key instanceof Call call && call.function() == Builtin.CASE) {
      return casesOfBranches(call, guard, lowering, categories);
    }
    if (obstacle.isPresent()) {
      throw obstacle.get().refusal();
    }
    categories
        .cases(key)
        .forEach(
            (value, filter) -> {
              if (!(value instanceof Literal literal)) {
                throw mixes(key);
              }
              cases.merge(withoutNegativeZero(literal), filter, Polynomial::plus);
            });
    return cases;
  }

  private static Map<Literal, Polynomial> casesOfBranches(
      Call choice, Guard guard, Lowering lowering, Categories categories) {
    List<Expression> parts = new ArrayList<>(choice.operands());
    if (parts.size() % 2 == 0) {
      parts.add(new Literal(choice.type(), null));
    }
    Map<Literal, Polynomial> cases = new LinkedHashMap<>();
    Polynomial left = Polynomial.ONE;
    for (int at = 0; at < parts.size(); at += 2) {
      boolean last = at == parts.size() - 1;
      int result = last ? at : at + 1;
      Polynomial taken =
          last ? left : left.times(lowering.truthOf(parts.get(at), guard.ofOperand(choice, at)));
      casesOf(parts.get(result), guard.ofOperand(choice, result), lowering, categories)
          .forEach((value, filter) -> cases.merge(value, filter.times(taken), Polynomial::plus));
      left = left.minus(taken);
    }
    return cases;
  }

  private static Refusal mixes(Expression key) {
    return Refusal.of(
        Sql.of(key), "it mixes a protected column with clear ones", "Group by each of them apart.");
  }

  private static Literal withoutNegativeZero(Literal literal) {
    return literal.value() instanceof Double real
        ? new Literal(literal.type(), real + 0.0)
        : literal;
  }
}
