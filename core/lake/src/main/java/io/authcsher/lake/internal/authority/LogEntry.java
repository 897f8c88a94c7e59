package io.authcsher.lake.internal.authority;

import static io.authcsher.lake.internal.common.codec.Codecs.BOOLEAN;
import static io.authcsher.lake.internal.common.codec.Codecs.DECIMAL;
import static io.authcsher.lake.internal.common.codec.Codecs.LONG;
import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;
import static io.authcsher.lake.internal.common.codec.Codecs.list;
import static io.authcsher.lake.internal.common.codec.Codecs.map;

import io.authcsher.lake.internal.common.codec.Codec;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A query in the log of one table.
 *
 * @param asked with the uses of that table alone
 * @param left what each producer's budget had left afterwards
 */
public record LogEntry(
    long timeMillis, String consumer, Asked asked, boolean refused, Map<String, BigDecimal> left) {
  public static final Codec<LogEntry> CODEC =
      Codec.object(
          (entry, out) ->
              out.put("timeMillis", LONG, entry.timeMillis)
                  .put("consumer", TEXT, entry.consumer)
                  .put("asked", Asked.CODEC, entry.asked)
                  .put("refused", BOOLEAN, entry.refused)
                  .put("left", map(DECIMAL), new TreeMap<>(entry.left)),
          in ->
              new LogEntry(
                  in.get("timeMillis", LONG),
                  in.get("consumer", TEXT),
                  in.get("asked", Asked.CODEC),
                  in.get("refused", BOOLEAN),
                  in.get("left", map(DECIMAL))));

  /**
   * Some entries, newest first.
   *
   * @param next the position to go on from, or 0 at the start of the log
   */
  public record Page(List<LogEntry> entries, long next) {
    static final Codec<Page> CODEC =
        Codec.object(
            (page, out) ->
                out.put("entries", list(LogEntry.CODEC), page.entries).put("next", LONG, page.next),
            in -> new Page(in.get("entries", list(LogEntry.CODEC)), in.get("next", LONG)));
  }

  public LogEntry {
    left = Map.copyOf(left);
  }

  /** Returns the entry without other producers' columns, rules and budgets. */
  public LogEntry seenBy(String producer) {
    BigDecimal own = left.get(producer);
    return new LogEntry(
        timeMillis,
        consumer,
        asked.only(use -> use.producer().equals(producer)),
        refused,
        own == null ? Map.of() : Map.of(producer, own));
  }
}
