package io.authcsher.spark.internal.exec;

import io.authcsher.lake.internal.consumer.Fragment;
import io.authcsher.lake.internal.format.DataFile;
import io.authcsher.spark.internal.TableReads;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/** Tells what the inputs of a query read of our tables. It runs no job. */
public final class InputReads {
  private InputReads() {}

  /**
   * Returns the clear reads, and one of each side's protected columns in the files that those
   * leave.
   */
  public static List<TableReads.Read> of(Input input) {
    return input instanceof Input.Protected sums
        ? of(
            sums,
            sums.tables().stream().map(table -> new Fragment.Side(table, table.files())).toList())
        : TableReads.of(input.rows());
  }

  /** Does the same once a survey has ruled out more files. */
  static List<TableReads.Read> of(Input.Protected input, List<Fragment.Side> sides) {
    List<TableReads.Read> reads = new ArrayList<>(TableReads.of(input.rows()));
    Set<UUID> scanned =
        reads.stream()
            .flatMap(read -> read.files().stream())
            .map(DataFile::id)
            .collect(Collectors.toSet());
    for (int side = 0; side < sides.size(); side++) {
      reads.add(
          new TableReads.Read(
              sides.get(side).table(),
              sides.get(side).files().stream().filter(file -> scanned.contains(file.id())).toList(),
              input.columnsOf(side)));
    }
    return reads;
  }
}
