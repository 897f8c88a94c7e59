package io.authcsher.lake.internal.kernel.query;

import static io.authcsher.lake.internal.text.Text.quote;
import static java.util.Objects.requireNonNull;

import io.authcsher.lake.DeniedException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.Rule;
import io.authcsher.lake.internal.authority.Asked;
import io.authcsher.lake.internal.common.codec.Options;
import io.authcsher.lake.internal.common.crypto.RandomIds;
import io.authcsher.lake.internal.consumer.Permission;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.lake.internal.table.schema.Column;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rules that a query is compiled under.
 *
 * @param uses those of the query's reads whose rules withhold records
 * @param seed chooses which of a person's rows count
 */
public record Rules(List<Asked.Use> uses, Spending spending, long seed) {
  public static final Rules NONE = new Rules(List.of(), Spending.DEFAULT, 0);

  /** The privacy options of a query, which take the place of the grants' defaults. */
  public record Spending(@Nullable BigDecimal epsilon, @Nullable Integer personRecords) {
    static final Spending DEFAULT = new Spending(null, null);

    public static Spending of(Options options) {
      Integer records = options.integer("personRecords");
      if (records != null && (records < 1 || records > Rule.Privacy.MAX_PERSON_RECORDS)) {
        throw new InvalidInputException("The option 'personRecords' must be from 1 to 1,000,000.");
      }
      String epsilon = options.text("epsilon");
      try {
        return new Spending(
            epsilon == null ? null : Rule.Privacy.requireEpsilon(new BigDecimal(epsilon.strip())),
            records);
      } catch (NumberFormatException e) {
        throw new InvalidInputException("The option 'epsilon' must be a number, such as 0.5.");
      }
    }
  }

  /** Returns these rules, and those of some more uses. */
  Rules with(List<Asked.Use> more, Spending asked) {
    return new Rules(
        Stream.concat(uses.stream(), more.stream().filter(use -> !covers(use)))
            .map(use -> new Asked.Use(use.table(), use.producer(), use.rule(), List.of()))
            .distinct()
            .toList(),
        asked,
        RandomIds.next().getLeastSignificantBits());
  }

  /** Returns true if a query that obeys these rules obeys that of the use. */
  boolean covers(Asked.Use use) {
    return !Permission.isRuled(use)
        || uses.contains(new Asked.Use(use.table(), use.producer(), use.rule(), List.of()));
  }

  public boolean isEmpty() {
    return uses.isEmpty();
  }

  public List<Rule> of(Snapshot table) {
    return uses.stream()
        .filter(use -> use.table().equals(table.head().location()))
        .map(use -> requireNonNull(use.rule()))
        .toList();
  }

  /** Returns the present names of the clear columns that say whose a table's records are. */
  public List<String> personsOf(Snapshot table) {
    return of(table).stream()
        .flatMap(rule -> Stream.ofNullable(rule.privacy()))
        .map(privacy -> personOf(table, privacy.person()))
        .distinct()
        .toList();
  }

  /** Returns what the query spends of each budget, or null if no rule has one. */
  public @Nullable BigDecimal epsilon() {
    return privacies()
        .map(privacy -> Objects.requireNonNullElse(spending.epsilon, privacy.queryEpsilon()))
        .min(BigDecimal::compareTo)
        .orElse(null);
  }

  /**
   * Returns how many rows of one person count. Any number is safe, since the noise grows with it.
   */
  public int personRecords() {
    return Objects.requireNonNullElse(
        spending.personRecords, privacies().mapToInt(Rule.Privacy::personRecords).max().orElse(1));
  }

  /** Returns what the rules do to an answer, in sentences. */
  public List<String> notes() {
    List<String> notes = new ArrayList<>();
    uses.stream()
        .mapToInt(use -> requireNonNull(use.rule()).leastGroup())
        .max()
        .ifPresent(least -> notes.add(RuleNotes.onSmallGroups(least)));
    BigDecimal epsilon = epsilon();
    if (epsilon != null) {
      notes.add(RuleNotes.onPrivacy(personRecords(), epsilon));
    }
    return notes;
  }

  private Stream<Rule.Privacy> privacies() {
    return uses.stream().flatMap(use -> Stream.ofNullable(requireNonNull(use.rule()).privacy()));
  }

  private static String personOf(Snapshot table, String storedName) {
    return table.schema().ids().stream()
        .map(table.schema()::column)
        .filter(column -> column.storedName().equalsIgnoreCase(storedName))
        .filter(column -> column.role() != Column.Role.PROTECTED)
        .map(Column::name)
        .findFirst()
        .orElseThrow(
            () ->
                new DeniedException(
                    "The rule for table %s tells persons by the clear column %s, which this version lacks. Ask the producer to grant the table again."
                        .formatted(quote(table.head().location()), quote(storedName))));
  }
}
