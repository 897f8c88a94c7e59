package io.authcsher.lake.internal.kernel.query;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.common.codec.Json;
import io.authcsher.lake.internal.consumer.arrange.ClearInput;
import io.authcsher.lake.internal.kernel.scan.TableRead;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Holds what one pass over the clear columns shows of the records that a query selects.
 *
 * @param files for each side, the numbers of the files that they are in
 * @param largest each clear input's largest size
 * @param smallest each clear input's smallest size that is not zero
 */
record Survey(long records, List<Set<Long>> files, double[] largest, double[] smallest) {
  /** Inputs without a type are not looked at. */
  static Survey of(QueryInput input, int sides, int firstInput, List<@Nullable ValueType> types) {
    String described = Json.write(types);
    List<long[]> parts =
        input.inEachTask(
            rows -> look(rows, sides, firstInput, Json.read(described, ValueType[].class)));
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

  /** Narrows a side to the files that have a selected record. */
  TableRead narrowed(int side, TableRead read) {
    return new TableRead(
        read.table(),
        read.table().files().stream()
            .filter(file -> files.get(side).contains(file.number()))
            .toList(),
        read.columns());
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

  /**
   * Answers with the number of records, each input's two sizes, and then a side and a number for
   * each file.
   */
  private static long[] look(InputRows row, int sides, int first, @Nullable ValueType[] types) {
    Survey own = empty(sides, types.length);
    long records = 0;
    for (long[] last = new long[sides]; row.next(); records++) {
      for (int side = 0; side < sides; side++) {
        int column = InputRows.fileColumn(side);
        Set<Long> seen = own.files.get(side);
        if (!row.isNullAt(column)
            && (seen.isEmpty() || row.longAt(column, ValueType.LONG) != last[side])) {
          last[side] = row.longAt(column, ValueType.LONG);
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

  private static double numberAt(InputRows row, int column, ValueType type) {
    return type.isFloatingPoint() || type.kind() == ValueType.Kind.DECIMAL
        ? row.doubleAt(column, type)
        : (double) row.longAt(column, type);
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
