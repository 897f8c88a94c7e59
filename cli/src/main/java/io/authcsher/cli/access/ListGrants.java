package io.authcsher.cli.access;

import io.authcsher.cli.common.FormatOption;
import io.authcsher.cli.common.HomeOption;
import io.authcsher.cli.common.Subcommand;
import io.authcsher.lake.Rule;
import io.authcsher.lake.internal.authority.Grant;
import io.authcsher.lake.internal.authority.Registry;
import io.authcsher.lake.internal.authority.Role;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "grants", description = "List the grants that this producer has given.")
public final class ListGrants extends Subcommand implements Callable<Integer> {
  @Mixin private final FormatOption format = new FormatOption();
  @Mixin private final HomeOption home = new HomeOption();

  @Override
  public Integer call() throws IOException {
    Registry registry = home.wiring().registry(Role.PRODUCER);
    format.output.print(
        out(),
        List.of(
            "to",
            "may",
            "table",
            "columns",
            "expires",
            "rule",
            "least_group",
            "person",
            "person_records",
            "query_epsilon",
            "epsilon",
            "epsilon_left"),
        registry.authority().ownGrants().stream().map(grant -> rowOf(grant, registry)).toList());
    return 0;
  }

  private static @Nullable Object[] rowOf(Grant grant, Registry registry) {
    boolean writes = grant.grantee().role() == Role.PRODUCER;
    String table = Objects.requireNonNullElse(grant.table(), "all");
    Rule.Privacy privacy = grant.rule().privacy();
    return new @Nullable Object[] {
      grant.grantee().name(),
      writes ? "write" : "read",
      table,
      grant.columns() == null ? "all" : String.join(", ", grant.columns()),
      grant.expiresMillis() == null
          ? "never"
          : grant.isSuspended() ? "suspended" : Instant.ofEpochMilli(grant.expiresMillis()),
      writes ? null : grant.rule().kind().name().toLowerCase(Locale.ROOT),
      grant.isRuled() ? grant.rule().leastGroup() : null,
      privacy == null ? null : privacy.person(),
      privacy == null ? null : privacy.personRecords(),
      privacy == null ? null : privacy.queryEpsilon(),
      privacy == null ? null : privacy.epsilon(),
      privacy == null
          ? null
          : registry.queries().budgetLeft(grant.grantee().name(), grant.producer(), table, privacy)
    };
  }
}
