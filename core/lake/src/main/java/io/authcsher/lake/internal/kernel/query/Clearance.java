package io.authcsher.lake.internal.kernel.query;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.DeniedException;
import io.authcsher.lake.Origin;
import io.authcsher.lake.Rule;
import io.authcsher.lake.internal.authority.Asked;
import io.authcsher.lake.internal.consumer.Permission;
import io.authcsher.lake.internal.kernel.scan.TableRead;
import java.math.BigDecimal;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One run of a query before the key authority, which logs it and charges its budgets. */
record Clearance(Permission permission, Asked asked) {
  static Clearance of(
      Permission permission,
      String query,
      List<TableRead> reads,
      String released,
      @Nullable BigDecimal epsilon) {
    RunIds request = RunIds.current();
    return new Clearance(
        permission,
        new Asked(
            request.charge(),
            request.id(),
            permission.application(),
            query,
            released,
            epsilon,
            usesOf(permission, reads)));
  }

  /** Returns a use for each producer of a file that is read. An owner without one has no say. */
  static List<Asked.Use> usesOf(Permission permission, List<TableRead> reads) {
    Set<List<String>> read = new HashSet<>();
    for (TableRead scan : reads) {
      scan.files()
          .forEach(file -> read.add(List.of(scan.table().head().location(), file.producer())));
    }
    return TableRead.sourcesOf(reads).stream()
        .flatMap(source -> permission.usesOf(source).stream())
        .filter(use -> read.contains(List.of(use.table(), use.producer())))
        .toList();
  }

  /** Logs a refusal, and returns it. */
  DeniedException refused(DeniedException refusal) {
    permission.registry().queries().refused(asked, String.valueOf(refusal.getMessage()));
    return refusal;
  }

  /** Runs a check, and logs it if that denies the query. */
  void check(Runnable check) {
    try {
      check.run();
    } catch (DeniedException refusal) {
      throw refused(refusal);
    }
  }

  /** Returns the origin of a run that starts now, once the application's grants allow its reads. */
  Origin origin(String consumer, String query, List<TableRead> reads, List<String> notes) {
    List<Origin.Source> sources = TableRead.sourcesOf(reads);
    check(() -> sources.forEach(permission::requireGrants));
    return new Origin(
        asked.request(),
        consumer,
        permission.registry().clock().instant().truncatedTo(ChronoUnit.MILLIS),
        query,
        sources,
        notes,
        asked.epsilon() != null);
  }

  /**
   * Spares a query that no budget could pay for its retrieval. The charge itself comes after that.
   */
  void requireAffordable() {
    for (Asked.Use use : asked.uses()) {
      Rule.Privacy privacy = use.rule() == null ? null : use.rule().privacy();
      if (privacy != null
          && permission
                  .registry()
                  .queries()
                  .budgetLeft(asked.application(), use.producer(), use.table(), privacy)
                  .compareTo(requireNonNull(asked.epsilon()))
              < 0) {
        // This has the authority refuse and log the query, unless it was charged before a restart.
        release();
        return;
      }
    }
  }

  /** Returns only if the result may leave. */
  void release() {
    if (!asked.uses().isEmpty()) {
      permission.registry().queries().release(asked);
    }
  }
}
