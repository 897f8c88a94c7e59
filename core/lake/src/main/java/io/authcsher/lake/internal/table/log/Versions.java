package io.authcsher.lake.internal.table.log;

import io.authcsher.lake.internal.authority.Head;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.table.file.DataFile;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table's retained commits, as users see them. */
public record Versions(TableLog log, Location table) {
  /** The action is absent from a commit of version 1. */
  public record Step(
      long version,
      Instant time,
      String producer,
      @Nullable String action,
      int filesAdded,
      int filesRemoved,
      long recordsAdded) {}

  /** Returns at most that many, newest first. */
  public List<Step> latest(long limit) {
    Head head = log.registry().requireHead(table);
    return log.back(table, head, Math.max(head.oldest(), head.version() - limit + 1))
        .map(
            entry -> {
              Commit commit = entry.commit();
              return new Step(
                  commit.version(),
                  Instant.ofEpochMilli(
                      log.registry().head(table, commit.version()).orElseThrow().timeMillis()),
                  entry.signer(),
                  commit.action(),
                  commit.added().size(),
                  commit.removed().size(),
                  commit.added().stream().mapToLong(DataFile::records).sum());
            })
        .toList();
  }
}
