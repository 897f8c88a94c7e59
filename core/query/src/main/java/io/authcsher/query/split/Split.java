package io.authcsher.query.split;

import io.authcsher.query.plan.Remainder;
import java.util.List;
import java.util.Optional;

/** A query, cut into what the consumer computes and what is left for the application. */
public record Split(
    List<Fragment> fragments, Remainder remainder, Disclosure disclosure, List<Excess> excesses) {
  /** Returns the first part of the query that discloses more than the user has allowed. */
  public Optional<Excess> beyond(Release allowed) {
    return excesses.stream().filter(excess -> excess.needs().compareTo(allowed) > 0).findFirst();
  }
}
