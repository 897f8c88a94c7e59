package io.authcsher.spark.internal.read;

import io.authcsher.lake.internal.common.codec.Json;
import io.authcsher.lake.internal.table.file.DataFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.write.WriterCommitMessage;

/** The files that a task reads or has written, as JSON. Spark's Kryo cannot send a record. */
public final class FileSet implements InputPartition, WriterCommitMessage {
  // This cost is counted in records. A batched file costs its tag rows however short it is.
  private static final int BATCHED_OVERHEAD = 1 << 16;
  private static final int UNBATCHED_OVERHEAD = 1 << 6;
  // Each task makes a seal, so a task with less work than this costs more than it saves.
  private static final long MIN_TASK = 1 << 18;
  private static final long MAX_TASK = 1 << 25;

  private final String json;

  private FileSet(String json) {
    this.json = json;
  }

  public static FileSet of(List<DataFile> files) {
    return new FileSet(Json.write(files));
  }

  /** Cuts the files, in their order, into sets of about equal cost. */
  public static List<FileSet> split(List<DataFile> files, int parallelism) {
    long total = files.stream().mapToLong(FileSet::cost).sum();
    long tasks = Math.max(Math.min(parallelism, total / MIN_TASK), total / MAX_TASK + 1);
    Map<Long, List<DataFile>> sets = new TreeMap<>();
    long before = 0;
    for (DataFile file : files) {
      sets.computeIfAbsent(
              (before + cost(file) / 2) / (total / tasks + 1), task -> new ArrayList<>())
          .add(file);
      before += cost(file);
    }
    return sets.values().stream().map(FileSet::of).toList();
  }

  public List<DataFile> files() {
    return List.of(Json.read(json, DataFile[].class));
  }

  @Override
  public String toString() {
    return "authcsher files";
  }

  private static long cost(DataFile file) {
    return (long) file.records()
        + (file.geometry().isBatched() ? BATCHED_OVERHEAD : UNBATCHED_OVERHEAD);
  }
}
