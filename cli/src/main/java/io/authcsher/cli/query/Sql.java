package io.authcsher.cli.query;

import io.authcsher.cli.common.HomeOption;
import io.authcsher.cli.common.Subcommand;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.protocol.asking.Submission;
import io.authcsher.spark.internal.client.RemoteAsker;
import io.authcsher.spark.internal.client.SqlText;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jline.terminal.spi.SystemStream;
import org.jline.terminal.spi.TerminalProvider;
import org.jline.utils.Signals;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "sql",
    description =
        "As the application, ask the consumer's service and print the verified answer. Without a"
            + " query, start a shell.",
    footer = {
      "%nExamples:",
      "  authcsher sql \"SELECT ward, avg(age) FROM patients GROUP BY ward\"",
      "  authcsher sql --file cohort.sql --epsilon 0.5 --format csv",
      "  authcsher sql \"SHOW TABLES\" --consumer https://consumer.example:8473"
    })
public final class Sql extends Subcommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "SQL",
      arity = "0..1",
      description =
          "A query, EXPLAIN and a query, SHOW TABLES, or DESCRIBE and a table. Default: standard"
              + " input.")
  private @Nullable String sql;

  @Option(names = "--file", paramLabel = "FILE", description = "Read the query from there.")
  private @Nullable Path file;

  @Option(
      names = "--consumer",
      paramLabel = "URL",
      description = "The service. Default: the setting 'consumer'.")
  private @Nullable String consumer;

  @Option(
      names = "--explain",
      description = "Print what the query would disclose and cost, and run nothing.")
  private boolean explain;

  @Option(
      names = "--resume",
      paramLabel = "ID",
      description = "Fetch the result of an earlier run of the same query, at no further cost.")
  private @Nullable UUID resume;

  @Mixin private final PrivacyOptions privacy = new PrivacyOptions();
  @Mixin private final AnswerOptions answer = new AnswerOptions();
  @Mixin private final HomeOption home = new HomeOption();

  @Override
  public Integer call() throws IOException {
    if (sql != null && file != null) {
      throw new InvalidInputException("Give a query or --file, not both.");
    }
    if (explain && resume != null) {
      throw new InvalidInputException("Give --explain or --resume, not both.");
    }
    Settings settings =
        consumer == null ? home.settings() : home.settings().with("consumer", consumer);
    try (RemoteAsker asker = new RemoteAsker(settings, answer.application)) {
      SqlSession session = new SqlSession(asker, answer, privacy.toMap(), out(), err());
      if (sql == null && file == null && !explain && resume == null && isAtTerminal()) {
        try (Terminal terminal = TerminalBuilder.builder().system(true).dumb(true).build()) {
          new SqlShell(terminal, session, home.folder, err()).run();
        }
      } else {
        runOnce(session, onlyStatement());
      }
    }
    return 0;
  }

  private void runOnce(SqlSession session, SqlText statement) throws IOException {
    Object usual = Signals.register("INT", Thread.currentThread()::interrupt);
    try {
      if (explain) {
        session.explain(statement.from(0));
      } else if (resume != null) {
        session.resume(resume, statement.from(0));
      } else {
        session.run(statement);
      }
    } finally {
      Signals.unregister("INT", usual);
    }
  }

  private static boolean isAtTerminal() throws IOException {
    return TerminalProvider.load("jni").isSystemStream(SystemStream.Input);
  }

  private SqlText onlyStatement() {
    String text = sql != null ? sql : QueryFile.read(file);
    Submission.requireShort(text, Submission.MAX_CHARACTERS);
    List<SqlText> statements = SqlText.of(text).statements();
    if (statements.size() != 1) {
      throw new InvalidInputException(
          "There are %s statements. Give one, or type several in the shell."
              .formatted(statements.isEmpty() ? "no" : statements.size()));
    }
    return statements.get(0);
  }
}
