package io.authcsher.demos;

import io.authcsher.cli.input.text.CsvRecords;
import io.authcsher.lake.Field;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.Producer;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.WriteMode;
import io.authcsher.lake.internal.common.codec.Iterators;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Holds records with numeric features and a label of 0 or 1. */
record Samples(List<double[]> features, List<Double> labels) {
  private static final int MAX_RECORDS = 100_000;

  /** Generates two overlapping clouds. */
  static Samples generated(int count, int features) {
    Random random = new Random(1);
    List<Double> labels = random.ints(count, 0, 2).asDoubleStream().boxed().toList();
    return new Samples(
        labels.stream()
            .map(
                label ->
                    IntStream.range(0, features)
                        .mapToDouble(i -> random.nextGaussian() + label * i / 3)
                        .toArray())
            .toList(),
        labels);
  }

  /** Whole numbers are left out, since they are usually identifiers. */
  static Samples of(CsvRecords records) {
    List<Field> fields = records.fields();
    int[] numeric =
        IntStream.range(0, fields.size())
            .filter(i -> fields.get(i).type().scale() > 0 || fields.get(i).type().isFloatingPoint())
            .toArray();
    int label = fields.stream().map(Field::type).toList().indexOf(ValueType.STRING);
    List<@Nullable Object[]> rows =
        Iterators.stream(records.iterator()).limit(MAX_RECORDS + 1).toList();
    List<String> classes =
        label < 0
            ? List.of()
            : rows.stream().map(row -> String.valueOf(row[label])).distinct().sorted().toList();
    List<double[]> features =
        rows.stream()
            .map(
                row ->
                    Arrays.stream(numeric)
                        .mapToDouble(
                            i ->
                                row[i] instanceof Number number ? number.doubleValue() : Double.NaN)
                        .toArray())
            .toList();
    if (numeric.length == 0
        || classes.size() != 2
        || rows.size() > MAX_RECORDS
        || !features.stream().flatMapToDouble(Arrays::stream).allMatch(Double::isFinite)) {
      throw new InvalidInputException(
          "The example needs at most 100,000 records, decimal columns without empty cells, and a"
              + " first text column of two classes. Leave others out with --drop.");
    }
    return new Samples(
        features,
        rows.stream().map(row -> (double) classes.indexOf(String.valueOf(row[label]))).toList());
  }

  List<String> names() {
    return IntStream.range(0, features.get(0).length).mapToObj(i -> "f" + i).toList();
  }

  /** Returns the features, each moved and stretched to run from -1 to 1. */
  List<double[]> normalised() {
    double[] lows = lows();
    double[] highs = highs();
    return features.stream()
        .map(
            record ->
                IntStream.range(0, record.length)
                    .mapToDouble(
                        i ->
                            highs[i] == lows[i]
                                ? 0
                                : 2 * (record[i] - lows[i]) / (highs[i] - lows[i]) - 1)
                    .toArray())
        .toList();
  }

  double[] lows() {
    return ends(Math::min);
  }

  double[] highs() {
    return ends(Math::max);
  }

  /**
   * Stores the samples with tight bounds, which make a soft split sharp. They are unbatched, so
   * that one block holds them all.
   */
  void store(Producer producer, String table) {
    Map<String, String> options = new HashMap<>(Map.of("batched", "false"));
    double[] lows = lows();
    double[] highs = highs();
    IntStream.range(0, lows.length)
        .forEach(i -> options.put("bounds." + names().get(i), lows[i] + ".." + highs[i]));
    names().forEach(name -> options.put("nullable." + name, "false"));
    List<Field> fields = names().stream().map(name -> new Field(name, ValueType.DOUBLE)).toList();
    producer.write(
        table,
        fields,
        WriteMode.ERROR_IF_EXISTS,
        options,
        features.stream().map(record -> Arrays.stream(record).boxed().toArray()).toList());
  }

  private double[] ends(DoubleBinaryOperator choose) {
    return IntStream.range(0, features.get(0).length)
        .mapToDouble(
            i -> features.stream().mapToDouble(record -> record[i]).reduce(choose).orElseThrow())
        .toArray();
  }
}
