package io.authcsher.lake.internal.producer.plan;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.authority.Registry;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.common.store.Store;
import io.authcsher.lake.internal.table.log.Commit;
import io.authcsher.lake.internal.table.log.TableLog;
import java.util.regex.Pattern;

/** Compares what lies at a location with what the key authority knows of it. */
public record TableFolder(Registry registry, Store store, Location location) {
  private static final int SAMPLE = 1000;

  // Spark takes no name that starts with one of these for data, and a log is among them.
  private static final Pattern NO_DATA =
      Pattern.compile("(.*/)?([_.].*|data/[^/]+/[0-9a-f-]{36}[-.][^/]+)", Pattern.DOTALL);
  private static final Pattern DATA =
      Pattern.compile(
          "(.*/)?part-.*|.*\\.(parquet|orc|avro|csv|tsv|jsonl?|xlsx)(\\.\\w+)?",
          Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

  /** A log with no head is either a first commit that crashed, or a table that is not ours. */
  public void requireNoOtherTable() {
    for (String name : store.list(Commit.FOLDER)) {
      boolean foreign =
          !name.startsWith("0".repeat(20))
              || store
                  .read(Commit.FOLDER + "/" + name, 0, Commit.MAX_BYTES)
                  .map(bytes -> TableLog.commitOf(registry, location, bytes).isEmpty())
                  .orElse(false);
      if (foreign && registry.lastHead(location).isEmpty()) {
        throw new InvalidInputException(
            "%s holds a table that was written with other keys or at another path. Move it back, use the home folder that wrote it, or choose another location."
                .formatted(quote(location)));
      }
    }
  }

  /**
   * Refuses a location that holds plain files, since whoever stores a table there would believe
   * that those are gone.
   */
  public void requireNoPlainFiles(boolean overwrites) {
    store.sample(SAMPLE).stream()
        .filter(name -> !NO_DATA.matcher(name).matches())
        .filter(name -> overwrites || DATA.matcher(name).matches())
        .findFirst()
        .ifPresent(
            name -> {
              throw new InvalidInputException(
                  "%s holds files that are no table's, such as %s, and they would stay readable. Write to an empty folder, and then delete these."
                      .formatted(quote(location), quote(name)));
            });
  }

  /**
   * A commit is written only after its parent was acknowledged, so one that is two ahead shows that
   * the authority has forgotten some.
   */
  public void requireNoLaterLog() {
    long acknowledged = registry.requireHead(location).version();
    // The head is asked for again, since other writers may have gone on meanwhile.
    if (store.hasPrefix(Commit.FOLDER, Commit.prefix(acknowledged + 2))
        && registry.requireHead(location).version() == acknowledged) {
      throw new IntegrityException(
          "The log of %s goes on, but the key authority knows only %s as its last version. Restore the authority from a later backup, or move the later commits out of _log to give their records up."
              .formatted(quote(location), acknowledged));
    }
  }
}
