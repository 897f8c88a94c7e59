package io.authcsher.lake;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * A producer's grants on one table, or on all. Giving one takes effect at once, and ending one
 * within five seconds.
 */
public interface Grants {
  /**
   * Limits what {@link #allowReading} gives to those protected columns. Clear columns come with
   * every grant.
   */
  Grants withColumns(List<String> allowed);

  /** Makes the grants that are given afterwards end at that time. */
  Grants withExpiry(Instant end);

  /** Sets the rule that {@link #allowReading} gives. */
  Grants withRule(Rule given);

  /**
   * Lets an application have results over the producer's records, in place of any earlier grant.
   * That also ends a suspension, which follows a rejection that the application reported.
   *
   * <p>Without {@link #withRule}, the earlier grant's rule stays. A new grant has {@link
   * Rule#aggregates()} if the application is in another home, and {@link Rule#RECORDS} in this one.
   */
  void allowReading(String application);

  /** Returns the rule of the grant that the application has, even if that is suspended or over. */
  Optional<Rule> ruleOf(String application);

  /** Lets another producer add its own records to what this one owns. */
  void allowWriting(String writer);

  /** Ends the whole grant. Results that the application has stay open to it. */
  void revokeReading(String application);

  /** Ends a writer's grant. The records that it has written stay. */
  void revokeWriting(String writer);
}
