package io.authcsher.lake.internal.consumer.arrange;

import io.authcsher.he.IntegerScheme;
import io.authcsher.lake.internal.protocol.piece.Ints;
import io.authcsher.lake.internal.protocol.wire.Arrangement;
import io.authcsher.lake.internal.protocol.wire.StoredRows;
import io.authcsher.lake.internal.table.file.DataFile;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;

/**
 * A batch's records in the slots that the consumer chose. Only BGV can check such a pass, by an
 * inner product.
 */
public final class ArrangedPass implements Pass {
  /**
   * {@link #byGroup} takes at most this many groups, since each has at least one row of its own.
   */
  public static final int MAX_SEPARATE_GROUPS = 4096;

  /** The entry in each slot of a row. The slots that are used come first. */
  private record Line(int[] entries, Destination destination, boolean last) {}

  /**
   * The request for one side.
   *
   * @param rows the arrangement's row for each of the pass, or -1 if that has no record of the side
   */
  public record Placed(Arrangement arrangement, int[] rows) {}

  private final Batch batch;
  private final List<Line> lines;
  private final int slots;

  private ArrangedPass(Batch batch, List<Line> lines, int slots) {
    this.batch = batch;
    this.lines = lines;
    this.slots = slots;
  }

  /** Many groups share each ciphertext, so a record's cost does not depend on their number. */
  public static ArrangedPass packed(Batch batch, Packing packing, int slots) {
    List<Line> lines = new ArrayList<>();
    Ints firstLines = new Ints();
    for (int first = 0; first < packing.slots(); first += slots) {
      int width = Math.min(slots, packing.slots() - first);
      Destination destination = new Destination.Slots(first, width);
      firstLines.add(lines.size());
      for (int row = 0, rows = packing.fill(first); row < rows; row++) {
        while (packing.fill(first + width - 1) <= row) {
          width--;
        }
        lines.add(new Line(new int[width], destination, row == rows - 1));
      }
    }
    int[][] entries = lines.stream().map(Line::entries).toArray(int[][]::new);
    int slotBits = Integer.numberOfTrailingZeros(slots);
    int[] cells = packing.cellsOf(batch.groups());
    for (int entry = 0; entry < cells.length; entry++) {
      int slot = cells[entry] / Packing.MAX_DEPTH;
      int line = firstLines.get(slot >> slotBits) + cells[entry] % Packing.MAX_DEPTH;
      entries[line][slot & (slots - 1)] = entry;
    }
    return new ArrangedPass(batch, lines, slots);
  }

  /** Each group gets ciphertexts of its own, for callers that treat each as a value. */
  public static ArrangedPass byGroup(Batch batch, Function<ByteBuffer, GroupKey> keyOf, int slots) {
    int[] sizes = batch.groupSizes();
    int[] firstLines = new int[sizes.length];
    List<Line> lines = new ArrayList<>();
    for (int group = 0; group < sizes.length; group++) {
      Destination destination = new Destination.Group(keyOf.apply(batch.keys().key(group)));
      firstLines[group] = lines.size();
      for (int left = sizes[group]; left > 0; left -= slots) {
        lines.add(new Line(new int[Math.min(slots, left)], destination, false));
      }
    }
    int[] ranks = new int[sizes.length];
    for (int entry = 0; entry < batch.groups().size(); entry++) {
      int group = batch.groups().get(entry);
      int rank = ranks[group]++;
      lines.get(firstLines[group] + rank / slots).entries()[rank % slots] = entry;
    }
    return new ArrangedPass(batch, lines, slots);
  }

  /** The side must have a file. */
  public Placed placed(int side) {
    Batch.Side own = batch.sides().get(side);
    List<int[]> chosen = new ArrayList<>();
    int[] rows = new int[lines.size()];
    for (int row = 0; row < rows.length; row++) {
      int[] entries = lines.get(row).entries();
      int[] places = new int[entries.length];
      boolean empty = true;
      for (int slot = 0; slot < places.length; slot++) {
        places[slot] = own.places().get(entries[slot]);
        empty &= places[slot] == Arrangement.EMPTY;
      }
      rows[row] = empty ? -1 : chosen.size();
      if (!empty) {
        chosen.add(places);
      }
    }
    return new Placed(new Arrangement(own.stored(), slots, chosen), rows);
  }

  @Override
  public List<DataFile> files(int side) {
    return batch.sides().get(side).files();
  }

  @Override
  public int rows() {
    return lines.size();
  }

  @Override
  public Row row(int index) {
    Line line = lines.get(index);

    BitSet live = new BitSet();
    live.set(0, line.entries().length);
    return new Row(
        index,
        batch.sides().stream().map(side -> filesOf(line, side)).toList(),
        List.of(new Row.Slice(line.destination(), live, line.last())),
        new EntryWeights(batch.inputs(), line.entries()));
  }

  private static int[] filesOf(Line line, Batch.Side side) {
    StoredRows stored = side.stored();
    int[] fileOfSource = stored.sources().stream().mapToInt(StoredRows.Source::file).toArray();
    int[] files = new int[line.entries().length];
    for (int slot = 0; slot < files.length; slot++) {
      int place = side.places().get(line.entries()[slot]);
      files[slot] =
          place == Arrangement.EMPTY
              ? side.files().size()
              : fileOfSource[stored.sourceOf(StoredRows.rowOf(place))];
    }
    return files;
  }

  private record EntryWeights(List<ClearColumn> inputs, int[] entries) implements Row.Weights {
    @Override
    public long[] of(int input, IntegerScheme prime) {
      ClearColumn column = inputs.get(input);
      long[] residues = new long[entries.length];
      for (int slot = 0; slot < residues.length; slot++) {
        residues[slot] = column.residue(entries[slot], prime);
      }
      return residues;
    }

    @Override
    public BigDecimal at(int input, int slot) {
      return inputs.get(input).number(entries[slot]);
    }
  }
}
