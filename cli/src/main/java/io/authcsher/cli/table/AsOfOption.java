package io.authcsher.cli.table;

import io.authcsher.lake.internal.table.log.AsOf;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

final class AsOfOption {
  @Option(
      names = "--as-of",
      paramLabel = "VERSION|TIME",
      description = "Read an earlier version, by its number or by a time in UTC.")
  private @Nullable String when;

  AsOf get() {
    return when == null ? AsOf.LATEST : AsOf.parse(when);
  }
}
