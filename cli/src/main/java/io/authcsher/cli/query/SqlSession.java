package io.authcsher.cli.query;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.cli.common.Output;
import io.authcsher.cli.common.ProgressBar;
import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.codec.Iterators;
import io.authcsher.lake.internal.kernel.client.RemoteQueries;
import io.authcsher.lake.internal.protocol.asking.GrantedTable;
import io.authcsher.lake.internal.protocol.asking.QueryStatus;
import io.authcsher.lake.internal.protocol.asking.Submission;
import io.authcsher.lake.internal.text.Text;
import io.authcsher.spark.internal.client.RemoteAsker;
import io.authcsher.spark.internal.client.Reply;
import io.authcsher.spark.internal.client.SqlText;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs the statements of 'authcsher sql', and prints what they give. */
final class SqlSession {
  private static final int MAX_LINE = 4096;

  private final RemoteAsker asker;
  private final AnswerOptions answers;
  private final Map<String, String> options;
  private final PrintWriter out;
  private final PrintWriter err;

  SqlSession(
      RemoteAsker asker,
      AnswerOptions answers,
      Map<String, String> options,
      PrintWriter out,
      PrintWriter err) {
    this.asker = asker;
    this.answers = answers;
    this.options = options;
    this.out = out;
    this.err = err;
  }

  void run(SqlText statement) throws IOException {
    List<String> words = statement.words();
    if (words.equals(List.of("SHOW", "TABLES"))) {
      showTables();
    } else if (Set.of("DESCRIBE", "DESC").contains(words.get(0))) {
      describe(statement.from(words.size() > 2 && words.get(1).equals("TABLE") ? 2 : 1));
    } else if (words.get(0).equals("EXPLAIN")) {
      explain(statement.from(1));
    } else {
      Submission query = RemoteQueries.newQuery(statement.from(0), options);
      print(watcher -> asker.ask(query, answers.bounds(), watcher));
    }
    out.flush();
  }

  void explain(String sql) {
    asker
        .service()
        .explain(sql, options)
        .lines()
        .forEach(line -> out.println(Text.printable(line, MAX_LINE)));
  }

  void resume(UUID request, String sql) throws IOException {
    print(watcher -> asker.resume(request, sql, answers.bounds(), watcher));
  }

  /** Changes a setting for the statements that follow. The value 'default' ends an option. */
  void set(String name, String value) {
    if (name.equalsIgnoreCase("format")) {
      answers.format.output =
          Arrays.stream(Output.values())
              .filter(format -> format.name().equalsIgnoreCase(value))
              .findFirst()
              .orElseThrow(() -> new InvalidInputException("The formats are table, csv and json."));
      return;
    }
    String option =
        Submission.OPTIONS.stream()
            .filter(known -> known.equalsIgnoreCase(name.replace("_", "")))
            .findFirst()
            .orElseThrow(
                () ->
                    new InvalidInputException(
                        "Unknown setting %s. The settings are format, %s."
                            .formatted(quote(name), String.join(" and ", Submission.OPTIONS))));
    if (value.equalsIgnoreCase("default")) {
      options.remove(option);
    } else {
      options.putAll(RemoteQueries.newQuery("", Map.of(option, value)).options());
    }
  }

  private void showTables() throws IOException {
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (GrantedTable table : asker.service().tables()) {
      for (GrantedTable.Terms terms : table.terms()) {
        rows.add(
            new @Nullable Object[] {
              table.name(),
              terms.producer(),
              answers.format.output.longCell(terms.rule()),
              terms.budgetLeft()
            });
      }
    }
    answers.format.output.print(out, List.of("table", "producer", "rule", "budget_left"), rows);
  }

  private void describe(String name) throws IOException {
    String bare = name.replaceFirst("(?s)^`(.*)`$", "$1").replace("``", "`");
    List<GrantedTable> tables = asker.service().tables();
    GrantedTable table =
        tables.stream()
            .filter(each -> each.name().equals(bare))
            .findFirst()
            .or(
                () ->
                    tables.stream().filter(each -> each.name().equalsIgnoreCase(bare)).findFirst())
            .orElseThrow(
                () ->
                    new InvalidInputException(
                        "No table %s is granted to this application. SHOW TABLES lists those that are."
                            .formatted(quote(bare))));
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (GrantedTable.Column column : table.columns()) {
      rows.add(new Object[] {column.name(), column.type(), column.isProtected()});
    }
    answers.format.output.print(out, List.of("column", "type", "protected"), rows);
  }

  /**
   * Prints a reply. The service keeps the result until all of it has been printed, since it may
   * have cost privacy budget.
   */
  private void print(Function<RemoteQueries.Watcher, Reply> asking) throws IOException {
    Reply reply;
    try (ProgressBar bar = new ProgressBar(err, "Computing")) {
      reply = asking.apply(watcherWith(bar));
    }
    UUID request = reply.origin().request();
    try {
      answers.format.output.print(out, reply.names(), untilInterrupted(reply.values()));
      if (out.checkError()) {
        throw new AuthCsherException("Could not write the answer. Check where the output goes.");
      }
    } catch (AuthCsherException failure) {
      out.flush();
      sayHowToResume(request);
      throw failure;
    }
    AnswerOptions.printVerdict(reply.origin(), err);
    asker.service().forget(request);
  }

  private RemoteQueries.Watcher watcherWith(ProgressBar bar) {
    return new RemoteQueries.Watcher() {
      @Override
      public void progressed(QueryStatus status) {
        bar.show(status.tasksDone(), status.tasks());
      }

      @Override
      public void leftBehind(UUID request) {
        bar.close();
        sayHowToResume(request);
      }
    };
  }

  private void sayHowToResume(UUID request) {
    err.printf(
        "If the service has a result, 'authcsher sql --resume %s' with the same query fetches"
            + " it.%n",
        request);
  }

  private static Iterable<@Nullable Object[]> untilInterrupted(Iterable<@Nullable Object[]> rows) {
    return () ->
        Iterators.map(
            rows.iterator(),
            row -> {
              if (Thread.interrupted()) {
                throw new AuthCsherException("The answer was not printed to its end.");
              }
              return row;
            });
  }
}
