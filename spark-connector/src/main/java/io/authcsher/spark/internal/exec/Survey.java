package io.authcsher.spark.internal.exec;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.codec.Json;
import io.authcsher.lake.internal.consumer.arrange.ClearInput;
import io.authcsher.spark.internal.Sessions;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/**
 * What one pass over the clear columns shows of the records that a query selects.
 *
 * @param files the numbers of the files that they are in
 * @param largest each clear input's largest size
 * @param smallest each clear input's smallest size that is not zero
 */
record Survey(long records, Set<Long> files, double[] largest, double[] smallest) {
  /** Inputs without a type are not looked at. */
  static Survey of(JavaRDD<InternalRow> rows, int firstInput, List<@Nullable ValueType> types) {
    String described = Json.write(types);
    List<long[]> parts =
        Sessions.run(
            rows.mapPartitions(
                    own ->
                        List.of(look(own, firstInput, Json.read(described, ValueType[].class)))
                            .iterator())
                ::collect);
    Survey all = empty(types.size());
    long records = 0;
    for (long[] part : parts) {
      records += part[0];
      for (int at = 0; at < types.size(); at++) {
        all.note(at, Double.longBitsToDouble(part[1 + 2 * at]));
        double least = Double.longBitsToDouble(part[2 + 2 * at]);
        all.smallest[at] = Math.min(all.smallest[at], least);
      }
      Arrays.stream(part, 1 + 2 * types.size(), part.length).forEach(all.files::add);
    }
    return new Survey(records, all.files, all.largest, all.smallest);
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
  private static long[] look(Iterator<InternalRow> rows, int first, @Nullable ValueType[] types) {
    Survey own = empty(types.length);
    long records = 0;
    for (long last = 0; rows.hasNext(); records++) {
      InternalRow row = rows.next();
      if (records == 0 || row.getLong(0) != last) {
        last = row.getLong(0);
        own.files.add(last);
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
    own.files.forEach(answer::add);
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

  private static Survey empty(int inputs) {
    double[] smallest = new double[inputs];
    Arrays.fill(smallest, Double.POSITIVE_INFINITY);
    return new Survey(0, new HashSet<>(), new double[inputs], smallest);
  }
}
