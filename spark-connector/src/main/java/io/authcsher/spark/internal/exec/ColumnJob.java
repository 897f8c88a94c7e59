package io.authcsher.spark.internal.exec;

import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.internal.common.crypto.RandomIds;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.kernel.Kernel;
import io.authcsher.spark.internal.catalog.NamedTable;
import io.authcsher.spark.internal.catalyst.Plans;
import io.authcsher.spark.internal.catalyst.Trees;
import io.authcsher.spark.internal.columns.ColumnDemands;
import io.authcsher.spark.internal.columns.EncryptedColumns;
import io.authcsher.spark.internal.read.TableView;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.types.StructField;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One execution of a job whose result is opened or exported. It runs a copy of the plan, whose
 * reads retrieve only what the job needs and mark their seals. Closing it deletes those seals.
 */
final class ColumnJob implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ColumnJob.class);

  private final long id = RandomIds.next().getMostSignificantBits();
  private final Set<Settings> homes = new HashSet<>();
  private final Dataset<Row> frame;
  private final boolean returnsCiphertexts;

  ColumnJob(Dataset<Row> job) {
    // A cached part stands here as a leaf with a plan of its own, so its seals are never marked.
    LogicalPlan plan = Plans.withCachedData(job);
    ColumnDemands demands =
        ColumnDemands.of(
            plan, node -> viewOf(node).filter(view -> view.options().hasTwins()).isPresent());
    LogicalPlan marked =
        Plans.rewrite(
            plan, node -> viewOf(node).map(view -> marked(node, view, demands)).orElse(node));
    this.frame = homes.isEmpty() ? job : Trees.frameOf(marked, job);
    this.returnsCiphertexts =
        demands.hasUnknownUse()
            && Arrays.stream(job.schema().fields()).anyMatch(ColumnJob::staysBinary);
  }

  Dataset<Row> frame() {
    return frame;
  }

  /** A failure to delete costs only space, so it must not cost the caller the answer. */
  @Override
  public void close() {
    if (returnsCiphertexts) {
      return;
    }
    for (Settings home : homes) {
      try {
        Kernel.of(home).deleteSeals(id);
      } catch (AuthCsherException e) {
        LOG.warn("A job's seals were left for 'authcsher vacuum --seals'. {}", e.getMessage());
      }
    }
  }

  private LogicalPlan marked(LogicalPlan read, TableView view, ColumnDemands demands) {
    homes.add(view.settings());
    TableView.Usage usage = new TableView.Usage(id, demands.on(read));
    return Trees.withFields(
        read, part -> part instanceof NamedTable table ? table.showing(view.with(usage)) : part);
  }

  /** Returns the view of a node that reads ciphertexts. */
  private static Optional<TableView> viewOf(LogicalPlan node) {
    return node instanceof DataSourceV2Relation relation
            && relation.table() instanceof NamedTable table
        ? table.encryptedView()
        : Optional.empty();
  }

  /** Returns true for a column in which ciphertexts could reach the caller unopened. */
  private static boolean staysBinary(StructField column) {
    return !EncryptedColumns.isEncrypted(column.dataType()) && Plans.holdsBytes(column.dataType());
  }
}
