package io.authcsher.cli.table;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.cli.common.TableCommand;
import io.authcsher.lake.Upkeep;
import picocli.CommandLine.Command;

/** Runs one of a producer's chores on its own part of a table. */
public abstract class UpkeepCommand extends TableCommand implements Runnable {
  /** Returns what to tell the user. */
  abstract String run(Upkeep upkeep);

  @Override
  public final void run() {
    err().println(run(home.open().producer().upkeep(table)));
  }

  @Command(
      name = "rewrite",
      description = "Compact the producer's small and unbatched files into batched stripes.")
  public static final class Rewrite extends UpkeepCommand {
    @Override
    String run(Upkeep upkeep) {
      return "Replaced %s files of %s.".formatted(upkeep.rewrite(), quote(table));
    }
  }

  @Command(
      name = "retag",
      description =
          "After a rejection, give the producer's files with retired tags a new tag epoch.")
  public static final class Retag extends UpkeepCommand {
    @Override
    String run(Upkeep upkeep) {
      return "Gave new tags to %s files of %s.".formatted(upkeep.retag(), quote(table));
    }
  }

  @Command(
      name = "rekey",
      description = "After a rotation, move the producer's files to its current keys.")
  public static final class Rekey extends UpkeepCommand {
    @Override
    String run(Upkeep upkeep) {
      return "Moved %s files of %s to the current keys. The old ones stay until a vacuum."
          .formatted(upkeep.rekey(), quote(table));
    }
  }

  @Command(
      name = "checkpoint",
      description = "As the table's owner, spare its readers the log up to now.")
  public static final class Checkpoint extends UpkeepCommand {
    @Override
    String run(Upkeep upkeep) {
      upkeep.checkpoint();
      return "Made a checkpoint of %s.".formatted(quote(table));
    }
  }

  @Command(
      name = "scrub",
      description = "Check the table's log, and every stored byte of the producer's files.")
  public static final class Scrub extends UpkeepCommand {
    @Override
    String run(Upkeep upkeep) {
      return "The log of %s and this producer's %s files are intact."
          .formatted(quote(table), upkeep.scrub());
    }
  }
}
