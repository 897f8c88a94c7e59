package io.authcsher.lake.internal.consumer;

import static io.authcsher.lake.internal.codec.Text.quote;

import io.authcsher.he.Context;
import io.authcsher.he.IntegerScheme;
import io.authcsher.he.Reconstruction;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.authority.KeyInfo;
import io.authcsher.lake.internal.consumer.evaluate.ApproximateEvaluation;
import io.authcsher.lake.internal.consumer.evaluate.Columns;
import io.authcsher.lake.internal.encoding.Encoding;
import io.authcsher.lake.internal.format.DataFile;
import io.authcsher.lake.internal.format.Schema;
import io.authcsher.lake.internal.format.Snapshot;
import io.authcsher.lake.internal.plan.ExactPlanner;
import io.authcsher.lake.internal.plan.Planner;
import io.authcsher.lake.internal.value.Bounds;
import io.authcsher.lake.internal.wire.Target;
import io.authcsher.query.lower.Factor;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Chooses a scan's key and parameters, and refuses before any task starts whatever can be known to
 * fail.
 */
record ScanPlanner(Permission permission) {
  private static final long MAX_ROW_BYTES = 512 << 20;

  ScanPlan plan(
      Snapshot snapshot, List<DataFile> files, ReadOptions options, List<Integer> columns) {
    Schema schema = snapshot.schema();
    Map<Integer, Set<Encoding>> encodings = permission.admit(snapshot, files, columns).encodings();
    int depth = options.depthOrDefault();
    KeyInfo key = keyFor(depth, options.exact(), options.bootstrap());
    List<Target> targets =
        targets(key, depth, options.exact() ? moduli(files, encodings, depth) : List.of());
    boolean sums = options.view() == ReadOptions.View.SUMS;
    // Blocks stay the same whichever columns are selected. Sums need only the groups that are seen.
    List<Integer> groupBy =
        options.scalarColumns(schema).stream().filter(id -> !sums || columns.contains(id)).toList();
    ScanPlan plan =
        new ScanPlan(
            snapshot.table(), targets, columns, encodings, groupBy, options.picks(schema), sums);
    requirePrecision(plan, options.maxError(), key.context());
    requireRowFits(plan, key.context());
    return plan;
  }

  private KeyInfo keyFor(int depth, boolean exact, boolean bootstraps) {
    Planner.requireDepth(depth);
    return permission
        .registry()
        .applications()
        .cheapestKey(permission.application(), Planner.depthOf(limbsFor(depth, exact)), bootstraps);
  }

  /** Without moduli, one for CKKS. */
  private static List<Target> targets(KeyInfo key, int depth, List<IntegerScheme> moduli) {
    return (moduli.isEmpty() ? Stream.of(0L) : moduli.stream().map(IntegerScheme::modulus))
        .map(
            modulus ->
                new Target(
                    key.application(), key.id(), limbsFor(depth, !moduli.isEmpty()), modulus))
        .toList();
  }

  private static int limbsFor(int depth, boolean exact) {
    return exact ? ExactPlanner.limbsFor(depth) : Planner.limbsFor(depth);
  }

  private static List<IntegerScheme> moduli(
      List<DataFile> files, Map<Integer, Set<Encoding>> encodings, int depth) {
    // Adding columns brings them to the finest scale among them.
    List<Encoding> all = encodings.values().stream().flatMap(Set::stream).toList();
    double magnitude =
        all.stream().mapToDouble(Encoding::magnitude).max().orElse(1)
            * Math.pow(10, all.stream().mapToInt(Encoding::scale).max().orElse(0));
    return ExactPlanner.schemesFor(
        files.stream().mapToLong(DataFile::records).sum(), magnitude, depth);
  }

  private static void requirePrecision(ScanPlan plan, double maxError, Context context) {
    if (plan.target().isExact()) {
      return;
    }
    for (int id : plan.encodings().keySet()) {
      Bounds bounds =
          ApproximateEvaluation.shapeOf(
              Factor.of(Factor.Kind.VALUE, id), new Columns(plan.encodings()), context);
      // Rounding the answer can double the error.
      if (2 * bounds.error() > maxError) {
        throw new InvalidInputException(
            String.format(
                Locale.ROOT,
                "A value of column %s can be off by %.2g, which misses the option 'precision'."
                    + " Store it with tighter bounds, or read with precision=exact.",
                quote(plan.table().schema().column(id).name()),
                2 * bounds.error()));
      }
    }
  }

  private static void requireRowFits(ScanPlan plan, Context context) {
    Target target = plan.target();
    long terms = plan.measures().size();
    long bytes =
        terms
            * plan.targets().size()
            * context.wireBytes(
                target.limbs() - (target.isExact() ? 0 : Reconstruction.LIMBS_USED));
    if (bytes > MAX_ROW_BYTES) {
      throw new InvalidInputException(
          "A row of these columns would take %s MB, and the limit is %s MB. Select fewer protected columns, or read with a smaller depth."
              .formatted(bytes >> 20, MAX_ROW_BYTES >> 20));
    }
  }
}
