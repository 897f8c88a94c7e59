package io.authcsher.cli.process;

import io.authcsher.cli.common.FormatOption;
import io.authcsher.lake.InvalidInputException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * The benchmarks' options. The benchmarks run in a process of their own, which parses these again.
 */
public final class BenchOptions {
  public enum Part {
    QUERIES,
    TPCH,
    WAITING,
    SCALE,
    CLUSTER,
    STEPS,
    MODELS,
    COMPANIONS
  }

  @Option(
      names = "--parts",
      split = ",",
      paramLabel = "PART",
      description =
          "Any of queries, tpch, waiting, scale, cluster, steps, models and companions. Default:"
              + " the first three.")
  public List<Part> parts = List.of(Part.QUERIES, Part.TPCH, Part.WAITING);

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "NAME",
      description = "Only these of the parts' queries, as the output names them: sum,tpch-6.")
  public List<String> only = List.of();

  @Option(
      names = "--scale",
      paramLabel = "FACTOR",
      description = "The scale of TPC-H. Default: 0.2 in queries, 0.05 in tpch and 1 in cluster.")
  public @Nullable Double scale;

  @Option(
      names = "--size",
      paramLabel = "FACTOR",
      description = "Multiplies the records of the other tables. Targets apply only to 1.")
  public double size = 1;

  @Option(
      names = "--rounds",
      paramLabel = "N",
      description = "How often a query is timed, after as many runs to warm up. Default: 5 or 1.")
  public @Nullable Integer rounds;

  @Option(
      names = "--one-process",
      description = "Run the keeper inside Spark's process, and not over HTTP.")
  public boolean oneProcess;

  @Mixin public final FormatOption format = new FormatOption();

  public void requireValid() {
    if (!(size > 0) || (scale != null && !(scale > 0)) || (rounds != null && rounds < 1)) {
      throw new InvalidInputException("--size, --scale and --rounds must be above zero.");
    }
  }

  public boolean includes(String query) {
    return only.isEmpty() || only.contains(query);
  }

  public long sized(long records) {
    return Math.max(1, Math.round((double) records * size));
  }

  public double scaleOr(double usual) {
    return scale == null ? usual : scale;
  }

  public int roundsOr(int usual) {
    return rounds == null ? usual : rounds;
  }
}
