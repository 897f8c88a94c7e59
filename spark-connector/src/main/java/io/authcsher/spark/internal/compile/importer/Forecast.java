package io.authcsher.spark.internal.compile.importer;

import io.authcsher.lake.internal.consumer.Capacity;
import io.authcsher.lake.internal.consumer.TableFragment.Side;
import io.authcsher.lake.internal.consumer.arrange.ClearInput;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Range;
import io.authcsher.query.split.Fragment;
import io.authcsher.spark.internal.catalyst.CatalystTypes;
import io.authcsher.spark.internal.input.Input;
import io.authcsher.spark.internal.read.TableLeaf;
import java.util.List;

/** Stands in for the survey of a fragment's records, since compiling a query runs no job. */
final class Forecast {
  private static final long RECORDS_OF_A_JOIN = 1L << 32;
  // A double of any likely size is an integer of this size, in the unit that the job gives it.
  private static final double LARGEST_INPUT = 0x1p96;

  private Forecast() {}

  static void requireCapacity(Fragment.Protected fragment) {
    List<Snapshot> tables =
        fragment.scans().stream().map(scan -> ((TableLeaf) scan.table()).snapshot()).toList();
    long stored = tables.stream().mapToLong(Snapshot::records).sum();
    Capacity.require(
        tables.stream().map(table -> new Side(table, table.files())).toList(),
        new io.authcsher.lake.internal.consumer.TableFragment(
            fragment.keys().stream().map(key -> CatalystTypes.toLake(key.type())).toList(),
            fragment.measures(),
            fragment.inputs().stream().map(Forecast::inputOf).toList(),
            !fragment.perRecord(),
            null),
        fragment.records().hasJoin() ? Math.max(stored, RECORDS_OF_A_JOIN) : stored,
        (int) (stored / Input.Protected.MIN_TASK) + 1);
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
