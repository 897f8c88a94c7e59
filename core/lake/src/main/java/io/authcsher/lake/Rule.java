package io.authcsher.lake;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.internal.text.Text;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/**
 * Limits what a grant lets an application learn of a producer's protected values.
 *
 * @param leastGroup the fewest records that a released group has, which is 1 for {@link #RECORDS}
 * @param privacy present only for {@link Kind#PRIVATE}
 */
public record Rule(Kind kind, int leastGroup, @Nullable Privacy privacy) implements Serializable {
  public static final int DEFAULT_LEAST_GROUP = 10;
  public static final int MAX_LEAST_GROUP = 10_000;
  public static final Rule RECORDS = new Rule(Kind.RECORDS, 1, null);

  /** The kinds of rule, from the loosest to the strictest. */
  public enum Kind {
    /** Any answer is released, single records included. */
    RECORDS,
    /** No record or small group is released. That stops accidents, not a determined analyst. */
    AGGREGATES,
    /** Answers are differentially private, and each spends some of a budget. */
    PRIVATE
  }

  /**
   * The parameters of differential privacy.
   *
   * @param epsilon the whole budget, which includes what earlier grants have spent
   * @param queryEpsilon what one query spends unless it asks otherwise
   * @param person the clear column that says whose record it is. A grant keeps its first name.
   * @param personRecords the rows of one person that count in a sum, unless a query asks otherwise
   */
  public record Privacy(
      BigDecimal epsilon, BigDecimal queryEpsilon, String person, int personRecords)
      implements Serializable {
    public static final int MAX_PERSON_RECORDS = 1_000_000;
    private static final int MAX_NAME = 800;
    private static final int DECIMALS = 9;
    private static final BigDecimal LEAST = BigDecimal.ONE.movePointLeft(DECIMALS);
    private static final BigDecimal MOST = BigDecimal.valueOf(1_000_000_000);

    public Privacy {
      epsilon = requireEpsilon(epsilon);
      queryEpsilon = requireEpsilon(queryEpsilon);
      if (queryEpsilon.compareTo(epsilon) > 0) {
        throw new InvalidInputException(
            "One query's epsilon of %s is more than the whole budget of %s. Give a smaller one."
                .formatted(queryEpsilon.toPlainString(), epsilon.toPlainString()));
      }
      if (person.isEmpty() || person.length() > MAX_NAME) {
        throw new InvalidInputException("Name the person's column, in at most 800 characters.");
      }
      if (personRecords < 1 || personRecords > MAX_PERSON_RECORDS) {
        throw new InvalidInputException(
            "The records of one person that count must be from 1 to 1,000,000, not %s."
                .formatted(personRecords));
      }
    }

    /**
     * Returns the parameters under which a query spends a tenth of the budget, and one row of a
     * person counts.
     */
    public static Privacy of(BigDecimal epsilon, String person) {
      BigDecimal tenth =
          requireEpsilon(epsilon).movePointLeft(1).setScale(DECIMALS, RoundingMode.DOWN);
      return new Privacy(epsilon, tenth.max(LEAST), person, 1);
    }

    /**
     * Checks an amount of budget, and returns it without trailing zeros. Amounts are exact
     * decimals, so no rounding gains or loses any.
     */
    public static BigDecimal requireEpsilon(BigDecimal epsilon) {
      if (epsilon.compareTo(LEAST) < 0
          || epsilon.compareTo(MOST) > 0
          || epsilon.stripTrailingZeros().scale() > DECIMALS) {
        throw new InvalidInputException(
            "An epsilon must be above 0 and at most 1,000,000,000, with at most 9 decimals. A usual"
                + " budget is about 1.");
      }
      return new BigDecimal(epsilon.stripTrailingZeros().toPlainString());
    }

    public Privacy withQueryEpsilon(BigDecimal spent) {
      return new Privacy(epsilon, spent, person, personRecords);
    }

    public Privacy withPersonRecords(int records) {
      return new Privacy(epsilon, queryEpsilon, person, records);
    }
  }

  public Rule {
    if ((requireNonNull(kind) == Kind.PRIVATE) != (privacy != null)) {
      throw new InvalidInputException("The rule 'private', and no other, has terms of privacy.");
    }
    if (kind == Kind.RECORDS && leastGroup != 1) {
      throw new InvalidInputException(
          "The rule 'records' withholds no group. Choose 'aggregates' or 'private'.");
    }
    if (kind != Kind.RECORDS && (leastGroup < 2 || leastGroup > MAX_LEAST_GROUP)) {
      throw new InvalidInputException(
          "The least group must have from 2 to 10,000 records, not %s.".formatted(leastGroup));
    }
  }

  /** Returns the rule that withholds records, and groups of fewer than ten. */
  public static Rule aggregates() {
    return aggregates(DEFAULT_LEAST_GROUP);
  }

  public static Rule aggregates(int leastGroup) {
    return new Rule(Kind.AGGREGATES, leastGroup, null);
  }

  /** Returns the rule of differential privacy, with the defaults of {@link Privacy#of}. */
  public static Rule privately(BigDecimal epsilon, String person) {
    return privately(Privacy.of(epsilon, person));
  }

  public static Rule privately(Privacy privacy) {
    return new Rule(Kind.PRIVATE, DEFAULT_LEAST_GROUP, privacy);
  }

  public Rule withLeastGroup(int records) {
    return new Rule(kind, records, privacy);
  }

  /** Returns the rule in the words of the command that gives it. */
  @Override
  public String toString() {
    return switch (kind) {
      case RECORDS -> "records";
      case AGGREGATES -> "aggregates (least group %s)".formatted(leastGroup);
      case PRIVATE ->
          "private (epsilon %s, query epsilon %s, person %s, person records %s, least group %s)"
              .formatted(
                  requireNonNull(privacy).epsilon().toPlainString(),
                  privacy.queryEpsilon().toPlainString(),
                  Text.quote(privacy.person()),
                  privacy.personRecords(),
                  leastGroup);
    };
  }
}
