package io.authcsher.spark.internal.input;

import io.authcsher.lake.internal.kernel.scan.TableRead;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.spark.internal.read.TableReads;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells what the inputs of a query read of our tables. It runs no job. */
public final class InputReads {
  private InputReads() {}

  /**
   * Returns the clear reads, and one of each side's protected columns in the files that those
   * leave.
   */
  public static List<TableRead> of(Input input) {
    return input instanceof Input.Protected sums
        ? Stream.concat(TableReads.of(input.rows()).stream(), sidesOf(sums).stream()).toList()
        : TableReads.of(input.rows());
  }

  /** Returns the reads of all inputs. */
  public static List<TableRead> of(List<Input> inputs) {
    return inputs.stream().flatMap(input -> of(input).stream()).toList();
  }

  /**
   * Returns a read of each side's protected columns, in only the files that the input's plan reads.
   * A task takes no others.
   */
  public static List<TableRead> sidesOf(Input.Protected input) {
    Set<UUID> scanned =
        TableReads.of(input.rows()).stream()
            .flatMap(read -> read.files().stream())
            .map(DataFile::id)
            .collect(Collectors.toSet());
    List<TableRead> sides = new ArrayList<>();
    for (Snapshot table : input.tables()) {
      sides.add(
          new TableRead(
              table,
              table.files().stream().filter(file -> scanned.contains(file.id())).toList(),
              input.columnsOf(sides.size())));
    }
    return sides;
  }
}
