package io.authcsher.lake.internal.kernel.write;

import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.producer.TableWriter;
import io.authcsher.lake.internal.producer.commit.Change;
import io.authcsher.lake.internal.producer.plan.OtherProducers;
import io.authcsher.lake.internal.producer.plan.WritePlan;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.lake.internal.table.schema.Column;
import java.util.List;
import java.util.function.Predicate;

/**
 * A DELETE, UPDATE or MERGE of a producer's own records. The engine searches files for matches,
 * reads those that have one whole, and writes what is to take their place.
 */
public final class RecordChange {
  private final Settings settings;
  private final TableWriter tables;
  private final WritePlan plan;
  private final boolean mindsOthers;
  private List<DataFile> candidates = List.of();
  private boolean searchesOthers;

  RecordChange(Settings settings, TableWriter tables, Snapshot version, WritePlan plan) {
    this.settings = settings;
    this.tables = tables;
    this.plan = plan;
    this.mindsOthers = plan.others().minds(version, tables.producer());
  }

  /** Notes the files that may have a match, as far as their ranges tell. */
  public void consider(List<DataFile> files) {
    candidates = files;
  }

  /**
   * Returns those of the files to search by a condition on those columns. Other producers' files
   * can be searched too, if it needs no protected column.
   */
  public List<DataFile> toSearch(List<DataFile> files, List<Integer> columns) {
    searchesOthers =
        mindsOthers
            && columns.stream().noneMatch(plan.schema().ids(Column.Role.PROTECTED)::contains);
    return searchesOthers ? files : own(files);
  }

  /**
   * Notes which files the search found a match in. Another producer's file stays a candidate unless
   * it was searched and had none.
   */
  public void found(Predicate<DataFile> matched) {
    candidates =
        candidates.stream()
            .filter(file -> matched.test(file) || !(searchesOthers || isOwn(file)))
            .toList();
  }

  /** Returns the files that go, whose records the engine must read. */
  public List<DataFile> replaced() {
    return own(candidates);
  }

  /** Returns the write of the records that take their place, in the order of the schema. */
  public Transaction transaction() {
    return new Transaction(settings, tables, plan, null, parent -> removal());
  }

  private Change removal() {
    if (mindsOthers) {
      OtherProducers.requireUnmatched(
          plan.location(), OtherProducers.producersBut(tables.producer(), candidates));
    }
    return Change.replacing(replaced(), List.of());
  }

  private List<DataFile> own(List<DataFile> files) {
    return files.stream().filter(this::isOwn).toList();
  }

  private boolean isOwn(DataFile file) {
    return file.producer().equals(tables.producer());
  }
}
