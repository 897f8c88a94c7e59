package io.authcsher.lake.internal.table.log;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.authority.Head;
import io.authcsher.lake.internal.authority.Registry;
import io.authcsher.lake.internal.common.codec.Options;
import io.authcsher.lake.internal.common.codec.Times;
import io.authcsher.lake.internal.common.store.Location;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Chooses a version of a table by its number or by a time. With neither, it means the latest. */
public record AsOf(@Nullable Long version, @Nullable Instant time) {
  public static final AsOf LATEST = new AsOf(null, null);

  public static AsOf of(Options options) {
    String version = options.text("versionAsOf");
    String time = options.text("timestampAsOf");
    if (version != null && (time != null || !isVersion(version))) {
      throw new InvalidInputException(
          "Give either the option 'versionAsOf', as a number from 0, or 'timestampAsOf'.");
    }
    return version != null
        ? parse(version)
        : time != null ? new AsOf(null, Times.moment(time)) : LATEST;
  }

  /** Reads a version's number, or a time. */
  public static AsOf parse(String text) {
    return isVersion(text)
        ? new AsOf(Long.valueOf(text.strip()), null)
        : new AsOf(null, Times.moment(text));
  }

  Head resolve(Registry registry, Location table, Head latest) {
    long wanted =
        version != null
            ? version
            : time != null ? versionAt(registry, table, latest, time) : latest.version();
    if (wanted < latest.oldest() || wanted > latest.version()) {
      throw new InvalidInputException(
          "Table %s has only versions %s to %s%s. See 'authcsher history'."
              .formatted(
                  quote(table),
                  latest.oldest(),
                  latest.version(),
                  wanted < 0
                      ? ", and did not exist then"
                      : wanted < latest.oldest()
                          ? ", since the earlier ones were erased or vacuumed"
                          : ""));
    }
    return wanted == latest.version() ? latest : registry.head(table, wanted).orElseThrow();
  }

  /** Returns the version that was the latest at that time, or -1. */
  public static long versionAt(Registry registry, Location table, Head latest, Instant time) {
    long before = -1;
    for (long after = latest.version() + 1; after - before > 1; ) {
      long middle = (before + after) / 2;
      if (registry.head(table, middle).orElseThrow().timeMillis() <= time.toEpochMilli()) {
        before = middle;
      } else {
        after = middle;
      }
    }
    return before;
  }

  private static boolean isVersion(String text) {
    return text.strip().matches("\\d{1,18}");
  }
}
