package io.authcsher.bench;

import io.authcsher.cli.common.Output;
import java.io.IOException;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Holds all that one run measured, by name. */
final class Report {
  static final String BASELINE = "Baseline.retrieve";

  private static final List<String> COLUMNS =
      List.of(
          "measure",
          "measured",
          "unit",
          "target",
          "verdict",
          "cpu_s",
          "elapsed_s",
          "spark_cpu_s",
          "spark_elapsed_s");

  private record Line(
      double value, String unit, Target target, @Nullable Cost ours, @Nullable Cost spark) {}

  private final Map<String, Line> lines = new LinkedHashMap<>();

  void add(String name, double value, String unit, Target target) {
    add(name, new Line(value, unit, target, null, null));
  }

  /** Adds a figure with the times that it follows from, and plain Spark's for the same work. */
  void add(String name, double value, String unit, Target target, Cost ours, Cost spark) {
    add(name, new Line(value, unit, target, ours, spark));
  }

  /** Adds the CPU time for each record, as a multiple of the baseline's for one value. */
  void addInBaselines(String name, long records, Target target, Cost ours, Cost spark) {
    add(
        name,
        1e6 * ours.cpu() / (double) records / get(BASELINE),
        "baselines",
        target,
        ours,
        spark);
  }

  /** Returns NaN for what was not measured. */
  double get(String name) {
    Line line = lines.get(name);
    return line == null ? Double.NaN : line.value();
  }

  void print(Output format, PrintWriter out) throws IOException {
    format.print(out, COLUMNS, lines.keySet().stream().map(this::cellsOf).toList());
    out.flush();
  }

  private void add(String name, Line line) {
    if (!Double.isNaN(line.value())) {
      lines.put(name, line);
      System.err.println("Measured " + Arrays.toString(cellsOf(name)));
    }
  }

  private @Nullable Object[] cellsOf(String name) {
    Line line = Objects.requireNonNull(lines.get(name));
    return new Object[] {
      name,
      rounded(line.value()),
      line.unit(),
      line.target().text(),
      line.target().verdictOn(line.value()),
      line.ours() == null ? "" : rounded(line.ours().cpu()),
      line.ours() == null ? "" : rounded(line.ours().elapsed()),
      line.spark() == null ? "" : rounded(line.spark().cpu()),
      line.spark() == null ? "" : rounded(line.spark().elapsed())
    };
  }

  private static BigDecimal rounded(double value) {
    return new BigDecimal(value, new MathContext(3));
  }
}
