package io.authcsher.spark.internal.rules;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.DeniedException;
import io.authcsher.lake.Rule;
import io.authcsher.lake.internal.authority.Asked;
import io.authcsher.lake.internal.consumer.Permission;
import io.authcsher.spark.internal.read.TableReads;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One run of a query before the key authority, which logs it and charges its budgets. */
public record Clearance(Permission permission, Asked asked) {
  public static Clearance of(
      Permission permission,
      String query,
      List<TableReads.Read> reads,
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
  public static List<Asked.Use> usesOf(Permission permission, List<TableReads.Read> reads) {
    Set<List<String>> read = new HashSet<>();
    for (TableReads.Read scan : reads) {
      scan.files()
          .forEach(file -> read.add(List.of(scan.table().head().location(), file.producer())));
    }
    return TableReads.sourcesOf(reads).stream()
        .flatMap(source -> permission.usesOf(source).stream())
        .filter(use -> read.contains(List.of(use.table(), use.producer())))
        .toList();
  }

  /** Logs a refusal, and returns it. */
  public DeniedException refused(DeniedException refusal) {
    permission.registry().queries().refused(asked, String.valueOf(refusal.getMessage()));
    return refusal;
  }

  /** Runs a check, and logs it if that denies the query. */
  public void check(Runnable check) {
    try {
      check.run();
    } catch (DeniedException refusal) {
      throw refused(refusal);
    }
  }

  /**
   * Spares a query that no budget could pay for its retrieval. The charge itself comes after that.
   */
  public void requireAffordable() {
    for (Asked.Use use : asked.uses()) {
      Rule.Privacy privacy = use.rule() == null ? null : use.rule().privacy();
      if (privacy != null
          && permission
                  .registry()
                  .queries()
                  .budgetLeft(asked.application(), use.producer(), use.table(), privacy)
                  .compareTo(requireNonNull(asked.epsilon()))
              < 0) {
        // The authority refuses it, unless this charge was made before a restart.
        release();
        return;
      }
    }
  }

  /** Returns only if the result may leave. */
  public void release() {
    if (!asked.uses().isEmpty()) {
      permission.registry().queries().release(asked);
    }
  }
}
