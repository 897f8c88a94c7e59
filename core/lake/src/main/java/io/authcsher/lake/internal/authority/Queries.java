package io.authcsher.lake.internal.authority;

import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.LoggedQuery;
import io.authcsher.lake.Rule;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The key authority's budgets, and its log of queries. Nothing here is remembered. */
public final class Queries {
  private static final Logger LOG = LoggerFactory.getLogger(Queries.class);

  private final Authority authority;

  Queries(Authority authority) {
    this.authority = authority;
  }

  /**
   * Returns once the query is charged and logged, and only then may its result leave. It can be
   * repeated at no cost.
   *
   * @throws io.authcsher.lake.DeniedException if a grant has ended or changed its rule, or a budget
   *     is too small. The authority has then logged the refusal, and charged nothing.
   */
  public void release(Asked asked) {
    authority.release(asked);
  }

  /** Logs a refusal of the consumer's own. A failure to do so must not hide the refusal. */
  public void refused(Asked asked, String why) {
    try {
      authority.refuse(asked.refusedBecause(why));
    } catch (AuthCsherException e) {
      LOG.warn("The refusal of request {} was not logged. {}", asked.request(), e.getMessage());
    }
  }

  /**
   * Returns what is left of a budget. Only that producer may ask, or a consumer that works for the
   * application.
   */
  public BigDecimal budgetLeft(
      String application, String producer, String table, Rule.Privacy privacy) {
    return Epsilons.left(privacy.epsilon(), authority.spent(application, producer, table));
  }

  /** Returns what was asked of the calling producer's records, newest first. */
  public Stream<LoggedQuery> of(String producer, String table) {
    return Stream.iterate(
            authority.queries(table, Long.MAX_VALUE),
            Objects::nonNull,
            page -> page.next() == 0 ? null : authority.queries(table, page.next()))
        .flatMap(page -> page.entries().stream())
        .map(entry -> shown(entry, producer));
  }

  private static LoggedQuery shown(LogEntry entry, String producer) {
    Asked asked = entry.asked();
    List<Asked.Use> uses = asked.uses();
    BigDecimal left = entry.left().get(producer);
    return new LoggedQuery(
        Instant.ofEpochMilli(entry.timeMillis()),
        asked.application(),
        entry.consumer(),
        asked.request(),
        asked.query(),
        uses.stream().flatMap(use -> use.columns().stream()).distinct().sorted().toList(),
        uses.stream().map(Asked.Use::rule).filter(Objects::nonNull).findFirst().orElse(null),
        !entry.refused(),
        asked.released(),
        !entry.refused() && left != null ? asked.epsilon() : null,
        left);
  }
}
