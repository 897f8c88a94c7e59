package io.authcsher.spark.internal.read;

import static io.authcsher.spark.internal.read.TableLeaf.sourceOf;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.kernel.scan.TableRead;
import io.authcsher.spark.internal.catalyst.Plans;
import io.authcsher.spark.internal.session.Sessions;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.columnar.InMemoryRelation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;

/** Finds what a frame reads of our tables, anywhere in its plan. It runs no job. */
public final class TableReads {

  private TableReads() {}

  /**
   * Returns a frame's reads. They include subqueries, cached parts, and a producer's read of its
   * own records in the clear.
   *
   * @throws InvalidInputException if the frame has opened values, which no consumer's job may take
   */
  public static List<TableRead> of(Dataset<Row> frame) {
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

  /** Returns the view behind each read of a table, in the order of the plan. */
  public static List<TableView> viewsOf(LogicalPlan plan) {
    return Plans.nodesOf(plan)
        .map(TableLeaf::sourceOf)
        .flatMap(
            source -> source instanceof RecordSource table ? table.view().stream() : Stream.empty())
        .toList();
  }

  private static Stream<TableRead> readsOf(LogicalPlan node) {
    if (node instanceof InMemoryRelation cached) {
      return Plans.sourcesOf(cached).flatMap(TableReads::readsFrom);
    }
    return readsFrom(
        node instanceof DataSourceV2ScanRelation scanned ? scanned.scan() : sourceOf(node));
  }

  private static Stream<TableRead> readsFrom(Object source) {
    if (source instanceof OpenedSource) {
      throw new InvalidInputException(
          "The job would take opened values back to the consumer. Give the whole query to"
              + " AuthCsher.compile, and do not cache its parts.");
    }

    if (source instanceof RecordSource table) {
      return table
          .records()
          .map(snapshot -> new TableRead(snapshot, snapshot.files(), List.of()))
          .stream();
    }
    return source instanceof TableScan scan ? Stream.of(scan.read()) : Stream.empty();
  }
}
