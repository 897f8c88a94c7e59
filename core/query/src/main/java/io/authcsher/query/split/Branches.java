package io.authcsher.query.split;

import io.authcsher.query.plan.Builtin;
import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Finds the conditions by which a summed expression picks out some of a group's records. */
final class Branches {
  private Branches() {}

  /** Returns, for each branch that adds something, the conditions that lead a record to it. */
  static List<List<Expression>> of(Expression summed, List<Expression> reached) {
    List<List<Expression>> found = new ArrayList<>();
    if (!summed.isProtected()) {
      return found;
    }
    if (summed.type().equals(Type.BOOLEAN)) {
      found.add(with(reached, summed));
    } else if (summed instanceof Expression.Call call && call.function() == Builtin.CASE) {
      List<Expression> left = reached;
      for (int at = 0; at < call.operands().size(); at += 2) {
        boolean last = at == call.operands().size() - 1;
        Expression result = call.operand(last ? at : at + 1);
        List<Expression> taken = last ? left : with(left, call.operand(at));
        if (!addsNothing(result)) {
          found.add(taken);
          found.addAll(of(result, taken));
        }
        left = last ? left : with(left, Tried.isNotTrue(call.operand(at)));
      }
    } else {
      summed.operands().forEach(operand -> found.addAll(of(operand, reached)));
    }
    return found;
  }

  private static boolean addsNothing(Expression result) {
    return result instanceof Expression.Literal literal
        ? !literal.hasNumber() || literal.number().signum() == 0
        : result instanceof Expression.Call cast
            && cast.function() == Builtin.CAST
            && addsNothing(cast.operand(0));
  }

  private static List<Expression> with(List<Expression> conditions, Expression next) {
    return Stream.concat(conditions.stream(), Stream.of(next)).toList();
  }
}
