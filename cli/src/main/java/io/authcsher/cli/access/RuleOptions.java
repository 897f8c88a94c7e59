package io.authcsher.cli.access;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.Rule;
import java.math.BigDecimal;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Builds the rule that a grant names. */
final class RuleOptions {
  @Option(
      names = "--rule",
      paramLabel = "RULE",
      description = {
        "What the application may learn. records: anything. aggregates: no record and no small"
            + " group, which stops accidents and not a determined analyst. private: noised answers,"
            + " within a budget.",
        "Default: the earlier grant's rule, or else aggregates for an application in another home"
            + " and records for one in this home."
      })
  private Rule.@Nullable Kind kind;

  @Option(
      names = "--least-group",
      paramLabel = "N",
      description =
          "Groups of fewer records are withheld. Default: 10, or the earlier grant's if that is"
              + " more.")
  private @Nullable Integer leastGroup;

  @Option(
      names = "--epsilon",
      paramLabel = "E",
      description = "For private: the whole budget, including what has been spent.")
  private @Nullable BigDecimal epsilon;

  @Option(
      names = "--query-epsilon",
      paramLabel = "E",
      description = "For private: what a query spends unless it asks otherwise. Default: a tenth.")
  private @Nullable BigDecimal queryEpsilon;

  @Option(
      names = "--person",
      paramLabel = "COLUMN",
      description = "For private: the clear column that says whose record it is.")
  private @Nullable String person;

  @Option(
      names = "--person-records",
      paramLabel = "N",
      description =
          "For private: the rows of one person that count, unless a query asks otherwise. Default:"
              + " 1.")
  private @Nullable Integer personRecords;

  /** Returns the rule that the options name, given that of the grant which is being replaced. */
  Optional<Rule> rule(Optional<Rule> earlier) {
    if (kind != Rule.Kind.PRIVATE
        && Stream.of(epsilon, queryEpsilon, person, personRecords).anyMatch(Objects::nonNull)) {
      throw new InvalidInputException(
          "--epsilon, --query-epsilon, --person and --person-records go with --rule private. Give"
              + " the whole rule, since it replaces the earlier one.");
    }
    if (kind == null || kind == Rule.Kind.RECORDS) {
      if (leastGroup != null) {
        throw new InvalidInputException(
            "--least-group goes with --rule aggregates or --rule private.");
      }
      return kind == null ? Optional.empty() : Optional.of(Rule.RECORDS);
    }
    return Optional.of(
        new Rule(
            kind,
            Objects.requireNonNullElse(
                leastGroup,
                earlier
                    .map(Rule::leastGroup)
                    .filter(least -> least > Rule.DEFAULT_LEAST_GROUP)
                    .orElse(Rule.DEFAULT_LEAST_GROUP)),
            kind == Rule.Kind.PRIVATE ? privacy() : null));
  }

  private Rule.Privacy privacy() {
    if (epsilon == null || person == null) {
      throw new InvalidInputException(
          "--rule private needs a budget and a clear column, such as: --epsilon 1 --person"
              + " patient_id");
    }
    Rule.Privacy usual = Rule.Privacy.of(epsilon, person);
    return usual
        .withQueryEpsilon(Objects.requireNonNullElse(queryEpsilon, usual.queryEpsilon()))
        .withPersonRecords(Objects.requireNonNullElse(personRecords, usual.personRecords()));
  }
}
