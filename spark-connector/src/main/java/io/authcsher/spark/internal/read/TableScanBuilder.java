package io.authcsher.spark.internal.read;

import io.authcsher.lake.internal.table.file.DataFile;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.connector.read.SupportsPushDownV2Filters;
import org.apache.spark.sql.types.StructType;

/** Prunes columns and files. Spark still applies every filter itself. */
public final class TableScanBuilder
    implements SupportsPushDownRequiredColumns, SupportsPushDownV2Filters {
  private final TableView view;
  private final BiFunction<List<DataFile>, List<Integer>, Scan> scans;
  private final FilePruner pruner;
  private List<Integer> columns;
  private Predicate[] pushed = {};

  /** The function makes the scan of the files and columns that are left. */
  public TableScanBuilder(TableView view, BiFunction<List<DataFile>, List<Integer>, Scan> scans) {
    this.view = view;
    this.scans = scans;
    this.pruner = new FilePruner(view.snapshot().schema(), view.scalarColumns());
    this.columns = view.columns();
  }

  @Override
  public void pruneColumns(StructType required) {
    columns = Arrays.stream(required.fieldNames()).map(view::idOf).toList();
  }

  @Override
  public Predicate[] pushPredicates(Predicate[] predicates) {
    pushed = Arrays.stream(predicates).filter(pruner::isRelevant).toArray(Predicate[]::new);
    return predicates;
  }

  @Override
  public Predicate[] pushedPredicates() {
    return pushed.clone();
  }

  @Override
  public Scan build() {
    return scans.apply(pruner.prune(view.files(), List.of(pushed)), columns);
  }
}
