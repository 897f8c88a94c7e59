package io.authcsher.spark.internal.exec;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.common.codec.Json;
import io.authcsher.lake.internal.consumer.TableFragment;
import io.authcsher.lake.internal.consumer.arrange.ClearInput;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.spark.internal.read.RecordsViewReader;
import io.authcsher.spark.internal.session.Sessions;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/**
 * What one pass over the clear columns shows of the records that a query selects.
 *
 * @param files for each side, the numbers of the files that they are in
 * @param largest each clear input's largest size
 * @param smallest each clear input's smallest size that is not zero
 */
record Survey(long records, List<Set<Long>> files, double[] largest, double[] smallest) {
  /** Inputs without a type are not looked at. */
  static Survey of(
      JavaRDD<InternalRow> rows, int sides, int firstInput, List<@Nullable ValueType> types) {
    String described = Json.write(types);
    List<long[]> parts =
        Sessions.run(
            rows.mapPartitions(
                    own ->
                        List.of(
                                look(
                                    own,
                                    sides,
                                    firstInput,
                                    Json.read(described, ValueType[].class)))
                            .iterator())
                ::collect);
    Survey all = empty(sides, types.size());
    long records = 0;
    for (long[] part : parts) {
      records += part[0];
      for (int at = 0; at < types.size(); at++) {
        all.note(at, Double.longBitsToDouble(part[1 + 2 * at]));
        double least = Double.longBitsToDouble(part[2 + 2 * at]);
        all.smallest[at] = Math.min(all.smallest[at], least);
      }
      for (int at = 1 + 2 * types.size(); at < part.length; at += 2) {
        all.files.get((int) part[at]).add(part[at + 1]);
      }
    }
    return new Survey(records, all.files, all.largest, all.smallest);
  }

  TableFragment.Side side(int side, Snapshot table) {
    return new TableFragment.Side(
        table,
        table.files().stream()
            .filter(file -> files.get(side).contains(RecordsViewReader.numberOf(file)))
            .toList());
  }

  ClearInput input(int at, ValueType type) {
    if (!Double.isFinite(largest[at])) {
      throw new InvalidInputException(
          "A clear value that the query combines with a protected one is NaN or infinite for some"
              + " record. Filter those records out, or use NULL in its place.");
    }
    return type.isFloatingPoint()
        ? ClearInput.ofFloats(largest[at], smallest[at])
        : ClearInput.ofDecimals(largest[at], type.scale());
  }

  /** A task answers in longs, which every serializer of Spark's takes. */
  private static long[] look(
      Iterator<InternalRow> rows, int sides, int first, @Nullable ValueType[] types) {
    Survey own = empty(sides, types.length);
    long records = 0;
    for (long[] last = new long[sides]; rows.hasNext(); records++) {
      InternalRow row = rows.next();
      for (int side = 0; side < sides; side++) {
        int column = FragmentTask.fileColumn(side);
        Set<Long> seen = own.files.get(side);
        if (!row.isNullAt(column) && (seen.isEmpty() || row.getLong(column) != last[side])) {
          last[side] = row.getLong(column);
          seen.add(last[side]);
        }
      }
      for (int at = 0; at < types.length; at++) {
        ValueType type = types[at];
        if (type != null && !row.isNullAt(first + at)) {
          own.note(at, Math.abs(numberAt(row, first + at, type)));
        }
      }
    }
    LongStream.Builder answer = LongStream.builder().add(records);
    for (int at = 0; at < types.length; at++) {
      answer
          .add(Double.doubleToLongBits(own.largest[at]))
          .add(Double.doubleToLongBits(own.smallest[at]));
    }
    for (int side = 0; side < sides; side++) {
      for (long file : own.files.get(side)) {
        answer.add(side).add(file);
      }
    }
    return answer.build().toArray();
  }

  private static double numberAt(InternalRow row, int column, ValueType type) {
    if (type.kind() == ValueType.Kind.DECIMAL) {
      return row.getDecimal(column, type.precision(), type.scale()).toDouble();
    }
    return type.isFloatingPoint()
        ? KeyColumns.doubleAt(row, column, type)
        : (double) KeyColumns.longAt(row, column, type);
  }

  private void note(int input, double size) {
    largest[input] = Math.max(largest[input], size);
    smallest[input] = size == 0 ? smallest[input] : Math.min(smallest[input], size);
  }

  private static Survey empty(int sides, int inputs) {
    double[] smallest = new double[inputs];
    Arrays.fill(smallest, Double.POSITIVE_INFINITY);
    return new Survey(
        0,
        Stream.<Set<Long>>generate(HashSet::new).limit(sides).toList(),
        new double[inputs],
        smallest);
  }
}
