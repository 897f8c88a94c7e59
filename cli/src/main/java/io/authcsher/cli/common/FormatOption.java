package io.authcsher.cli.common;

import picocli.CommandLine.Option;

public final class FormatOption {
  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "table (the default), csv or json.")
  public Output output = Output.TABLE;
}
