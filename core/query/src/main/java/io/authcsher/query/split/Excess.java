package io.authcsher.query.split;

import java.util.Locale;

/**
 * A part of a query that shows the application more than the result.
 *
 * @param needs the least consent with which the result may leave the consumer
 */
public record Excess(Release needs, String clause, String cause, String remedy) {
  private static final int MAX_QUOTED = 200;

  /** Returns the sentences that refuse an export, which name the clause and the ways around it. */
  public String refusal() {
    String value = needs.name().toLowerCase(Locale.ROOT);
    return "The result cannot leave the consumer because of '%s': %s. %s Or pass release=%s (--release %s) to allow that."
        .formatted(
            clause.length() > MAX_QUOTED ? clause.substring(0, MAX_QUOTED) + "..." : clause,
            cause,
            remedy,
            value,
            value);
  }
}
