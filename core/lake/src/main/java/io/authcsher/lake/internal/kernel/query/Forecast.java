package io.authcsher.lake.internal.kernel.query;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.consumer.Capacity;
import io.authcsher.lake.internal.consumer.TableFragment;
import io.authcsher.lake.internal.consumer.TableFragment.Side;
import io.authcsher.lake.internal.consumer.arrange.ClearInput;
import io.authcsher.lake.internal.table.encoding.Bins;
import io.authcsher.lake.internal.table.encoding.Encoding;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.lake.internal.table.schema.Column;
import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Expression.Literal;
import io.authcsher.query.plan.Expression.Protected;
import io.authcsher.query.plan.Range;
import io.authcsher.query.plan.Type;
import io.authcsher.query.split.Fragment;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Answers from a table's log for the compiler of a query, which runs no job and so has no survey of
 * the records.
 */
public final class Forecast {
  private static final long RECORDS_OF_A_JOIN = 1L << 32;
  // A double of any likely size is an integer of this size, in the unit that the job gives it.
  private static final double LARGEST_INPUT = 0x1p96;

  private Forecast() {}

  /**
   * Refuses a fragment whose comparisons would not fit. It takes the table of each side, and the
   * types of the keys.
   */
  public static void requireCapacity(
      Fragment.Protected fragment, List<Snapshot> tables, List<ValueType> keys) {
    long stored = tables.stream().mapToLong(Snapshot::records).sum();
    Capacity.require(
        tables.stream().map(table -> new Side(table, table.files())).toList(),
        new TableFragment(
            keys,
            fragment.measures(),
            fragment.inputs().stream().map(Forecast::inputOf).toList(),
            !fragment.perRecord(),
            null),
        fragment.records().hasJoin() ? Math.max(stored, RECORDS_OF_A_JOIN) : stored,
        (int) (stored / QueryInput.MIN_TASK) + 1);
  }

  /**
   * Describes a protected column over all of a table's files. The engine gives its name and type,
   * and turns its categories or edges into literals.
   */
  public static Protected describe(
      Snapshot snapshot, int id, String name, Type type, Function<Object, Literal> literal) {
    Column column = snapshot.schema().column(id);
    List<Encoding> encodings =
        Stream.concat(
                Stream.of(requireNonNull(column.encoding())),
                Snapshot.encodingsOf(id, snapshot.files()).stream())
            .toList();

    Bins bins = column.bins();
    List<Literal> declared =
        bins == null ? List.of() : bins.typed(column.type()).stream().map(literal).toList();
    boolean buckets = bins != null && bins.buckets();
    return new Protected(
        id,
        name,
        type,
        encodings.stream().anyMatch(Encoding::nullable)
            || snapshot.files().stream().anyMatch(file -> !file.has(id)),
        encodings.stream()
            .map(stored -> new Range(stored.inUnits(stored.min()), stored.inUnits(stored.max())))
            .reduce(Range::span)
            .orElseThrow(),
        buckets ? List.of() : declared,
        buckets ? declared : List.of(),
        bins != null && bins.compact());
  }

  private static ClearInput inputOf(Expression clear) {
    int places = clear.type().scale();
    double largest =
        Range.of(clear.type())
            .map(range -> range.magnitude().movePointRight(places).doubleValue())
            .orElse(LARGEST_INPUT);
    return new ClearInput(Math.min(largest, LARGEST_INPUT), places, 0, clear.type().isFloating());
  }
}
