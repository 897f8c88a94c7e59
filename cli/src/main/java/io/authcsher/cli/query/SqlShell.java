package io.authcsher.cli.query;

import static io.authcsher.lake.internal.text.Text.quote;
import static java.util.Objects.requireNonNull;

import io.authcsher.he.HeException;
import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.spark.internal.client.SqlText;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jline.reader.EOFError;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;
import org.jline.reader.Reference;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.terminal.Terminal;
import org.jspecify.annotations.Nullable;

/** Reads statements from a terminal, and outlives their failures. */
record SqlShell(Terminal terminal, SqlSession session, Path home, PrintWriter err) {
  static final String HISTORY = "sql-history";

  private static final Set<List<String>> EXITS = Set.of(List.of("EXIT"), List.of("QUIT"));
  private static final List<String> ASKS_FOR_HELP = List.of("HELP");
  private static final Pattern ASSIGNMENT = Pattern.compile("(\\w+)\\s*[=\\s]\\s*'?([^\\s']+)'?");
  private static final String HELP =
      """
      SELECT ...;              Asks the service, and prints the verified answer.
      EXPLAIN SELECT ...;      Says what the query would disclose and cost, and runs nothing.
      SHOW TABLES;             Lists the granted tables, their rules and the budgets left.
      DESCRIBE name;           Lists a table's columns.
      SET format = csv;        Or table, or json.
      SET epsilon = 0.5;       What each query spends under a private rule, or default.
      SET personRecords = 3;   How many rows of one person count there, or default.
      Ctrl-C cancels a query. Ctrl-D or exit leaves.\
      """;

  void run() {
    LineReader reader = reader();
    terminal.handle(Terminal.Signal.INT, interrupterOf(Thread.currentThread()));
    err.println("End a statement with ';'. Type help for more.");
    while (true) {
      Thread.interrupted(); // Ctrl-C may have come just as a statement ended.
      try {
        for (SqlText statement : SqlText.of(reader.readLine("sql> ")).statements()) {
          if (EXITS.contains(statement.words())) {
            return;
          }
          run(statement);
        }
      } catch (UserInterruptException e) {
        // Ctrl-C at the prompt only discards what was typed.
      } catch (EndOfFileException end) {
        return;
      } catch (AuthCsherException | HeException failure) {
        // Later statements of the same input are dropped, since they may count on this one.
        err.println("Error: " + failure.getMessage());
      } catch (IOException | RuntimeException defect) {
        // Its message could quote an opened value.
        err.println("Error: the statement failed with " + defect.getClass().getName() + ".");
      }
    }
  }

  private void run(SqlText statement) throws IOException {
    if (statement.words().equals(ASKS_FOR_HELP)) {
      err.println(HELP);
    } else if (statement.words().get(0).equals("SET")) {
      Matcher assignment = ASSIGNMENT.matcher(statement.from(1));
      if (!assignment.matches()) {
        throw new InvalidInputException("Write SET name = value. Type help for the names.");
      }
      session.set(assignment.group(1), assignment.group(2));
    } else {
      session.run(statement);
    }
  }

  private LineReader reader() {
    LineReader reader =
        LineReaderBuilder.builder()
            .terminal(terminal)
            .parser(SqlShell::parse)
            .variable(LineReader.SECONDARY_PROMPT_PATTERN, "...> ")
            .variable(LineReader.HISTORY_FILE, privateHistory())
            // JLine would otherwise expand the '!' of '!=', and drop backslashes.
            .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
            .build();
    // A tab in a pasted query is space, and asks for no completion.
    requireNonNull(reader.getKeyMaps().get(LineReader.MAIN))
        .bind(new Reference(LineReader.SELF_INSERT), "\t");
    return reader;
  }

  private static ParsedLine parse(String line, int cursor, Parser.ParseContext context) {
    if (context == Parser.ParseContext.ACCEPT_LINE && !isWhole(SqlText.of(line).words())) {
      throw new EOFError(-1, -1, "The statement lacks its semicolon.");
    }
    return new DefaultParser().parse(line, cursor, Parser.ParseContext.COMPLETE);
  }

  private static boolean isWhole(List<String> words) {
    return words.isEmpty()
        || words.get(words.size() - 1).equals(";")
        || EXITS.contains(words)
        || words.equals(ASKS_FOR_HELP);
  }

  /** A query's literals may name a person, so the history is kept only where no one else reads. */
  private @Nullable Path privateHistory() {
    Path file = home.resolve(HISTORY);
    Set<PosixFilePermission> ownerOnly = PosixFilePermissions.fromString("rw-------");
    try {
      return Files.exists(file)
          ? Files.setPosixFilePermissions(file, ownerOnly)
          : Files.createFile(file, PosixFilePermissions.asFileAttribute(ownerOnly));
    } catch (IOException e) {
      err.printf("The history is not saved, since %s cannot be written.%n", quote(file));
      return null;
    }
  }

  private static Terminal.SignalHandler interrupterOf(Thread thread) {
    return signal -> thread.interrupt();
  }
}
