package io.authcsher.bench;

import static java.util.Objects.requireNonNull;

import io.authcsher.he.Engine;
import io.authcsher.lake.internal.home.Config;
import java.util.List;
import java.util.stream.Collectors;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** The parts that JMH runs, each in a process of its own and without Spark. */
record Microbenchmarks(Report report) {
  void baseline() throws RunnerException {
    run(matching("Baseline.retrieve").measurementTime(TimeValue.seconds(1)), VerboseMode.SILENT);
  }

  void steps() throws RunnerException {
    run(
        matching("(Retrieval|Unbatched|Steps|Transfers|Alternatives|Storing|SmallJobs|Planning)\\.")
            .param(
                "engine", Engine.supported().stream().map(Config::nameOf).toArray(String[]::new)),
        VerboseMode.NORMAL);
  }

  void models() throws RunnerException {
    run(matching("Baseline.(tree|verifiedTree)|Scoring"), VerboseMode.NORMAL);
  }

  void companions() throws RunnerException {
    run(matching("Audit|Branching|Pool"), VerboseMode.NORMAL);
  }

  void chosenBy(List<String> arguments) throws RunnerException, CommandLineOptionException {
    run(
        new OptionsBuilder().parent(new CommandLineOptions(arguments.toArray(String[]::new))),
        VerboseMode.NORMAL);
  }

  /** Adds how many times faster than the papers' methods ours are, where both were measured. */
  void compare() {
    faster("unbatched retrieval", Report.BASELINE, "Unbatched.sum", 5);
    faster("tree", "Baseline.tree", "Scoring.tree", 2);
    faster("tree with retrieval", "Baseline.verifiedTree", "Scoring.verifiedTree", 2);
    faster("audit, encrypt", "AuditBaseline.encrypt", "Auditing.encrypt", 5);
    for (String step : List.of("evaluate", "verify")) {
      faster("audit, " + step, "AuditBaseline." + step, "Auditing." + step + " 500", 10);
    }
    for (String scenario : List.of("KEY_PER_RECORD", "KEY_PER_REQUEST")) {
      faster("pool, " + scenario, "PoolBaseline.distances", "Pooling.distances " + scenario, 10);
    }
  }

  private void faster(String name, String baseline, String ours, int times) {
    report.add(
        name, report.get(baseline) / report.get(ours), "times faster", Target.atLeast(times));
  }

  private static ChainedOptionsBuilder matching(String pattern) {
    return new OptionsBuilder().include("bench\\.(" + pattern + ")");
  }

  private void run(ChainedOptionsBuilder options, VerboseMode verbosity) throws RunnerException {
    // A fork has this process's flags, but need not spend seconds on touching its heap.
    options.jvmArgsAppend("-XX:-AlwaysPreTouch");
    new Runner(
            options.addProfiler(CpuTime.class).shouldFailOnError(true).build(),
            OutputFormatFactory.createFormatInstance(System.err, verbosity))
        .run()
        .forEach(this::add);
  }

  /** Adds the CPU time of one operation, under the name of its class, method and parameters. */
  private void add(RunResult result) {
    BenchmarkParams params = result.getParams();
    Result<?> cpu = requireNonNull(result.getSecondaryResults().get(CpuTime.LABEL));
    // A single shot would count its setup as CPU time. It has one thread, so its own time serves.
    Result<?> time = params.getMode() == Mode.SingleShotTime ? result.getPrimaryResult() : cpu;
    report.add(
        params.getBenchmark().substring(Report.class.getPackageName().length() + 1)
            + params.getParamsKeys().stream()
                .map(key -> " " + params.getParam(key))
                .collect(Collectors.joining()),
        time.getScore(),
        "us",
        Target.NONE);
  }
}
