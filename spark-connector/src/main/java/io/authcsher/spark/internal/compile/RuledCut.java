package io.authcsher.spark.internal.compile;

import io.authcsher.lake.DeniedException;
import io.authcsher.lake.internal.kernel.query.Recipient;
import io.authcsher.lake.internal.kernel.query.Rules;
import io.authcsher.lake.internal.kernel.scan.TableRead;
import io.authcsher.query.plan.Refusal;
import io.authcsher.spark.internal.compile.cut.CutQuery;
import io.authcsher.spark.internal.compile.remainder.Failures;
import io.authcsher.spark.internal.input.Input;
import io.authcsher.spark.internal.input.InputReads;
import io.authcsher.spark.internal.read.TableReads;
import io.authcsher.spark.internal.rules.Origins;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * A query's cut under the rules of the producers whose files it reads.
 *
 * @param cut absent if Spark can run the query as it is
 */
record RuledCut(Optional<CutQuery> cut, Rules rules) {
  /**
   * Cuts the query again for as long as its cut reads files under a further rule.
   *
   * @param logged true to log a refusal for the producers
   */
  static RuledCut of(
      Dataset<Row> query,
      Optional<CutQuery> free,
      Recipient recipient,
      Rules.Spending spending,
      boolean logged) {
    RuledCut ruled = new RuledCut(free, Rules.NONE);
    while (true) {
      List<TableRead> reads = ruled.readsOf(query);
      Rules rules = recipient.furtherRules(ruled.rules, reads, spending).orElse(null);
      if (rules == null) {
        return ruled;
      }
      try {
        ruled = new RuledCut(CutQuery.of(query, rules), rules);
        ruled.requireSafeguards();
      } catch (Refusal refusal) {
        DeniedException denial =
            recipient.forbidden(reads, String.valueOf(Failures.forUser(refusal).getMessage()));
        throw logged ? recipient.refused(Origins.textOf(query), reads, denial) : denial;
      }
    }
  }

  private List<TableRead> readsOf(Dataset<Row> query) {
    return cut.map(parts -> InputReads.of(parts.inputs())).orElseGet(() -> TableReads.of(query));
  }

  /** Checks the finished cut, so that a rule holds even if the cutter has a fault. */
  private void requireSafeguards() {
    if (cut.isEmpty() || !cut.get().inputs().stream().allMatch(this::obeys)) {
      throw new Refusal(
          "That allows only sums and counts, and the query needs other values of its records."
              + " Select only aggregates and the keys of their groups.");
    }
  }

  private boolean obeys(Input input) {
    return (input instanceof Input.Protected sums && sums.safeguards() != null && !sums.perRecord())
        || TableReads.of(input.rows()).stream().allMatch(read -> rules.of(read.table()).isEmpty());
  }
}
