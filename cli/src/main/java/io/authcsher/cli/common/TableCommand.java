package io.authcsher.cli.common;

import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Gives a command the one table that it works on. */
@SuppressWarnings("NullAway.Init") // picocli sets the field.
public abstract class TableCommand extends Subcommand {
  @Parameters(paramLabel = "TABLE", description = HomeOption.LOCATION)
  protected String table;

  @Mixin protected final HomeOption home = new HomeOption();
}
