package io.authcsher.cli;

import io.authcsher.lake.internal.authority.Role;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "grants", description = "List the grants that this producer has given.")
final class ListGrants extends Subcommand implements Callable<Integer> {
  @Mixin private final FormatOption format = new FormatOption();
  @Mixin private final HomeOption home = new HomeOption();

  @Override
  public Integer call() throws IOException {
    format.output.print(
        out(),
        List.of("to", "may", "table", "columns", "expires"),
        home.wiring().registry(Role.PRODUCER).authority().ownGrants().stream()
            .map(
                grant ->
                    new Object[] {
                      grant.grantee().name(),
                      grant.grantee().role() == Role.PRODUCER ? "write" : "read",
                      Objects.requireNonNullElse(grant.table(), "all"),
                      grant.columns() == null ? "all" : String.join(", ", grant.columns()),
                      grant.expiresMillis() == null
                          ? "never"
                          : grant.isSuspended()
                              ? "suspended"
                              : Instant.ofEpochMilli(grant.expiresMillis())
                    })
            .toList());
    return 0;
  }
}
