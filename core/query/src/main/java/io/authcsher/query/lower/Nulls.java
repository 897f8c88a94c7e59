package io.authcsher.query.lower;

import io.authcsher.query.plan.Builtin;
import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Type;

/** Tells what is known about the NULLs of a clear expression. */
public final class Nulls {
  private Nulls() {}

  public static Expression isPresent(Expression expression) {
    return Expression.Call.of(Builtin.IS_NOT_NULL, Type.BOOLEAN, expression);
  }

  static boolean arePossible(Expression clear) {
    if (clear instanceof Expression.Column column) {
      return column.nullable();
    }
    if (clear instanceof Expression.Opaque opaque) {
      return opaque.nullable();
    }
    return !(clear instanceof Expression.Call call
        && (call.function() == Builtin.IS_NOT_NULL || call.function() == Builtin.FAILS));
  }
}
