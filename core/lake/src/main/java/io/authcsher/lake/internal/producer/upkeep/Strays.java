package io.authcsher.lake.internal.producer.upkeep;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.internal.authority.Head;
import io.authcsher.lake.internal.authority.Registry;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.common.store.Store;
import io.authcsher.lake.internal.producer.TableWriter;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.log.Commit;
import io.authcsher.lake.internal.table.log.TableLog;
import java.math.BigInteger;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The commits in a table's log that the key authority never acknowledged. One may be a crashed
 * writer's. It may as well have been acknowledged by another copy of the authority's state, and
 * nothing tells the two apart.
 */
record Strays(TableWriter tables, Location location) {
  private static final Pattern COMMIT = Pattern.compile("(\\d{20})-([0-9a-f]{64})");

  // A writer that is between storing its commit and having it acknowledged needs about this long.
  private static final int LOOKS = 6;
  private static final Duration PAUSE = Duration.ofMillis(450);

  /** Throws if deleting what the authority does not know of could lose a commit. */
  void requireNone() {
    List<String> suspects = candidates();
    for (int look = 0; look < LOOKS && !suspects.isEmpty(); look++) {
      tables.log().registry().clock().sleep(look == 0 ? Duration.ZERO : PAUSE);
      suspects = unexplained(suspects);
    }
    if (!suspects.isEmpty()) {
      throw new IntegrityException(
          "The log of %s has a commit of version %s that the key authority does not know, so nothing was deleted. If this home or its authority is a copy or was restored, use the one that is current. If a writer crashed, run 'authcsher vacuum --abandon-unacknowledged'."
              .formatted(quote(location), versionOf(suspects.get(0))));
    }
  }

  /** Returns the version in a commit's name, or -1 for another name. */
  static long versionOf(String name) {
    Matcher commit = COMMIT.matcher(name);
    return commit.matches()
        ? new BigInteger(commit.group(1)).min(BigInteger.valueOf(Long.MAX_VALUE)).longValue()
        : -1;
  }

  /** Only a commit beyond the head, or beside another of its version, can be a stray. */
  private List<String> candidates() {
    long known = head().version();
    return tables.stores().at(location).list(Commit.FOLDER).stream()
        .filter(COMMIT.asMatchPredicate())
        .collect(Collectors.groupingBy(Strays::versionOf, TreeMap::new, Collectors.toList()))
        .entrySet()
        .stream()
        .filter(version -> version.getKey() > known || version.getValue().size() > 1)
        .flatMap(version -> version.getValue().stream())
        .toList();
  }

  /**
   * Returns the commits that did not simply lose a race. The files of one that did were committed
   * later, or deleted.
   */
  private List<String> unexplained(List<String> names) {
    Registry registry = tables.log().registry();
    Store store = tables.stores().at(location);
    Head head = head();
    Set<UUID> committed =
        tables
            .log()
            .back(location, head, versionOf(names.get(0)))
            .flatMap(entry -> entry.commit().added().stream())
            .map(DataFile::id)
            .collect(Collectors.toSet());
    Predicate<Commit> holdsRecords =
        commit ->
            commit.added().stream()
                .anyMatch(
                    file -> !committed.contains(file.id()) && store.exists(file.objects().get(0)));
    return names.stream()
        .filter(
            name ->
                store
                    .read(Commit.FOLDER + "/" + name, 0, Commit.MAX_BYTES)
                    .flatMap(bytes -> TableLog.commitOf(registry, location, bytes))
                    .filter(
                        commit -> commit.version() > head.version() || holdsRecords.test(commit))
                    .isPresent())
        .toList();
  }

  private Head head() {
    return tables.log().registry().lastHead(location).orElseThrow();
  }
}
