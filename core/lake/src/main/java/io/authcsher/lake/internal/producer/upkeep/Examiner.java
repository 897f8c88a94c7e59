package io.authcsher.lake.internal.producer.upkeep;

import io.authcsher.lake.internal.producer.TableWriter;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.schema.RecordFilter;
import io.authcsher.lake.internal.table.schema.Table;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tests files' records against one condition, in this process or in others. */
public interface Examiner {
  /**
   * Holds how many of a file's records match, and the files with the others if it was rewritten.
   */
  record Outcome(int matching, List<DataFile> rest) {}

  /** Returns an outcome for each file. A file that loses only some records may be rewritten. */
  List<Outcome> examine(Table table, List<DataFile> files, boolean rewrites);

  /**
   * The examiner of this process.
   *
   * @param inClear the part of the condition that needs no protected column, which is all that can
   *     be tested of another producer's records
   */
  record Here(TableWriter tables, RecordFilter whole, RecordFilter inClear) implements Examiner {
    @Override
    public List<Outcome> examine(Table table, List<DataFile> files, boolean rewrites) {
      return files.stream().map(file -> examine(table, file, rewrites)).toList();
    }

    private Outcome examine(Table table, DataFile file, boolean rewrites) {
      RecordFilter filter = file.producer().equals(tables.producer()) ? whole : inClear;
      BitSet matching = new BitSet();
      Iterator<@Nullable Object[]> tested =
          tables.reader().read(table, List.of(file), filter.columns());
      for (int record = 0; tested.hasNext(); record++) {
        matching.set(record, filter.test().test(tested.next()));
      }
      if (!rewrites || matching.isEmpty() || matching.cardinality() == file.records()) {
        return new Outcome(matching.cardinality(), List.of());
      }
      Iterator<Integer> positions = IntStream.range(0, file.records()).iterator();
      return new Outcome(
          matching.cardinality(),
          tables.copy(
              table, List.of(file), file.geometry(), record -> !matching.get(positions.next())));
    }
  }

  /** Returns the files that have a matching record. */
  default List<DataFile> matching(Table table, List<DataFile> files) {
    List<Outcome> outcomes = examine(table, files, false);
    return IntStream.range(0, files.size())
        .filter(at -> outcomes.get(at).matching() > 0)
        .mapToObj(files::get)
        .toList();
  }
}
