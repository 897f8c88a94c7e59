package io.authcsher.spark.internal.exec;

import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.common.codec.Json;
import io.authcsher.lake.internal.consumer.FragmentPlan;
import io.authcsher.lake.internal.consumer.FragmentScan;
import io.authcsher.lake.internal.consumer.TableFragment;
import io.authcsher.lake.internal.consumer.arrange.ClearColumn;
import io.authcsher.lake.internal.consumer.arrange.Records;
import io.authcsher.lake.internal.consumer.release.Outbox;
import io.authcsher.lake.internal.consumer.retrieve.ScanMeter;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.kernel.Kernel;
import io.authcsher.lake.internal.protocol.piece.KeyBytes;
import io.authcsher.lake.internal.protocol.piece.Listing;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.spark.internal.read.RecordsViewReader;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.Function2;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.util.LongAccumulator;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/** Retrieves and releases one task's records. It gets its keys from the authority itself. */
final class FragmentTask
    implements Function2<Integer, Iterator<InternalRow>, Iterator<Outbox.Parcel>> {

  private static final long serialVersionUID = 1;

  private final Settings settings;
  private final String plan;
  private final String inputTypes;
  private final Broadcast<List<Map<Long, String>>> files;
  private final List<LongAccumulator> metrics;
  private final int input;
  private final int parts;

  FragmentTask(
      SparkSession spark,
      Settings settings,
      FragmentPlan plan,
      List<TableFragment.Side> sides,
      List<@Nullable ValueType> inputTypes,
      int input,
      int parts) {
    this.settings = settings;
    this.plan = Json.write(plan);
    this.inputTypes = Json.write(inputTypes);
    this.files =
        JavaSparkContext.fromSparkContext(spark.sparkContext())
            .broadcast(sides.stream().map(FragmentTask::described).collect(Collectors.toList()));
    this.metrics = ScanMeter.NAMES.stream().map(spark.sparkContext()::longAccumulator).toList();
    this.input = input;
    this.parts = parts;
  }

  /** A row starts with a file's number and a record's for each side. */
  static int fileColumn(int side) {
    return 2 * side;
  }

  static int firstKey(int sides) {
    return fileColumn(sides);
  }

  private static Map<Long, String> described(TableFragment.Side side) {
    return side.files().stream()
        .collect(Collectors.toMap(RecordsViewReader::numberOf, Json::write));
  }

  @Override
  public Iterator<Outbox.Parcel> call(Integer task, Iterator<InternalRow> rows) {
    FragmentPlan parsed = Json.read(plan, FragmentPlan.class);
    ScanMeter meter = new ScanMeter();
    FragmentScan scan =
        Kernel.of(settings)
            .consumer()
            .scan(
                parsed,
                new Rows(rows, parsed.listing()),
                new FragmentScan.Position(input, task, parts),
                meter);
    TaskCompletionListener ending =
        context -> {
          scan.close();
          IntStream.range(0, metrics.size())
              .forEach(at -> metrics.get(at).add(meter.readings().get(at)));
        };
    TaskContext.get().addTaskCompletionListener(ending);
    return Stream.generate(scan::next).takeWhile(Objects::nonNull).iterator();
  }

  private final class Rows implements Records {
    private final Iterator<InternalRow> rows;
    private final KeyColumns keys;
    private final @Nullable ValueType[] types = Json.read(inputTypes, ValueType[].class);
    private InternalRow row = InternalRow.empty();
    private final List<Map<Long, DataFile>> parsed =
        files.value().stream().<Map<Long, DataFile>>map(side -> new HashMap<>()).toList();
    private final @Nullable DataFile[] current = new DataFile[parsed.size()];

    Rows(Iterator<InternalRow> rows, Listing listing) {
      this.rows = rows;
      this.keys = new KeyColumns(listing.keys(), firstKey(current.length), listing.merged());
    }

    @Override
    public boolean next() {
      if (!rows.hasNext()) {
        return false;
      }
      row = rows.next();
      for (int side = 0; side < current.length; side++) {
        current[side] =
            row.isNullAt(fileColumn(side)) ? null : fileOf(side, row.getLong(fileColumn(side)));
      }
      return true;
    }

    private DataFile fileOf(int side, long number) {
      DataFile last = current[side];
      if (last != null && RecordsViewReader.numberOf(last) == number) {
        return last;
      }
      String described = files.value().get(side).get(number);
      if (described == null) {
        throw ClearColumn.changed();
      }
      return parsed
          .get(side)
          .computeIfAbsent(number, absent -> Json.read(described, DataFile.class));
    }

    @Override
    public @Nullable DataFile file(int side) {
      return current[side];
    }

    @Override
    public int record(int side) {
      return current[side] == null ? 0 : row.getInt(fileColumn(side) + 1);
    }

    @Override
    public void putKey(KeyBytes key) {
      keys.put(row, key);
    }

    @Override
    public void putInputs(List<ClearColumn> inputs) {
      for (int at = 0; at < types.length; at++) {
        ValueType type = types[at];
        int column = keys.first() + keys.types().size() + at;
        if (type == null || row.isNullAt(column)) {
          inputs.get(at).addZero();
        } else if (type.isFloatingPoint()) {
          inputs.get(at).add(KeyColumns.doubleAt(row, column, type));
        } else if (type.precision() > KeyBytes.LONG_DIGITS) {
          inputs.get(at).add(KeyColumns.wideAt(row, column, type));
        } else {
          inputs.get(at).add(KeyColumns.longAt(row, column, type));
        }
      }
    }
  }
}
