package io.authcsher.lake;

import static io.authcsher.lake.internal.text.Text.quote;
import static io.authcsher.lake.internal.text.Text.quoteAll;

import io.authcsher.lake.internal.text.Text;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/**
 * Says which query a result answers, as its consumer signed it. Whoever can write where a result is
 * kept can put another of the same consumer in its place, so compare this with what was asked.
 *
 * @param request a random id, drawn each time that the job runs
 * @param query the SQL text, or Spark's plan of a DataFrame with the options of its reads. SQL over
 *     views has both.
 * @param notes what the producers' rules did to the answer, in sentences
 * @param noised true if a rule added noise, so that the answer is not exact
 */
public record Origin(
    UUID request,
    String consumer,
    Instant made,
    String query,
    List<Origin.Source> sources,
    List<String> notes,
    boolean noised) {
  private static final int MAX_LINE = 2000;

  /**
   * A version of a table that the job read.
   *
   * @param producers the table's owner and each producer whose files were read, with the protected
   *     columns that needed its grant
   */
  public record Source(String table, long version, Map<String, List<String>> producers) {
    public Source {
      producers = Collections.unmodifiableMap(new TreeMap<>(producers));
    }
  }

  public Origin {
    sources = List.copyOf(sources);
    notes = List.copyOf(notes);
  }

  /** Makes the origin of a result that no rule has changed. */
  public Origin(UUID request, String consumer, Instant made, String query, List<Source> sources) {
    this(request, consumer, made, query, sources, List.of(), false);
  }

  /** Returns a few lines for people, in which no text can drive a terminal. */
  @Override
  public String toString() {
    List<String> lines = new ArrayList<>();
    lines.add(
        "Consumer %s made the result at %s, as request %s, for:"
            .formatted(quote(consumer), made, request));
    query
        .lines()
        .forEach(line -> lines.add("  " + Text.printable(line.replace('\t', ' '), MAX_LINE)));
    for (Source source : sources) {
      lines.add(
          "It read version %s of table %s, by producer %s."
              .formatted(
                  source.version(), quote(source.table()), quoteAll(source.producers().keySet())));
    }
    return String.join("\n", lines);
  }
}
