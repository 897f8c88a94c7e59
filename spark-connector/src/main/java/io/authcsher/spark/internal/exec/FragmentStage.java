package io.authcsher.spark.internal.exec;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.consumer.FragmentPlan;
import io.authcsher.lake.internal.consumer.Permission;
import io.authcsher.lake.internal.consumer.Safeguards;
import io.authcsher.lake.internal.consumer.TableFragment;
import io.authcsher.lake.internal.consumer.TableReader;
import io.authcsher.lake.internal.consumer.arrange.Batcher;
import io.authcsher.lake.internal.consumer.arrange.ClearInput;
import io.authcsher.lake.internal.consumer.release.Outbox;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.protocol.piece.CountLock;
import io.authcsher.lake.internal.protocol.piece.Listing;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.query.lower.Factor;
import io.authcsher.query.lower.Polynomial;
import io.authcsher.spark.internal.catalyst.SparkTypes;
import io.authcsher.spark.internal.input.Input;
import io.authcsher.spark.internal.input.InputReads;
import io.authcsher.spark.internal.session.Sessions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Plans the retrieval of a protected input, from the table's metadata or else from a survey. */
record FragmentStage(
    SparkSession spark,
    Settings settings,
    FragmentPlan plan,
    List<TableFragment.Side> sides,
    List<@Nullable ValueType> inputTypes,
    JavaRDD<InternalRow> rows,
    double keyBytes)
    implements Stage {

  private static final int SUMS_BYTES = 420_000;
  private static final int SEAL_BYTES = 8 << 20;
  private static final int SLOTS = 1 << 14;
  private static final int GROUP_BYTES = 48;
  private static final int MIN_SAMPLED_RECORDS = 1 << 14;
  private static final int SAMPLED_KEYS = 1024;

  /** A query's epsilon is divided into that many shares, one for each of its noised statistics. */
  static FragmentStage of(
      SparkSession spark,
      Settings settings,
      TableReader consumer,
      Permission permission,
      Input.Protected input,
      int shares) {
    List<Snapshot> tables = input.tables();
    int firstKey = FragmentTask.firstKey(tables.size());
    StructType schema = input.records().schema();
    int firstInput = firstKey + input.keys();
    List<@Nullable ValueType> types = usedInputs(input, firstInput);
    JavaRDD<InternalRow> rows = RecordOrder.rowsOf(spark, input);

    List<TableFragment.Side> sides = InputReads.scannedSides(input);
    long records = tables.get(0).records();
    List<ClearInput> inputs = new ArrayList<>(Collections.nCopies(types.size(), ClearInput.FLAG));
    boolean needsSurvey =
        input.reordered()
            || !permission.allows(tables.get(0), sides.get(0).files(), input.columnsOf(0));
    for (int at = 0; at < types.size() && !needsSurvey; at++) {
      if (isNumber(types.get(at))) {
        OptionalDouble largest = StoredRanges.largest(input, firstInput + at);
        needsSurvey = largest.isEmpty();
        if (largest.isPresent()) {
          int decimals = requireNonNull(types.get(at)).scale();
          inputs.set(at, ClearInput.ofDecimals(largest.getAsDouble(), decimals));
        }
      }
    }
    if (needsSurvey) {
      Survey survey = Survey.of(rows, tables.size(), firstInput, types);
      sides =
          IntStream.range(0, tables.size())
              .mapToObj(side -> survey.side(side, tables.get(side)))
              .toList();
      records = survey.records();
      for (int at = 0; at < types.size(); at++) {
        if (isNumber(types.get(at))) {
          inputs.set(at, survey.input(at, requireNonNull(types.get(at))));
        }
      }
    }
    Safeguards safeguards = input.safeguards();
    TableFragment fragment =
        new TableFragment(
            KeyColumns.typesOf(schema, firstKey, input.keys()),
            input.measures(),
            inputs,
            !input.perRecord(),
            safeguards == null ? null : safeguards.sharedAmong(shares));
    return new FragmentStage(
        spark,
        settings,
        consumer.plan(sides, fragment, permission.application(), records, rows.getNumPartitions()),
        sides,
        types,
        rows,
        records < MIN_SAMPLED_RECORDS ? 0 : keyBytesOf(rows, schema, firstKey, input.keys()));
  }

  @Override
  public Listing listing() {
    return plan.listing();
  }

  @Override
  public double mostBytes() {
    Listing listing = plan.listing();
    double records = (double) listing.mostRecords();
    double groups = listing.merged() && listing.keys().isEmpty() ? 0 : records;
    double tallies =
        rows.getNumPartitions()
            + groups / SLOTS
            + records / Batcher.MAX_ENTRIES
            + Math.min(records, RecordOrder.blocksOfJoin(sides));
    int encrypted =
        listing.measures().stream()
            .filter(Listing.Sum::encrypted)
            .mapToInt(Listing.Sum::primes)
            .sum();
    return tallies * encrypted * SUMS_BYTES
        + records
            * CountLock.KEY_BYTES
            * listing.cohorts().stream().mapToInt(cohort -> cohort.locks().size()).sum()
        + groups * (GROUP_BYTES + keyBytes + Long.BYTES * listing.primes().length)
        + (double) rows.getNumPartitions() * sides.size() * SEAL_BYTES;
  }

  @Override
  public JavaRDD<Outbox.Parcel> parcels(int input, int parts) {
    return rows.mapPartitionsWithIndex(
        new FragmentTask(spark, settings, plan, sides, inputTypes, input, parts), false);
  }

  /** Returns the usual size of a record's keys. Only text and bytes have none that is fixed. */
  private static double keyBytesOf(
      JavaRDD<InternalRow> rows, StructType schema, int first, int count) {
    if (KeyColumns.typesOf(schema, first, count).stream()
        .map(ValueType::kind)
        .noneMatch(kind -> kind == ValueType.Kind.STRING || kind == ValueType.Kind.BINARY)) {
      return (double) count * Long.BYTES;
    }
    JavaRDD<Long> sizes =
        rows.map(row -> KeyColumns.bytesOf(List.of(row).iterator(), schema, first, count));
    return Sessions.run(() -> sizes.take(SAMPLED_KEYS)).stream()
        .mapToLong(Long::longValue)
        .average()
        .orElse(0);
  }

  /** Returns each clear input's type, or null if no measure uses it. */
  private static List<@Nullable ValueType> usedInputs(Input.Protected input, int first) {
    StructType schema = input.records().schema();
    List<@Nullable ValueType> types =
        new ArrayList<>(Collections.nCopies(schema.size() - first, null));
    input.polynomials().stream()
        .flatMap(Polynomial::factors)
        .flatMap(Factor::inputs)
        .distinct()
        .forEach(at -> types.set(at, SparkTypes.toField(schema.fields()[first + at]).type()));
    return types;
  }

  private static boolean isNumber(@Nullable ValueType type) {
    return type != null && !type.equals(ValueType.BOOLEAN);
  }
}
