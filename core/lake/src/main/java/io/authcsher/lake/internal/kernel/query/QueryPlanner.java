package io.authcsher.lake.internal.kernel.query;

import io.authcsher.lake.Origin;
import io.authcsher.lake.internal.consumer.Permission;
import io.authcsher.lake.internal.consumer.Safeguards;
import io.authcsher.lake.internal.consumer.TableReader;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.kernel.scan.TableRead;
import io.authcsher.lake.internal.protocol.piece.Piece;
import io.authcsher.query.split.Census;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Plans one run of a query, and has the key authority clear what it will read. */
record QueryPlanner(
    Settings settings, TableReader consumer, Permission permission, PlannedQuery.Compiled query) {
  // The driver holds one part at a time, in a few copies.
  private static final double PART_BYTES = 32 << 20;

  private static final int MAX_PARTS = 4096;

  PlannedQuery plan(List<TableRead> foreseen, Supplier<List<? extends QueryInput>> inputs) {
    Clearance first = clearance(foreseen);
    List<InputPlan> plans = new ArrayList<>();
    first.check(() -> plans.addAll(plansOf(inputs.get())));
    List<TableRead> reads = plans.stream().flatMap(plan -> plan.reads().stream()).toList();
    // A survey may have found that some files, and so some producers, have no selected record.
    Clearance clearance = reads.equals(foreseen) ? first : clearance(reads);
    Origin origin =
        clearance.origin(consumer.keys().signer().name(), query.text(), reads, notesOn(plans));
    clearance.requireAffordable();
    int parts =
        (int)
            Math.min(
                MAX_PARTS, 1 + plans.stream().mapToDouble(InputPlan::mostBytes).sum() / PART_BYTES);
    Piece.Head head =
        new Piece.Head(
            permission.application(),
            origin,
            parts,
            plans.stream().map(InputPlan::listing).toList(),
            query.remainder());
    return new PlannedQuery(plans, new QueryTasks(settings, plans, head, clearance.asked()));
  }

  private List<InputPlan> plansOf(List<? extends QueryInput> inputs) {
    int shares = inputs.stream().mapToInt(input -> noised(input.sums()).size()).sum();
    List<InputPlan> plans = new ArrayList<>();
    for (QueryInput input : inputs) {
      QueryInput.Sums sums = input.sums();
      plans.add(
          sums == null
              ? new InputPlan.Clear(input)
              : SumsPlan.of(consumer, permission, input, sums, shares));
    }
    return plans;
  }

  /** A rule may have been given or changed since the query was compiled. */
  private Clearance clearance(List<TableRead> reads) {
    Clearance clearance =
        Clearance.of(permission, query.text(), reads, query.released(), query.rules().epsilon());
    if (!clearance.asked().uses().stream().allMatch(query.rules()::covers)) {
      throw clearance.refused(
          permission.forbidden(
              clearance.asked().uses(),
              "The query was compiled under another rule. Ask it again."));
    }
    return clearance;
  }

  private List<String> notesOn(List<InputPlan> plans) {
    List<String> notes = new ArrayList<>(query.rules().notes());
    for (InputPlan plan : plans) {
      if (plan instanceof SumsPlan retrieved) {
        noised(retrieved.sums())
            .forEach(statistic -> notes.add(RuleNotes.onNoise(statistic, plan.listing())));
      }
    }
    return notes.stream().distinct().toList();
  }

  private static List<Census.Statistic> noised(QueryInput.@Nullable Sums sums) {
    Safeguards safeguards = sums == null ? null : sums.safeguards();
    return safeguards == null ? List.of() : safeguards.noised();
  }
}
