package io.authcsher.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.authcsher.cli.FormatOption;
import io.authcsher.he.Engine;
import io.authcsher.lake.internal.home.Config;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Unmatched;

/** Runs benchmarks, and prints their figures and the targets that follow from them. */
@Command(
    name = "benchmarks",
    mixinStandardHelpOptions = true,
    description = "Other arguments go to JMH: try a class name, or -p engine=avx2.")
public final class Benchmarks implements Callable<Integer> {
  @Option(names = "--headline", description = "Only the main figures, and briefly.")
  private boolean headline;

  @Option(names = "--spark", description = "Also measure whole jobs, with servers.")
  private boolean spark;

  @Option(names = "--queries", description = "Only SQL queries on a million records, with servers.")
  private boolean queries;

  @Option(names = "--charts", paramLabel = "DIR", description = "Draw charts there.")
  private @Nullable Path charts;

  @Mixin private final FormatOption format = new FormatOption();

  @Unmatched private List<String> forJmh = new ArrayList<>();

  private final Figures figures = new Figures();

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Benchmarks())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setUnmatchedOptionsArePositionalParams(true)
            .execute(arguments));
  }

  static BigDecimal rounded(double value) {
    return new BigDecimal(value, new MathContext(3));
  }

  @Override
  public Integer call() throws Exception {
    if (queries) {
      GroupedQueries.measure(figures);
    } else {
      measureSteps();
    }
    print(new PrintWriter(new OutputStreamWriter(System.out, UTF_8), true));
    return 0;
  }

  private void measureSteps() throws Exception {
    if (headline) {
      runHeadline();
    } else {
      run(new OptionsBuilder().parent(new CommandLineOptions(forJmh.toArray(String[]::new))));
    }
    try (ScratchLake lake = new ScratchLake()) {
      StoredFile stored = new StoredFile(lake.settings(), true);
      figures.put(
          "Wire.bytes",
          (double) stored.receiveAll(stored.wiring.localKeeper()) / StoredFile.VALUES,
          "B");
    }
    if (headline || spark) {
      ThroughSpark.measure(figures, spark);
    }
    if (spark) {
      SmallQuery.measure(figures);
    }
    if (charts != null) {
      Charts.draw(figures, charts);
    }
  }

  private void runHeadline() throws RunnerException {
    run(
        new OptionsBuilder()
            .include("Baseline.retrieve|Retrieval.sum|Steps.shareAndTag")
            .param("mode", "batched")
            .param(
                "engine",
                Stream.of(Engine.fastest(), Engine.AVX2)
                    .distinct()
                    .filter(Engine.supported()::contains)
                    .map(Config::nameOf)
                    .toArray(String[]::new))
            .warmupIterations(1)
            .measurementIterations(1));
  }

  private void run(ChainedOptionsBuilder options) throws RunnerException {
    new Runner(
            options.addProfiler(CpuTime.class).shouldFailOnError(true).build(),
            OutputFormatFactory.createFormatInstance(
                System.err, headline ? VerboseMode.SILENT : VerboseMode.NORMAL))
        .run()
        .forEach(figures::put);
  }

  /** Figures have no target, and targets' units are in their names. */
  private void print(PrintWriter out) throws IOException {
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (Targets.Row row : Targets.of(figures)) {
      rows.add(
          new Object[] {
            row.measure(), rounded(row.measured()), row.target(), row.met() ? "met" : "missed"
          });
    }
    figures
        .all()
        .forEach(
            (name, figure) ->
                rows.add(
                    new Object[] {name + ", " + figure.unit(), rounded(figure.value()), "", ""}));
    format.output.print(out, List.of("measure", "measured", "target", "verdict"), rows);
    out.flush();
  }
}
