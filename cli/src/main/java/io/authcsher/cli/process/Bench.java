package io.authcsher.cli.process;

import io.authcsher.cli.common.ExitStatus;
import io.authcsher.cli.common.Subcommand;
import io.authcsher.lake.AuthCsherException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "bench",
    description =
        "Time whole queries beside plain Spark and the paper's method, in about ten minutes.")
public final class Bench extends Subcommand implements Callable<Integer> {
  @Mixin private final BenchOptions options = new BenchOptions();

  @Override
  public Integer call() throws InterruptedException {
    options.requireValid();
    Path script = Path.of(System.getProperty("authcsher.benchmarks", ""));
    if (!Files.isRegularFile(script)) {
      throw new AuthCsherException(
          "The benchmarks were not found. Use the launcher in a checkout.");
    }
    err().println("Measuring. Keep the machine quiet meanwhile.");
    List<String> command = new ArrayList<>(arguments());
    command.set(0, script.toString());
    return Children.start(new ProcessBuilder(command).inheritIO()).waitFor() == 0
        ? 0
        : ExitStatus.FAILURE;
  }
}
