package io.authcsher.spark.internal.read;

import static io.authcsher.spark.internal.read.TableLeaf.sourceOf;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.Origin;
import io.authcsher.lake.internal.authority.Head;
import io.authcsher.lake.internal.consumer.Permission;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.spark.internal.catalyst.Plans;
import io.authcsher.spark.internal.session.Sessions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.columnar.InMemoryRelation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;

/** Finds what a frame reads of our tables, anywhere in its plan. It runs no job. */
public final class TableReads {
  /**
   * One scan of a table.
   *
   * @param files those that its filters leave
   * @param columns the ids of the columns that it gives
   */
  public record Read(Snapshot table, List<DataFile> files, List<Integer> columns) {}

  private TableReads() {}

  /**
   * Returns a frame's reads. They include subqueries, cached parts, and a producer's read of its
   * own records in the clear.
   *
   * @throws InvalidInputException if the frame has opened values, which no consumer's job may take
   */
  public static List<Read> of(Dataset<Row> frame) {
    return Plans.nodesOf(Sessions.run(frame.queryExecution()::optimizedPlan))
        .flatMap(TableReads::readsOf)
        .toList();
  }

  /** Returns true if a plan that Spark has optimised still reads a protected column of records. */
  public static boolean needsProtected(LogicalPlan optimised) {
    return ProtectedUse.isIn(optimised)
        || Plans.nodesOf(optimised)
            .anyMatch(
                node ->
                    node instanceof DataSourceV2ScanRelation scanned
                        && scanned.scan() instanceof TableScan scan
                        && !scan.unreadable().isEmpty());
  }

  /** Returns true if a plan that Spark has optimised takes opened values from its cache. */
  public static boolean hasCachedAnswer(LogicalPlan optimised) {
    return Plans.nodesOf(optimised)
        .flatMap(
            node ->
                node instanceof InMemoryRelation cached ? Plans.sourcesOf(cached) : Stream.empty())
        .anyMatch(OpenedSource.class::isInstance);
  }

  /** Returns one source for each version of a table, with all that any of the reads needs. */
  public static List<Origin.Source> sourcesOf(List<Read> reads) {
    Map<Head, List<Read>> byVersion =
        reads.stream()
            .collect(
                Collectors.groupingBy(
                    read -> read.table().head(), LinkedHashMap::new, Collectors.toList()));
    List<Origin.Source> sources = new ArrayList<>();
    byVersion.forEach(
        (head, ofVersion) -> {
          Map<String, List<String>> producers = new HashMap<>();
          for (Read read : ofVersion) {
            Permission.sourceOf(read.table(), read.files(), read.columns())
                .producers()
                .forEach(
                    (producer, columns) ->
                        producers.merge(
                            producer,
                            columns,
                            (a, b) -> Stream.concat(a.stream(), b.stream()).distinct().toList()));
          }
          sources.add(new Origin.Source(head.location(), head.version(), producers));
        });
    return sources;
  }

  /** Returns the view behind each read of a table, in the order of the plan. */
  public static List<TableView> viewsOf(LogicalPlan plan) {
    return Plans.nodesOf(plan)
        .map(TableLeaf::sourceOf)
        .flatMap(
            source -> source instanceof RecordSource table ? table.view().stream() : Stream.empty())
        .toList();
  }

  private static Stream<Read> readsOf(LogicalPlan node) {
    if (node instanceof InMemoryRelation cached) {
      return Plans.sourcesOf(cached).flatMap(TableReads::readsFrom);
    }
    return readsFrom(
        node instanceof DataSourceV2ScanRelation scanned ? scanned.scan() : sourceOf(node));
  }

  private static Stream<Read> readsFrom(Object source) {
    if (source instanceof OpenedSource) {
      throw new InvalidInputException(
          "The job would take opened values back to the consumer. Give the whole query to"
              + " AuthCsher.compile, and do not cache its parts.");
    }

    if (source instanceof RecordSource table) {
      return table
          .records()
          .map(snapshot -> new Read(snapshot, snapshot.files(), List.of()))
          .stream();
    }
    return source instanceof TableScan scan ? Stream.of(scan.read()) : Stream.empty();
  }
}
