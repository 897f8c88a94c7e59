package io.authcsher.cli.access;

import io.authcsher.cli.common.FormatOption;
import io.authcsher.cli.common.TableCommand;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.LoggedQuery;
import io.authcsher.lake.Rule;
import io.authcsher.lake.internal.text.Text;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "queries",
    description = "List what applications have asked of this producer's records, newest first.",
    footer = {
      "%nA table cuts long texts short, and csv and json give them whole.",
      "%nExamples:",
      "  authcsher queries patients",
      "  authcsher queries patients --application research --limit 1000 --format csv"
    })
public final class ListQueries extends TableCommand implements Callable<Integer> {
  private static final int MAX_LIMIT = 100_000;

  @Option(names = "--application", paramLabel = "NAME", description = "Default: all.")
  private @Nullable String application;

  @Option(names = "--limit", paramLabel = "N", description = "Default: 50.")
  private int limit = 50;

  @Mixin private final FormatOption format = new FormatOption();

  @Override
  public Integer call() throws IOException {
    if (limit < 1 || limit > MAX_LIMIT) {
      throw new InvalidInputException("Give a --limit from 1 to 100,000.");
    }
    List<LoggedQuery> found =
        home.open()
            .producer()
            .queries(table)
            .filter(query -> application == null || query.application().equals(application))
            .limit(limit + 1L)
            .toList();
    format.output.print(
        out(),
        List.of(
            "time",
            "application",
            "rule",
            "outcome",
            "epsilon",
            "epsilon_left",
            "query",
            "detail",
            "columns",
            "consumer",
            "request"),
        found.stream().limit(limit).map(ListQueries::rowOf).toList());
    if (found.size() > limit) {
      out().flush();
      err().println("There are earlier ones. Raise --limit to see them.");
    }
    return 0;
  }

  private static @Nullable Object[] rowOf(LoggedQuery query) {
    Rule rule = query.rule();
    return new @Nullable Object[] {
      query.time(),
      query.application(),
      rule == null ? null : rule.kind().name().toLowerCase(Locale.ROOT),
      query.released() ? "released" : "refused",
      query.epsilon(),
      query.budgetLeft(),
      inert(query.query()),
      inert(query.outcome()),
      inert(String.join(", ", query.columns())),
      query.consumer(),
      query.request().toString()
    };
  }

  /**
   * Escapes text, since every format may end up in a terminal. A line break stays visible, because
   * it ends a SQL comment.
   */
  private static String inert(String text) {
    return Text.printable(
        text.replace("\\", "\\\\").replaceAll("\r\n?|\n", "\\\\n").replace('\t', ' '),
        Integer.MAX_VALUE);
  }
}
