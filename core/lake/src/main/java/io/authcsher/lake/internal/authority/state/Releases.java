package io.authcsher.lake.internal.authority.state;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.DeniedException;
import io.authcsher.lake.Rule;
import io.authcsher.lake.internal.authority.Access;
import io.authcsher.lake.internal.authority.Asked;
import java.util.Set;
import java.util.stream.Collectors;

/** Decides whether a query's result may leave its consumer. Either way, the query is logged. */
record Releases(Heads heads, Budgets budgets, QueryLog log) {
  void release(String consumer, Asked asked, Access access) {
    try {
      asked.uses().forEach(use -> requireRule(access, asked.application(), use));
    } catch (DeniedException refusal) {
      refuse(consumer, asked.refusedBecause(String.valueOf(refusal.getMessage())));
      throw refusal;
    }
    Budgets.Spent spent = charge(consumer, asked);
    // A crash in between makes a repeat log the query twice, which is better than not at all.
    if (!budgets.isLogged(asked)) {
      log.released(consumer, asked, spent);
      budgets.noteLogged(asked);
    }
  }

  /**
   * Logs a refusal for each table that has ever existed. Logging other names would let a caller
   * create any number of logs.
   */
  void refuse(String consumer, Asked asked) {
    Set<String> tables =
        asked.uses().stream()
            .map(Asked.Use::table)
            .distinct()
            .filter(table -> heads.at(table, 0).isPresent())
            .collect(Collectors.toSet());
    log.refused(
        consumer,
        asked.only(use -> tables.contains(use.table())),
        budgets.spentBy(asked.application()));
  }

  private Budgets.Spent charge(String consumer, Asked asked) {
    try {
      return budgets.charge(asked);
    } catch (DeniedException refusal) {
      // Every producer reads the reason, and what one has left is no business of the others.
      boolean shared = asked.uses().stream().map(Asked.Use::producer).distinct().count() > 1;
      refuse(
          consumer,
          asked.refusedBecause(
              shared
                  ? "Not every producer's privacy budget could pay for it."
                  : String.valueOf(refusal.getMessage())));
      throw refusal;
    }
  }

  private static void requireRule(Access access, String application, Asked.Use use) {
    Rule current = access.ruleOf(application, use.producer(), use.table(), use.columns());
    if (!current.equals(use.rule())) {
      throw new DeniedException(
          "Producer %s has changed its rule for table %s to %s since the query was planned. Ask again."
              .formatted(quote(use.producer()), quote(use.table()), current));
    }
  }
}
