package io.authcsher.lake.internal.consumer.retrieve;

import java.util.List;
import java.util.concurrent.TimeUnit;

/** Counts what a task's scans have retrieved so far. */
public final class ScanMeter {
  public static final List<String> NAMES =
      List.of(
          "values folded into seals",
          "bytes from the keeper",
          "milliseconds waiting for the keeper");

  private long values;
  private long bytes;
  private long waitedNanos;

  /** Returns the readings in the order of their names. */
  public List<Long> readings() {
    return List.of(values, bytes, TimeUnit.NANOSECONDS.toMillis(waitedNanos));
  }

  void count(int foldedValues, int receivedBytes, long nanos) {
    values += foldedValues;
    bytes += receivedBytes;
    waitedNanos += nanos;
  }
}
