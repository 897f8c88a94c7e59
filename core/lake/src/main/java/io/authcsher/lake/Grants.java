package io.authcsher.lake;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * A producer's grants on one table, or on all. Giving one takes effect at once, and ending one
 * within five seconds.
 */
public abstract class Grants {
  /** Programs get instances from the library, and do not extend this class. */
  protected Grants() {}

  /**
   * Limits what {@link #allowReading} gives to those protected columns. Clear columns come with
   * every grant.
   */
  public abstract Grants withColumns(List<String> allowed);

  /** Makes the grants that are given afterwards end at that time. */
  public abstract Grants withExpiry(Instant end);

  /** Sets the rule that {@link #allowReading} gives. */
  public abstract Grants withRule(Rule given);

  /**
   * Lets an application have results over the producer's records, in place of any earlier grant.
   * That also ends a suspension, which follows a rejection that the application reported.
   *
   * <p>Without {@link #withRule}, the earlier grant's rule stays. A new grant has {@link
   * Rule#aggregates()} if the application is in another home, and {@link Rule#RECORDS} in this one.
   */
  public abstract void allowReading(String application);

  /** Returns the rule of the grant that the application has, even if that is suspended or over. */
  public abstract Optional<Rule> ruleOf(String application);

  /** Lets another producer add its own records to what this one owns. */
  public abstract void allowWriting(String writer);

  /** Ends the whole grant. Results that the application has stay open to it. */
  public abstract void revokeReading(String application);

  /** Ends a writer's grant. The records that it has written stay. */
  public abstract void revokeWriting(String writer);
}
