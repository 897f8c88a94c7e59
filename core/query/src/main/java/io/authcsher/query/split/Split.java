package io.authcsher.query.split;

import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Relation;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A query, cut into what the consumer computes and what is left for the application.
 *
 * @param rows the steps that follow the fragments, whose leaves are {@link Relation.Opened}
 * @param outputs the answer's columns, over those rows
 */
public record Split(
    List<Fragment> fragments,
    Relation rows,
    List<Output> outputs,
    Disclosure disclosure,
    List<Excess> excesses) {
  /**
   * A column of the answer.
   *
   * @param encrypted true if it depends on a number that was computed under encryption
   * @param margin present if it has noise: half the width of its confidence interval, as a double
   */
  public record Output(Expression expression, boolean encrypted, @Nullable Expression margin) {
    public Output(Expression expression, boolean encrypted) {
      this(expression, encrypted, null);
    }
  }

  /** Returns the first part of the query that discloses more than the user has allowed. */
  public Optional<Excess> beyond(Release allowed) {
    return excesses.stream().filter(excess -> excess.needs().compareTo(allowed) > 0).findFirst();
  }
}
