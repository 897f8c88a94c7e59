package io.authcsher.query.plan;

import java.util.List;

/**
 * The part of a query that the application runs on opened values. Its leaves are {@link
 * Relation.Opened}, and it holds nothing opaque.
 */
public record Remainder(Relation rows, List<Output> outputs, Dialect dialect) {
  /**
   * A column of the answer.
   *
   * @param encrypted true if it depends on a number that was computed under encryption
   */
  public record Output(String name, Expression expression, boolean encrypted) {}
}
