package io.authcsher.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.authcsher.cli.access.GrantCommand;
import io.authcsher.cli.access.Init;
import io.authcsher.cli.access.Keys;
import io.authcsher.cli.access.ListGrants;
import io.authcsher.cli.access.ListQueries;
import io.authcsher.cli.common.ExitStatus;
import io.authcsher.cli.common.ExtraCommands;
import io.authcsher.cli.companion.AuditCommand;
import io.authcsher.cli.companion.DataflowCommand;
import io.authcsher.cli.companion.PoolCommand;
import io.authcsher.cli.process.Bench;
import io.authcsher.cli.process.Serve;
import io.authcsher.cli.query.Open;
import io.authcsher.cli.query.Query;
import io.authcsher.cli.query.Sql;
import io.authcsher.cli.table.Delete;
import io.authcsher.cli.table.Erase;
import io.authcsher.cli.table.Get;
import io.authcsher.cli.table.History;
import io.authcsher.cli.table.Inspect;
import io.authcsher.cli.table.Put;
import io.authcsher.cli.table.Trace;
import io.authcsher.cli.table.UpkeepCommand;
import io.authcsher.cli.table.Vacuum;
import io.authcsher.he.HeException;
import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.DeniedException;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.InvalidInputException;
import java.io.BufferedWriter;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.util.List;
import java.util.ServiceLoader;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.AnalysisException;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

@Command(
    name = "authcsher",
    description =
        "Tables of numbers that whoever stores them or computes on them cannot read or alter.",
    footer = {
      "%nStart with:",
      "  authcsher init",
      "  authcsher put trips.csv trips --clear vendor",
      "  authcsher query \"SELECT vendor, avg(tip) FROM trips GROUP BY vendor\""
    },
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    versionProvider = Main.Version.class)
public final class Main {
  private static final List<Class<?>> COMMANDS =
      List.of(
          Init.class,
          Put.class,
          Query.class,
          Sql.class,
          Get.class,
          Inspect.class,
          Open.class,
          History.class,
          Delete.class,
          Erase.class,
          UpkeepCommand.Rewrite.class,
          UpkeepCommand.Retag.class,
          UpkeepCommand.Rekey.class,
          UpkeepCommand.Checkpoint.class,
          UpkeepCommand.Scrub.class,
          Trace.class,
          Vacuum.class,
          GrantCommand.Give.class,
          GrantCommand.Revoke.class,
          ListGrants.class,
          ListQueries.class,
          Keys.class,
          AuditCommand.class,
          DataflowCommand.class,
          PoolCommand.class,
          Serve.class,
          Bench.class,
          Main.Completion.class);

  private Main() {}

  public static void main(String[] arguments) {
    System.exit(
        run(
            new PrintWriter(new BufferedWriter(new OutputStreamWriter(System.out, UTF_8))),
            new PrintWriter(new OutputStreamWriter(System.err, UTF_8), true),
            arguments));
  }

  /** Returns all commands, with those that other jars on the class path add. */
  public static CommandLine commandLine() {
    CommandLine all = new CommandLine(new Main());
    COMMANDS.forEach(all::addSubcommand);
    for (ExtraCommands extra : ServiceLoader.load(ExtraCommands.class)) {
      extra.commands().forEach(all::addSubcommand);
    }
    return all;
  }

  public static int run(PrintWriter out, PrintWriter err, String... arguments) {
    int status =
        commandLineFor(arguments)
            .setOut(out)
            .setErr(err)
            .setExpandAtFiles(false)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setExecutionExceptionHandler((failure, command, parsed) -> report(failure, err))
            .execute(arguments);
    out.flush();
    return status;
  }

  /** Describing every command takes longer than some commands do, so only the named one is. */
  private static CommandLine commandLineFor(String... arguments) {
    return COMMANDS.stream()
        .filter(command -> command != Completion.class && arguments.length > 0)
        .filter(command -> command.getAnnotation(Command.class).name().equals(arguments[0]))
        .findFirst()
        .map(command -> new CommandLine(new Main()).addSubcommand(command))
        .orElseGet(Main::commandLine);
  }

  private static int report(Exception failure, PrintWriter err) throws Exception {
    if (failure instanceof AnalysisException mistake) {
      err.println("authcsher: " + mistake.getSimpleMessage().strip());
      return ExitStatus.BAD_INPUT;
    }
    for (Throwable cause = failure;
        cause != null && !(failure instanceof AuthCsherException);
        cause = cause.getCause()) {
      // This covers mistakes such as a division by zero or an unreadable file. The causes below it
      // could quote a value.
      if (cause instanceof SparkThrowable spark
          && spark.getCondition() != null
          && !spark.isInternalError()
          && !spark.getCondition().startsWith("_LEGACY")) {
        err.println(
            "authcsher: " + String.valueOf(cause.getMessage()).lines().findFirst().orElse(""));
        return ExitStatus.BAD_INPUT;
      }
    }
    if (!(failure instanceof AuthCsherException || failure instanceof HeException)) {
      throw failure;
    }
    err.println("authcsher: " + failure.getMessage());
    if (failure instanceof InvalidInputException) {
      return ExitStatus.BAD_INPUT;
    }
    if (failure instanceof IntegrityException) {
      return ExitStatus.FAILED_CHECK;
    }
    return failure instanceof DeniedException ? ExitStatus.DENIED : ExitStatus.FAILURE;
  }

  @Command(
      name = "completion",
      description = "Print a script for bash or zsh: source <(authcsher completion)")
  static final class Completion extends AutoComplete.GenerateCompletion {}

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"authcsher " + Main.class.getPackage().getImplementationVersion()};
    }
  }
}
