package io.authcsher.cli.companion;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.cli.input.text.CsvRecords;
import io.authcsher.dataflow.internal.program.NumberType;
import io.authcsher.dataflow.internal.program.Parameter;
import io.authcsher.dataflow.internal.server.Runner;
import io.authcsher.lake.Field;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.codec.Iterators;
import io.authcsher.lake.internal.table.encoding.Values;
import io.authcsher.lake.internal.table.schema.Schema;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a program's arguments from the columns of a CSV or JSON Lines file. */
record DataflowRows(CsvRecords records) {
  /**
   * Returns the arguments of each row. An array takes the columns that have its name and a number,
   * in the order of those numbers.
   */
  Stream<Object[]> each(List<Parameter> parameters) {
    List<List<Integer>> columns =
        parameters.stream()
            .map(parameter -> parameter.array() ? numbered(parameter) : List.of(named(parameter)))
            .toList();
    AtomicInteger read = new AtomicInteger();
    return Iterators.stream(records.iterator())
        .map(
            record -> {
              int number = read.incrementAndGet();
              return IntStream.range(0, parameters.size())
                  .mapToObj(
                      at ->
                          argument(
                              parameters.get(at),
                              columns.get(at).stream().map(column -> record[column]).toList(),
                              element -> number))
                  .toArray();
            });
  }

  /**
   * Returns one set of arguments from the whole file. Each takes the column of its name, with an
   * element in each row.
   */
  Object[] whole(List<Parameter> parameters) {
    return parameters.stream()
        .map(
            parameter -> {
              int column = named(parameter);
              return argument(
                  parameter,
                  Iterators.stream(records.iterator()).map(record -> record[column]).toList(),
                  element -> element + 1);
            })
        .toArray();
  }

  private int named(Parameter parameter) {
    return Schema.indexOf(records.fields().stream().map(Field::name).toList(), parameter.name());
  }

  private List<Integer> numbered(Parameter parameter) {
    Pattern pattern =
        Pattern.compile(
            Pattern.quote(parameter.name()) + "[_ \\[]?(\\d{1,9})]?", Pattern.CASE_INSENSITIVE);
    Map<Integer, Integer> columns = new TreeMap<>();
    for (int column = 0; column < records.fields().size(); column++) {
      Matcher name = pattern.matcher(records.fields().get(column).name());
      if (name.matches() && columns.put(Integer.valueOf(name.group(1)), column) != null) {
        throw new InvalidInputException(
            "Two columns are the same element of %s. Rename one."
                .formatted(quote(parameter.name())));
      }
    }
    if (columns.isEmpty()) {
      throw new InvalidInputException(
          "The array %s needs columns such as %s. Rename the file's."
              .formatted(quote(parameter.name()), quote(parameter.name() + "_1")));
    }
    return List.copyOf(columns.values());
  }

  /**
   * Turns cells into one argument. Empty cells at the end make an array shorter. The function tells
   * which record has a cell.
   */
  private static Object argument(
      Parameter parameter, List<@Nullable Object> cells, IntUnaryOperator recordOf) {
    int length = cells.size();
    while (length > 0 && cells.get(length - 1) == null) {
      length--;
    }
    long[] bits =
        IntStream.range(0, length)
            .mapToLong(at -> bitsOf(parameter, cells.get(at), recordOf.applyAsInt(at)))
            .toArray();
    if (!parameter.array() && length != 1) {
      throw new InvalidInputException(
          "The parameter %s needs exactly one value. Fill or correct its cell in record %s."
              .formatted(quote(parameter.name()), recordOf.applyAsInt(Math.max(0, length - 1))));
    }
    return parameter.array()
        ? Runner.plain(parameter.type(), bits)
        : parameter.type().fromBits(bits[0]);
  }

  private static long bitsOf(Parameter parameter, @Nullable Object cell, int record) {
    if (cell instanceof Number number) {
      if (parameter.type() == NumberType.DOUBLE) {
        return parameter.type().toBits(number);
      }
      BigDecimal exact = Values.toDecimal(number);
      if (exact.stripTrailingZeros().scale() <= 0
          && exact.toBigInteger().bitLength() < parameter.type().bits()) {
        return exact.longValue();
      }
    }
    throw new InvalidInputException(
        "In record %s, a cell for %s is empty, or is not a number that its type can hold. Correct it."
            .formatted(record, quote(parameter.name())));
  }
}
