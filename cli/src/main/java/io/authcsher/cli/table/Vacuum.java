package io.authcsher.cli.table;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.cli.common.HomeOption;
import io.authcsher.cli.common.Subcommand;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.Upkeep;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.common.codec.Times;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.text.Text;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "vacuum",
    description = "Delete the producer's files that no recent version needs, or old seals.")
public final class Vacuum extends Subcommand implements Runnable {
  @Parameters(paramLabel = "TABLE", arity = "0..1")
  private @Nullable String table;

  @Option(
      names = "--seals",
      description = "Expire the consumer's seals instead. Their results can then never be opened.")
  private boolean seals;

  @Option(
      names = "--retention",
      paramLabel = "DURATION",
      description = "How far back to keep, such as 12h. Default: 7d.")
  private String retention = "7d";

  @Option(
      names = "--dry-run",
      description = "List a table's objects that would go, and delete nothing.")
  private boolean dryRun;

  @Option(
      names = "--abandon-unacknowledged",
      description =
          "Also give up commits that a crashed writer left. Never use it with a copy of a home.")
  private boolean abandons;

  @Mixin private final HomeOption home = new HomeOption();

  @Override
  public void run() {
    Duration kept = Times.duration(retention);
    if (seals == (table != null) || (seals && dryRun)) {
      throw new InvalidInputException("Give a TABLE, or else --seals without --dry-run.");
    }
    if (table == null) {
      Wiring wiring = home.wiring();
      err()
          .printf(
              "Deleted %s seals.%n",
              wiring
                  .seals(wiring.registry(Role.CONSUMER))
                  .expire(wiring.clock().instant().minus(kept)));
    } else if (dryRun) {
      upkeepOf(table)
          .vacuumable(kept)
          .forEach(name -> out().println(Text.printable(name, Integer.MAX_VALUE)));
    } else {
      err()
          .printf("Deleted %s objects of %s.%n", upkeepOf(table).vacuum(kept).size(), quote(table));
    }
  }

  private Upkeep upkeepOf(String name) {
    Upkeep upkeep = home.open().producer().upkeep(name);
    return abandons ? upkeep.abandoningUnacknowledged() : upkeep;
  }
}
