package io.authcsher.query.lower;

import io.authcsher.query.plan.Builtin;
import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Expression.Call;
import io.authcsher.query.plan.Expression.Literal;
import io.authcsher.query.plan.Expression.Protected;
import io.authcsher.query.plan.Refusal;
import io.authcsher.query.plan.Sql;
import io.authcsher.query.plan.Type;
import java.util.ArrayList;
import java.util.List;

/**
 * Puts a value in the place of an expression's one protected column, and folds all that becomes
 * constant. Values that make no difference to the clear rest then give equal expressions.
 */
record Substitution(Literal value, Folder folder) {
  /**
   * Returns the clear expression that is left.
   *
   * @throws Refusal if it fails for the value. The consumer would compute it for every record,
   *     whether or not any has that value.
   */
  Expression in(Expression expression) {
    if (!expression.isProtected()) {
      return expression;
    }
    if (!expression.contains(Expression.Column.class::isInstance)) {
      return folder.fold(expression.replace(part -> part instanceof Protected ? value : null));
    }
    if (expression instanceof Call call && call.function() == Builtin.CASE) {
      return choice(call);
    }
    if (expression instanceof Call call
        && (call.function() == Builtin.AND || call.function() == Builtin.OR)) {
      return connective(call);
    }
    if (expression instanceof Call call && call.function() == Builtin.COALESCE) {
      return firstPresent(call);
    }
    Expression left =
        expression.withOperands(expression.operands().stream().map(this::in).toList());
    if (Failing.isLikelyFor(left)) {
      throw Refusal.of(
          Sql.of(expression),
          "it may fail for a value that no record has",
          "Rule such values out with CASE, or use try_divide.");
    }
    return folder.fold(left);
  }

  private Expression choice(Call call) {
    List<Expression> parts = call.operands();
    List<Expression> kept = new ArrayList<>();
    Expression otherwise =
        parts.size() % 2 == 1 ? parts.get(parts.size() - 1) : new Literal(call.type(), null);
    for (int at = 0; at + 1 < parts.size(); at += 2) {
      Expression condition = in(parts.get(at));
      if (!(condition instanceof Literal known)) {
        kept.addAll(List.of(condition, in(parts.get(at + 1))));
      } else if (Boolean.TRUE.equals(known.value())) {
        otherwise = parts.get(at + 1);
        break;
      }
    }
    kept.add(in(otherwise));
    return kept.size() == 1 ? kept.get(0) : call.withOperands(kept);
  }

  private Expression firstPresent(Call call) {
    List<Expression> kept = new ArrayList<>();
    for (Expression operand : call.operands()) {
      kept.add(in(operand));
      if (kept.get(kept.size() - 1) instanceof Literal known && known.value() != null) {
        break;
      }
    }
    return folder.fold(call.withOperands(kept));
  }

  private Expression connective(Call call) {
    boolean isOr = call.function() == Builtin.OR;
    Literal deciding = new Literal(Type.BOOLEAN, isOr);
    Literal neutral = new Literal(Type.BOOLEAN, !isOr);
    Expression first = in(call.operand(0));
    Expression second = first.equals(deciding) ? first : in(call.operand(1));
    if (first.equals(neutral) || second.equals(deciding)) {
      return second;
    }
    return second.equals(neutral) ? first : folder.fold(call.withOperands(List.of(first, second)));
  }
}
