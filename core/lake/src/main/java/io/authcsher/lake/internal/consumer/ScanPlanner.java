package io.authcsher.lake.internal.consumer;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.he.Context;
import io.authcsher.he.Reconstruction;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.authority.KeyInfo;
import io.authcsher.lake.internal.consumer.ScanPlan.Part;
import io.authcsher.lake.internal.consumer.evaluate.ApproximateEvaluation;
import io.authcsher.lake.internal.protocol.value.Bounds;
import io.authcsher.lake.internal.protocol.value.TwinDemand;
import io.authcsher.lake.internal.protocol.wire.Target;
import io.authcsher.lake.internal.scheme.parameters.ExactPlanner;
import io.authcsher.lake.internal.scheme.parameters.Planner;
import io.authcsher.lake.internal.table.encoding.Encoding;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.lake.internal.table.schema.Schema;
import io.authcsher.query.lower.Factor;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Chooses a scan's key and parameters, and refuses before any task starts whatever can be known to
 * fail.
 */
record ScanPlanner(Permission permission) {
  private static final long MAX_ROW_BYTES = 512 << 20;

  // These hold a sum of 2^40 records of 64 bits, or of their squares, at quite different scales.
  private static final int COMBINED_PRIMES = 3;
  private static final int COMBINED_PRIMES_FOR_SQUARES = 5;

  /** The demands, by column id, matter only if the read names no precision. */
  ScanPlan plan(
      Snapshot snapshot,
      List<DataFile> files,
      ReadOptions options,
      List<Integer> columns,
      IntFunction<TwinDemand> demands) {
    Schema schema = snapshot.schema();
    Map<Integer, Set<Encoding>> encodings = permission.admit(snapshot, files, columns).encodings();
    if (!encodings.isEmpty()) {
      permission.requireRecords(permission.usesOf(snapshot, files, columns));
    }
    int depth = options.depthOrDefault();
    KeyInfo key = keyFor(depth, options.exact(), options.bootstrap());
    boolean sums = options.view() == ReadOptions.View.SUMS;
    long records = files.stream().mapToLong(DataFile::records).sum();

    List<Part> parts = new ArrayList<>();
    if (options.exact()) {
      int primes =
          primesFor(encodings.values().stream().flatMap(Set::stream).toList(), records, depth);
      parts.add(new Part(exactTarget(key, depth), each(encodings.keySet().stream(), id -> primes)));
    } else {
      // A function takes one more level if its input allows NULL, so a read that names no depth
      // gets a spare one.
      boolean spares =
          options.depth() == null
              && !sums
              && key.depth() > depth
              && encodings.values().stream().flatMap(Set::stream).anyMatch(Encoding::nullable);
      parts.add(
          new Part(
              new Target(
                  key.application(), key.id(), Planner.limbsFor(spares ? depth + 1 : depth), 0),
              each(
                  encodings.keySet().stream()
                      .filter(id -> !options.hasTwins() || demands.apply(id).approximate()),
                  id -> 1)));
    }
    if (options.hasTwins()) {
      parts.add(exactTwins(key, encodings, demands, records, !sums && depth > 0));
    }

    // Blocks stay the same whichever columns and twins are selected. Sums need only the groups that
    // are seen.
    List<Integer> groupBy =
        options.scalarColumns(schema).stream().filter(id -> !sums || columns.contains(id)).toList();
    List<Part> used = parts.stream().filter(part -> !part.ciphertexts().isEmpty()).toList();
    int slots = (sums && !used.isEmpty() ? used : parts).get(0).target().slots(key.context());
    ScanPlan plan =
        new ScanPlan(
            snapshot.table(),
            key.application(),
            used,
            options.hasTwins(),
            slots,
            columns,
            encodings,
            groupBy,
            options.picks(schema),
            sums);
    if (!options.exact() && options.maxError() != null) {
      requirePrecision(plan, options.maxError(), key.context());
    }
    requireRowFits(plan, key.context());
    return plan;
  }

  /** The twins share the approximate read's key. If that is too shallow, he_var says so. */
  private static Part exactTwins(
      KeyInfo key,
      Map<Integer, Set<Encoding>> encodings,
      IntFunction<TwinDemand> demands,
      long records,
      boolean multiplies) {
    boolean keyIsDeep = key.depth() >= Planner.depthOf(ExactPlanner.limbsFor(1));
    boolean deep = false;
    Map<Integer, Integer> primes = new TreeMap<>();
    for (Map.Entry<Integer, Set<Encoding>> column : encodings.entrySet()) {
      TwinDemand demand = demands.apply(column.getKey());
      if (demand.exact()) {
        boolean squares = demand.squares() && multiplies && keyIsDeep;
        int fewest =
            !demand.combined() ? 1 : squares ? COMBINED_PRIMES_FOR_SQUARES : COMBINED_PRIMES;
        primes.put(
            column.getKey(),
            Math.max(fewest, primesFor(column.getValue(), records, squares ? 1 : 0)));

        deep = deep || squares;
      }
    }
    return new Part(exactTarget(key, deep ? 1 : 0), primes);
  }

  private KeyInfo keyFor(int depth, boolean exact, boolean bootstraps) {
    Planner.requireDepth(depth);
    return permission
        .registry()
        .applications()
        .cheapestKey(permission.application(), Planner.depthOf(limbsFor(depth, exact)), bootstraps);
  }

  private static Target exactTarget(KeyInfo key, int depth) {
    return new Target(key.application(), key.id(), ExactPlanner.limbsFor(depth), 0).under(0);
  }

  private static int limbsFor(int depth, boolean exact) {
    return exact ? ExactPlanner.limbsFor(depth) : Planner.limbsFor(depth);
  }

  private static Map<Integer, Integer> each(Stream<Integer> columns, UnaryOperator<Integer> count) {
    return columns.collect(Collectors.toMap(id -> id, count, Math::max, TreeMap::new));
  }

  private static int primesFor(Collection<Encoding> encodings, long records, int depth) {
    // Adding numbers brings them to the finest scale among them.
    int finest = encodings.stream().mapToInt(Encoding::scale).max().orElse(0);
    double magnitude =
        BigDecimal.valueOf(encodings.stream().mapToDouble(Encoding::magnitude).max().orElse(1))
            .scaleByPowerOfTen(finest)
            .doubleValue();
    return ExactPlanner.schemesFor(records, magnitude, depth).size();
  }

  private static void requirePrecision(ScanPlan plan, double maxError, Context context) {

    for (int id : plan.encodings().keySet()) {
      Bounds bounds =
          ApproximateEvaluation.shapeOf(Factor.of(Factor.Kind.VALUE, id), plan.stored(), context);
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
    long bytes = 0;
    for (Part part : plan.parts()) {
      Target target = part.target();
      long ciphertexts =
          plan.measures(part).stream().mapToInt(measure -> plan.ciphertextsOf(measure, part)).sum();
      bytes +=
          ciphertexts
              * context.wireBytes(
                  target.limbs() - (target.isExact() ? 0 : Reconstruction.LIMBS_USED));
    }
    if (bytes > MAX_ROW_BYTES) {
      throw new InvalidInputException(
          "A row of these columns would take %s MB, and the limit is %s MB. Select fewer protected columns, or read with a smaller depth%s."
              .formatted(
                  bytes >> 20,
                  MAX_ROW_BYTES >> 20,
                  plan.twins() ? " or precision=approximate" : ""));
    }
  }
}
