package io.authcsher.spark.internal.input;

import io.authcsher.lake.internal.consumer.TableFragment;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.spark.internal.read.TableReads;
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
        ? withSides(sums, scannedSides(sums))
        : TableReads.of(input.rows());
  }

  /** Returns the reads of all inputs. */
  public static List<TableReads.Read> of(List<Input> inputs) {
    return inputs.stream().flatMap(input -> of(input).stream()).toList();
  }

  /**
   * Returns an input's reads for the files that the retrieval will take, whatever a plan had
   * foreseen.
   */
  public static List<TableReads.Read> withSides(
      Input.Protected input, List<TableFragment.Side> sides) {
    List<TableReads.Read> reads = new ArrayList<>(TableReads.of(input.rows()));
    for (int side = 0; side < sides.size(); side++) {
      reads.add(
          new TableReads.Read(
              sides.get(side).table(), sides.get(side).files(), input.columnsOf(side)));
    }
    return reads;
  }

  /** Returns each side with only the files that the input's plan reads. A task takes no others. */
  public static List<TableFragment.Side> scannedSides(Input.Protected input) {
    Set<UUID> scanned =
        TableReads.of(input.rows()).stream()
            .flatMap(read -> read.files().stream())
            .map(DataFile::id)
            .collect(Collectors.toSet());
    return input.tables().stream()
        .map(
            table ->
                new TableFragment.Side(
                    table,
                    table.files().stream().filter(file -> scanned.contains(file.id())).toList()))
        .toList();
  }
}
