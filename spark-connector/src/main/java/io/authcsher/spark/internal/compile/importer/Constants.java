package io.authcsher.spark.internal.compile.importer;

import io.authcsher.query.plan.Expression.Literal;
import io.authcsher.spark.internal.catalyst.CatalystTypes;
import io.authcsher.spark.internal.catalyst.Trees;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.trees.TreePattern;

/** Evaluates constant expressions while a query is compiled. */
final class Constants {
  private Constants() {}

  /**
   * Returns nothing unless the expression is constant. If it fails, Spark's exception is thrown.
   */
  static Optional<Literal> evaluate(Expression expression) {
    if (!expression.references().isEmpty()) {
      return Optional.empty();
    }
    Expression plain = Trees.spelledOut(expression);
    // Spark's clocks count as foldable, but only its optimiser can fold them.
    return plain.foldable() && !plain.containsPattern(TreePattern.CURRENT_LIKE())
        ? CatalystTypes.literalOf(plain.eval(null), CatalystTypes.fromSpark(plain.dataType()))
        : Optional.empty();
  }

  /** Leaves a constant that fails to Spark, which reports it only if a record reaches it. */
  static Optional<Literal> tryToEvaluate(Expression expression) {
    try {
      return evaluate(expression);
    } catch (RuntimeException failure) {
      return Optional.empty();
    }
  }
}
