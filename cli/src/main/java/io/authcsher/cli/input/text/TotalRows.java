package io.authcsher.cli.input.text;

import static java.util.Objects.requireNonNull;

import io.authcsher.cli.input.text.TotalLabel.Meaning;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows that sum up other rows. Honest numbers can add up by chance, so a row needs a
 * second sign: a label, an empty cell where the others have one, or too many digits for chance.
 */
final class TotalRows {
  private static final int MAX_OPEN_GROUPS = 32;
  private static final int MAX_LABELS = 10_000;
  private static final int MAX_EARLIER_GAPS = 2;
  private static final int DIGITS_BEYOND_CHANCE = 4;

  /** Holds a line with the numbers of the columns that are read. */
  @SuppressWarnings("ArrayRecordComponent") // Rows are never compared.
  private record Row(Line line, @Nullable BigDecimal[] numbers, @Nullable TotalLabel label) {
    int[] columnsWhere(BiPredicate<Integer, BigDecimal> test) {
      return IntStream.range(0, numbers.length)
          .filter(column -> numbers[column] != null && test.test(column, numbers[column]))
          .toArray();
    }

    int filled() {
      return columnsWhere((column, number) -> number.signum() != 0).length;
    }
  }

  /** Tracks the rows that have one label. */
  private static final class Uses {
    final List<Long> addingUp = new ArrayList<>();
    long others;
  }

  private final NavigableSet<Long> found = new TreeSet<>();
  private final Map<String, Uses> labels = new HashMap<>();
  private final RunningSums sums;
  private final Deque<RunningSums> groupStarts = new ArrayDeque<>();
  private final long[] gaps;
  private long records;
  private @Nullable Row first;
  private @Nullable Row last;
  private boolean lastHasGap;

  /** Takes the number of the file's columns, and of those that are read. */
  TotalRows(int cells, int columns) {
    this.gaps = new long[cells];
    this.sums = new RunningSums(columns);
  }

  void add(Line line, @Nullable BigDecimal[] numbers, @Nullable TotalLabel label) {
    if (line.width() == 0) {
      return;
    }
    Row row = new Row(line, numbers, label);
    boolean hasGap = hasGap(line);
    boolean isTotal = isTotal(row, hasGap);
    first = first == null ? row : first;
    last = isTotal ? null : row;
    lastHasGap = hasGap;
    if (!isTotal) {
      records++;
      sums.add(numbers);
      for (int cell = 0; cell < gaps.length; cell++) {
        gaps[cell] += line.cell(cell).isBlank() ? 1 : 0;
      }
    }
    if (isTotal || hasGap || label != null) {
      groupStarts.addFirst(sums.copy());
      if (groupStarts.size() > MAX_OPEN_GROUPS) {
        groupStarts.removeLast();
      }
    }
  }

  /** Returns the lines of the totals, once every row has been added. */
  NavigableSet<Long> lines() {
    NavigableSet<Long> lines = new TreeSet<>(found);
    // A label that is mostly on rows which add up to nothing is somebody's name.
    labels.values().stream()
        .filter(uses -> uses.addingUp.size() >= uses.others)
        .forEach(uses -> lines.addAll(uses.addingUp));
    if (last != null && (isBeyondChance(last, allBut(last)) || (lastHasGap && isFooter(last)))) {
      lines.add(last.line().number());
    }
    if (first != null && first.label() != null && addsUp(first, allBut(first))) {
      lines.add(first.line().number());
    }
    return lines;
  }

  /** A total may cover rows that the export left out, and then only its form gives it away. */
  private static boolean isFooter(Row row) {
    return row.label() != null && !row.label().text().contains(" ");
  }

  private boolean isTotal(Row row, boolean hasGap) {
    TotalLabel label = row.label();
    if (row.line().cells().stream().anyMatch(cell -> cell.kind() == Line.Kind.COLUMN_SUM)
        || (label != null && label.meaning() == Meaning.SURELY_A_SUM)
        || ((label != null || hasGap) && isBeyondChance(row, sums))
        || (label == null && hasGap && endsGroup(row))) {
      return found.add(row.line().number());
    }
    if (label == null) {
      return false;
    }
    boolean addsUp = endsGroup(row);
    if (addsUp || labels.size() < MAX_LABELS) {
      Uses uses = labels.computeIfAbsent(label.text(), text -> new Uses());
      if (addsUp) {
        uses.addingUp.add(row.line().number());
      } else {
        uses.others++;
      }
    }
    return addsUp;
  }

  private boolean endsGroup(Row row) {
    return addsUp(row, sums)
        || groupStarts.stream()
            .limit(row.label() == null ? 1 : MAX_OPEN_GROUPS)
            .anyMatch(start -> addsUp(row, sums.minus(start)));
  }

  private static boolean addsUp(Row row, RunningSums group) {
    TotalLabel label = row.label();
    if (label != null && label.meaning() == Meaning.MEAN) {
      int[] means = row.columnsWhere(group::isMean);
      return means.length > 0 && means.length == row.filled() && group.terms(means[0]) > 1;
    }
    int[] matching = row.columnsWhere(label == null ? group::isSum : group::isRoundedSum);
    return IntStream.of(matching).anyMatch(at -> group.terms(at) > 1 && !group.countsUp(at))
        || (matching.length == row.filled()
            && IntStream.of(matching).anyMatch(at -> label != null || group.terms(at) > 1));
  }

  /**
   * Returns true if the row matches the sums too well for chance. Each matching digit, and each row
   * past the second, counts toward that.
   */
  private static boolean isBeyondChance(Row row, RunningSums others) {
    int[] matching =
        row.columnsWhere(
            (at, number) ->
                others.terms(at) > 1 && !others.countsUp(at) && others.isSum(at, number));
    long digits =
        IntStream.of(matching)
            .mapToLong(at -> requireNonNull(row.numbers()[at]).stripTrailingZeros().precision())
            .sum();
    long terms = IntStream.of(matching).mapToLong(others::terms).max().orElse(0);
    return 2 * matching.length >= row.filled() && digits + terms - 2 >= DIGITS_BEYOND_CHANCE;
  }

  private RunningSums allBut(Row row) {
    RunningSums own = new RunningSums(row.numbers().length);
    own.add(row.numbers());
    return sums.minus(own);
  }

  /** Returns true if the row lacks a cell that nearly all rows before it have. */
  private boolean hasGap(Line line) {
    for (int cell = 0; cell < gaps.length; cell++) {
      if (gaps[cell] <= MAX_EARLIER_GAPS && 2 * gaps[cell] < records && line.cell(cell).isBlank()) {
        return true;
      }
    }
    return false;
  }
}
