package io.authcsher.spark.internal;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.consumer.ReadOptions;
import io.authcsher.lake.internal.format.Snapshot;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.SupportsWrite;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.connector.read.LocalScan;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.SupportsTruncate;
import org.apache.spark.sql.connector.write.V1Write;
import org.apache.spark.sql.connector.write.Write;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.connector.write.streaming.StreamingWrite;
import org.apache.spark.sql.sources.InsertableRelation;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/**
 * A path or a catalog table. It loads nothing until it is used, since Spark also asks for it on the
 * way to a first write.
 */
final class NamedTable implements SupportsRead, SupportsWrite, RecordSource {
  private final CatalogEntry entry;
  private final Transform[] partitioning;
  private @Nullable TableView view;
  private @Nullable StreamSink sink;

  /** Without a view, it has the record schema. */
  NamedTable(CatalogEntry entry, Transform[] partitioning, @Nullable TableView view) {
    this.entry = entry;
    this.partitioning = partitioning;
    this.view = view;
  }

  @Override
  public String name() {
    return String.valueOf(entry.options().get("path"));
  }

  @Override
  public StructType schema() {
    return entry.schema();
  }

  @Override
  public Transform[] partitioning() {
    return partitioning.clone();
  }

  @Override
  public Set<TableCapability> capabilities() {
    return Set.of(
        TableCapability.BATCH_READ,
        TableCapability.V1_BATCH_WRITE,
        TableCapability.TRUNCATE,
        TableCapability.STREAMING_WRITE);
  }

  @Override
  public Optional<Snapshot> records() {
    return view()
        .filter(loaded -> loaded.options().view() == ReadOptions.View.RECORDS)
        .map(TableView::snapshot);
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap unused) {
    return view().<ScanBuilder>map(TableScanBuilder::new).orElse(Empty::new);
  }

  @Override
  public WriteBuilder newWriteBuilder(LogicalWriteInfo batch) {
    return new Builder(batch, false);
  }

  /** Returns the view if it gives ciphertexts, which one that is still to be loaded never does. */
  synchronized Optional<TableView> encryptedView() {
    return Optional.ofNullable(view).filter(TableView::isEncrypted);
  }

  NamedTable showing(TableView other) {
    return new NamedTable(entry, partitioning, other);
  }

  private synchronized Optional<TableView> view() {
    if (view == null) {
      view = entry.view().orElse(null);
    }
    return Optional.ofNullable(view);
  }

  private final class Empty implements LocalScan {
    @Override
    public InternalRow[] rows() {
      return new InternalRow[0];
    }

    @Override
    public StructType readSchema() {
      return entry.schema();
    }
  }

  /** For an INSERT, or for a batch of a stream. */
  private final class Builder implements SupportsTruncate, V1Write {
    private final LogicalWriteInfo batch;
    private final boolean overwrite;

    Builder(LogicalWriteInfo batch, boolean overwrite) {
      this.batch = batch;
      this.overwrite = overwrite;
    }

    @Override
    public WriteBuilder truncate() {
      return new Builder(batch, true);
    }

    @Override
    public Write build() {
      return this;
    }

    @Override
    public InsertableRelation toInsertableRelation() {
      return (data, unused) -> entry.insert(data, overwrite);
    }

    @Override
    public StreamingWrite toStreaming() {
      if (overwrite) {
        throw new InvalidInputException(
            "A stream can only append to a table. Use the output mode append.");
      }
      if (sink == null) {
        sink = new StreamSink(entry.session());
      }
      return sink.nextBatch(batch, entry.options()).toStreaming();
    }
  }
}
