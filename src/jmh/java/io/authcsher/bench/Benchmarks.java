package io.authcsher.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.authcsher.cli.process.BenchOptions;
import io.authcsher.cli.process.BenchOptions.Part;
import io.authcsher.spark.Application;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.commons.lang3.function.FailableConsumer;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.config.Configurator;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Unmatched;

/** Runs the chosen parts, and prints their figures beside the targets. */
@Command(
    name = "benchmarks",
    mixinStandardHelpOptions = true,
    description = "Other arguments go to JMH, in place of the parts: try Retrieval -p engine=avx2.")
public final class Benchmarks implements Callable<Integer> {
  @Mixin private final BenchOptions options = new BenchOptions();
  @Unmatched private List<String> forJmh = new ArrayList<>();

  private final Report report = new Report();
  private final Microbenchmarks micro = new Microbenchmarks(report);

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Benchmarks())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setUnmatchedOptionsArePositionalParams(true)
            .execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    options.requireValid();
    // A line for each opened answer would bury the figures.
    Configurator.setLevel(Application.class, Level.WARN);
    List<String> names = Stream.concat(WholeQueries.names(), Waiting.NAMES.stream()).toList();
    if (!names.containsAll(options.only)) {
      System.err.println("--only takes these names: " + String.join(", ", names) + ".");
      return CommandLine.ExitCode.USAGE;
    }
    if (forJmh.isEmpty()) {
      micro.baseline();
      for (Part part : options.parts) {
        measure(part);
      }
    } else {
      micro.chosenBy(forJmh);
    }
    micro.compare();
    report.print(
        options.format.output, new PrintWriter(new OutputStreamWriter(System.out, UTF_8), true));
    return 0;
  }

  private void measure(Part part) throws Exception {
    WholeQueries queries = new WholeQueries(options, report);
    switch (part) {
      case QUERIES -> locally(queries::targets);
      case TPCH -> locally(queries::allOfTpch);
      case WAITING -> locally(local -> new Waiting(options, report, local).measure());
      case SCALE -> locally(local -> new ScaleRuns(options, report, local).measure());
      case CLUSTER -> queries.onSeparateExecutors();
      case STEPS -> micro.steps();
      case MODELS -> micro.models();
      case COMPANIONS -> micro.companions();
    }
  }

  private void locally(FailableConsumer<Deployment, Exception> part) throws Exception {
    try (Deployment deployment = new Deployment(options.oneProcess ? 0 : 1, false)) {
      part.accept(deployment);
    }
  }
}
