package io.authcsher.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.authcsher.he.HeException;
import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.DeniedException;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.InvalidInputException;
import java.io.BufferedWriter;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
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
    versionProvider = Main.Version.class,
    subcommands = {
      Demo.class,
      Example.class,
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
      Main.Completion.class
    })
public final class Main {
  static final int FAILURE = 1;
  static final int BAD_INPUT = 2;
  static final int FAILED_CHECK = 3;
  static final int DENIED = 4;

  private Main() {}

  public static void main(String[] arguments) {
    System.exit(
        run(
            new PrintWriter(new BufferedWriter(new OutputStreamWriter(System.out, UTF_8))),
            new PrintWriter(new OutputStreamWriter(System.err, UTF_8), true),
            arguments));
  }

  static int run(PrintWriter out, PrintWriter err, String... arguments) {
    int status =
        new CommandLine(new Main())
            .setOut(out)
            .setErr(err)
            .setExpandAtFiles(false)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setExecutionExceptionHandler((failure, command, parsed) -> report(failure, err))
            .execute(arguments);
    out.flush();
    return status;
  }

  private static int report(Exception failure, PrintWriter err) throws Exception {
    if (failure instanceof AnalysisException mistake) {
      err.println("authcsher: " + mistake.getSimpleMessage().strip());
      return BAD_INPUT;
    }
    for (Throwable cause = failure;
        cause != null && !(failure instanceof AuthCsherException);
        cause = cause.getCause()) {
      // Such as a division by zero or an unreadable file. The causes below it could quote a value.
      if (cause instanceof SparkThrowable spark
          && spark.getCondition() != null
          && !spark.isInternalError()
          && !spark.getCondition().startsWith("_LEGACY")) {
        err.println(
            "authcsher: " + String.valueOf(cause.getMessage()).lines().findFirst().orElse(""));
        return BAD_INPUT;
      }
    }
    if (!(failure instanceof AuthCsherException || failure instanceof HeException)) {
      throw failure;
    }
    err.println("authcsher: " + failure.getMessage());
    if (failure instanceof InvalidInputException) {
      return BAD_INPUT;
    }
    if (failure instanceof IntegrityException) {
      return FAILED_CHECK;
    }
    return failure instanceof DeniedException ? DENIED : FAILURE;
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
