package io.authcsher.cli.access;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.cli.common.HomeOption;
import io.authcsher.cli.common.Subcommand;
import io.authcsher.lake.Grants;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.Producer;
import io.authcsher.lake.Rule;
import io.authcsher.lake.internal.common.codec.Options;
import io.authcsher.lake.internal.common.codec.Times;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Changes one of a producer's grants. */
@SuppressWarnings("NullAway.Init") // picocli sets the field.
public abstract class GrantCommand extends Subcommand implements Runnable {
  @Parameters(
      index = "0",
      paramLabel = "NAME",
      description = "An application, or with --writer a producer.")
  String grantee;

  @Parameters(index = "1", arity = "0..1", paramLabel = "TABLE")
  @Nullable String table;

  @Option(names = "--all-tables", description = "In place of a table, future ones included.")
  private boolean allTables;

  @Option(
      names = "--writer",
      description = "For writing to a table that this producer owns, and not for reading.")
  boolean writer;

  @Mixin private final HomeOption home = new HomeOption();

  abstract void change(Grants grants);

  @Override
  public final void run() {
    if (allTables == (table != null)) {
      throw new InvalidInputException("Give either a TABLE or --all-tables.");
    }
    Producer producer = home.open().producer();
    change(table == null ? producer.grantsOnAllTables() : producer.grants(table));
  }

  @Command(
      name = "grant",
      description =
          "Let an application have results over this producer's records, or another producer"
              + " write.",
      footer = {
        "%nExamples:",
        "  authcsher grant research patients --columns age,cost --expires 90d",
        "  authcsher grant research patients --rule private --epsilon 1 --person patient_id",
        "  authcsher grant --writer hillside patients"
      })
  public static final class Give extends GrantCommand {
    @Option(
        names = "--columns",
        paramLabel = "a,b",
        description = "The protected columns that it may use. Default: all.")
    private @Nullable String columns;

    @Option(
        names = "--expires",
        paramLabel = "WHEN",
        description = "A duration such as 30d, or a time in UTC. Default: never.")
    private @Nullable String expires;

    @Mixin private final RuleOptions rule = new RuleOptions();

    @Override
    void change(Grants grants) {
      grants = rule.rule(grants.ruleOf(grantee)).map(grants::withRule).orElse(grants);
      if (expires != null) {
        grants = grants.withExpiry(Times.deadline(expires, Instant.now()));
      }
      if (columns != null) {
        grants =
            grants.withColumns(
                Objects.requireNonNull(new Options(Map.of("columns", columns)).names("columns")));
      }
      if (writer) {
        grants.allowWriting(grantee);
      } else {
        grants.allowReading(grantee);
      }
      err().printf("%s has the grant, in place of any earlier one.%n", quote(grantee));
      if (!writer) {
        grants.ruleOf(grantee).ifPresent(this::explain);
      }
    }

    private void explain(Rule given) {
      String meaning =
          switch (given.kind()) {
            case RECORDS -> "The application can read single records.";
            case AGGREGATES ->
                "That stops accidents, and not a determined analyst, who can subtract one answer"
                    + " from another. --rule private holds against one, and --rule records lifts"
                    + " the limit.";
            case PRIVATE -> "Answers are noised, and end when the budget is spent.";
          };
      err().printf("Its rule is %s. %s%n", given, meaning);
    }
  }

  @Command(name = "revoke", description = "End a grant.")
  public static final class Revoke extends GrantCommand {
    @Override
    void change(Grants grants) {
      if (writer) {
        grants.revokeWriting(grantee);
      } else {
        grants.revokeReading(grantee);
      }
      err()
          .println(
              "Revoked. It can take five seconds to reach every party. A new grant can be given at"
                  + " once.");
    }
  }
}
