package io.authcsher.lake.internal.authority.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.authcsher.lake.internal.authority.Asked;
import io.authcsher.lake.internal.authority.Epsilons;
import io.authcsher.lake.internal.authority.LogEntry;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.codec.Codecs;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.crypto.Sha256;
import io.authcsher.lake.internal.common.store.Store;
import java.math.BigDecimal;
import java.time.InstantSource;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * The log of the queries that were asked of each table.
 *
 * @param refusalsPerDay how many of one application's refusals a table's log takes, since they cost
 *     the application nothing
 */
record QueryLog(Store store, Ends ends, int refusalsPerDay, InstantSource clock) {
  static final int REFUSALS_PER_DAY = 1000;
  private static final int PAGE = 100;
  private static final Codec<UUID> COUNTED = Codecs.ID.inField("request");

  void released(String consumer, Asked asked, Budgets.Spent spent) {
    tablesOf(asked).forEach(table -> add(table, consumer, asked, false, spent));
  }

  void refused(String consumer, Asked asked, Budgets.Spent spent) {
    for (String table : tablesOf(asked)) {
      Ledger<UUID> today =
          new Ledger<>(
              store,
              "refusals/%s/%s/%s"
                  .formatted(
                      hashOf(table),
                      asked.application(),
                      LocalDate.now(clock.withZone(ZoneOffset.UTC))),
              COUNTED);
      long earlier = ends.sizeOf(today);
      while (earlier < refusalsPerDay && !today.create(earlier, asked.request())) {
        earlier++;
      }
      if (earlier < refusalsPerDay) {
        String note =
            earlier == refusalsPerDay - 1
                ? "No more of this application's refusals are logged today. "
                : "";
        add(table, consumer, asked.refusedBecause(note + asked.released()), true, spent);
      }
    }
  }

  /** Reads a fixed number of entries, of which any number may be about the producer. */
  LogEntry.Page page(String producer, String table, long before) {
    Ledger<LogEntry> log = ledger(table);
    long end = Math.max(0, Math.min(before, ends.sizeOf(log)));
    long start = Math.max(0, end - PAGE);
    List<LogEntry> entries = new ArrayList<>();
    for (long number = end - 1; number >= start; number--) {
      LogEntry entry = log.at(number).orElseThrow(Format.RECORD::damaged).seenBy(producer);
      if (!entry.asked().uses().isEmpty()) {
        entries.add(entry);
      }
    }
    return new LogEntry.Page(entries, start);
  }

  private void add(
      String table, String consumer, Asked asked, boolean refused, Budgets.Spent spent) {
    Asked here = asked.only(use -> use.table().equals(table));
    Map<String, BigDecimal> left = new HashMap<>();
    for (Asked.Use use : here.uses()) {
      BigDecimal budget = use.budget();
      if (budget != null) {
        left.put(use.producer(), Epsilons.left(budget, spent.on(use.producer(), table)));
      }
    }
    ends.append(ledger(table), new LogEntry(clock.millis(), consumer, here, refused, left));
  }

  private static List<String> tablesOf(Asked asked) {
    return asked.uses().stream().map(Asked.Use::table).distinct().toList();
  }

  private Ledger<LogEntry> ledger(String table) {
    return new Ledger<>(store, "queries/" + hashOf(table), LogEntry.CODEC);
  }

  private static String hashOf(String table) {
    return Sha256.hex(table.getBytes(UTF_8));
  }
}
