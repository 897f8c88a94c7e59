package io.authcsher.lake.internal.kernel.query;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.common.codec.Json;
import io.authcsher.lake.internal.consumer.FragmentPlan;
import io.authcsher.lake.internal.consumer.Permission;
import io.authcsher.lake.internal.consumer.Safeguards;
import io.authcsher.lake.internal.consumer.TableFragment;
import io.authcsher.lake.internal.consumer.TableReader;
import io.authcsher.lake.internal.consumer.arrange.Batcher;
import io.authcsher.lake.internal.consumer.arrange.ClearInput;
import io.authcsher.lake.internal.kernel.scan.TableRead;
import io.authcsher.lake.internal.protocol.piece.CountLock;
import io.authcsher.lake.internal.protocol.piece.Listing;
import io.authcsher.lake.internal.table.encoding.ValueRange;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.log.Snapshot;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Plans the retrieval of an input's sums, from the table's log or else from a survey.
 *
 * @param sides with only the files that the retrieval will take
 * @param keyBytes the usual size of a record's keys
 */
record SumsPlan(
    QueryInput input,
    QueryInput.Sums sums,
    FragmentPlan plan,
    List<TableRead> sides,
    double keyBytes)
    implements InputPlan {
  private static final int SUMS_BYTES = 420_000;
  private static final int SEAL_BYTES = 8 << 20;
  private static final int SLOTS = 1 << 14;
  private static final int GROUP_BYTES = 48;
  private static final int MIN_SAMPLED_RECORDS = 1 << 14;
  private static final int SAMPLED_KEYS = 1024;

  /** A query's epsilon is divided into that many shares, one for each of its noised statistics. */
  static SumsPlan of(
      TableReader consumer,
      Permission permission,
      QueryInput input,
      QueryInput.Sums sums,
      int shares) {
    List<@Nullable ValueType> types = sums.inputs();
    List<TableRead> sides = sums.sides();
    TableRead first = sides.get(0);
    int firstKey = InputRows.firstKey(sides.size());
    int firstInput = firstKey + input.keys().size();
    long records = first.table().records();
    Safeguards safeguards = sums.safeguards();
    List<ClearInput> inputs = new ArrayList<>(Collections.nCopies(types.size(), ClearInput.FLAG));
    boolean needsSurvey =
        sums.reordered() || !permission.allows(first.table(), first.files(), first.columns());
    for (int at = 0; at < types.size() && !needsSurvey; at++) {
      if (isNumber(types.get(at))) {
        Optional<Double> largest =
            safeguards != null
                ? Optional.empty()
                : input
                    .storedColumnAt(firstInput + at)
                    .flatMap(name -> largest(first.table(), name));
        needsSurvey = largest.isEmpty();
        if (largest.isPresent()) {
          inputs.set(
              at, ClearInput.ofDecimals(largest.get(), requireNonNull(types.get(at)).scale()));
        }
      }
    }
    if (needsSurvey) {
      Survey survey = Survey.of(input, sides.size(), firstInput, types);
      sides =
          IntStream.range(0, sides.size())
              .mapToObj(side -> survey.narrowed(side, sums.sides().get(side)))
              .toList();
      records = survey.records();
      for (int at = 0; at < types.size(); at++) {
        if (isNumber(types.get(at))) {
          inputs.set(at, survey.input(at, requireNonNull(types.get(at))));
        }
      }
    }
    FragmentPlan plan =
        consumer.plan(
            sides.stream().map(side -> new TableFragment.Side(side.table(), side.files())).toList(),
            new TableFragment(
                input.keys(),
                sums.measures(),
                inputs,
                sums.merged(),
                safeguards == null ? null : safeguards.sharedAmong(shares)),
            permission.application(),
            records,
            input.tasks());
    return new SumsPlan(
        input, sums, plan, sides, records < MIN_SAMPLED_RECORDS ? 0 : keyBytesOf(input, firstKey));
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
        input.tasks()
            + groups / SLOTS
            + records / Batcher.MAX_ENTRIES
            + Math.min(records, blocksOfJoin());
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
        + (double) input.tasks() * sides.size() * SEAL_BYTES;
  }

  @Override
  public List<TableRead> reads() {
    return Stream.concat(input.clearReads().stream(), sides.stream()).toList();
  }

  /** Returns each side's files as JSON, by their numbers. */
  List<Map<Long, String>> files() {
    return sides.stream()
        .map(side -> side.files().stream().collect(Collectors.toMap(DataFile::number, Json::write)))
        .collect(Collectors.toList());
  }

  /** Returns how many combinations of blocks a join has, each of which may end a batch. */
  private double blocksOfJoin() {
    return sides.size() == 1
        ? 0
        : sides.stream()
            .mapToDouble(
                side ->
                    1
                        + (side.files().stream().mapToLong(DataFile::records).sum()
                            >> QueryInput.BLOCK_BITS))
            .reduce(1, (a, b) -> a * b);
  }

  /** Returns the largest size in a clear column, if the log has its range in every file. */
  private static Optional<Double> largest(Snapshot table, String column) {
    int id = table.schema().idOf(column);
    double largest = 0;
    for (DataFile file : table.files()) {
      ValueRange range = file.range(table.schema(), id).orElse(null);
      if (range == null) {
        return Optional.empty();
      }
      if (range.min() != null && range.max() != null) {
        for (String end : List.of(range.min(), range.max())) {
          largest = Math.max(largest, Math.abs(Double.parseDouble(end)));
        }
      }
    }
    return Optional.of(largest);
  }

  /** Only text and bytes have no fixed size, so only they need a sample. */
  private static double keyBytesOf(QueryInput input, int firstKey) {
    List<ValueType> keys = input.keys();
    if (keys.stream()
        .map(ValueType::kind)
        .noneMatch(kind -> kind == ValueType.Kind.STRING || kind == ValueType.Kind.BINARY)) {
      return (double) keys.size() * Long.BYTES;
    }
    return input.inFirstRows(SAMPLED_KEYS, KeyColumns.sizeOf(keys, firstKey)).stream()
        .mapToLong(size -> size[0])
        .average()
        .orElse(0);
  }

  private static boolean isNumber(@Nullable ValueType type) {
    return type != null && !type.equals(ValueType.BOOLEAN);
  }
}
