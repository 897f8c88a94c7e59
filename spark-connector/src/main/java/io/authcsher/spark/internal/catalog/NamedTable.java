package io.authcsher.spark.internal.catalog;

import io.authcsher.lake.internal.common.codec.Options;
import io.authcsher.lake.internal.consumer.ReadOptions;
import io.authcsher.lake.internal.kernel.scan.RecordScan;
import io.authcsher.lake.internal.table.definition.TableOptions;
import io.authcsher.lake.internal.table.log.AsOf;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.lake.internal.table.schema.Column;
import io.authcsher.spark.internal.catalyst.CallStack;
import io.authcsher.spark.internal.read.RecordSource;
import io.authcsher.spark.internal.read.TableRef;
import io.authcsher.spark.internal.read.TableScan;
import io.authcsher.spark.internal.read.TableScanBuilder;
import io.authcsher.spark.internal.read.TableView;
import io.authcsher.spark.internal.session.Provider;
import io.authcsher.spark.internal.write.FrameWriter;
import io.authcsher.spark.internal.write.RowChange;
import io.authcsher.spark.internal.write.StreamSink;
import io.authcsher.spark.internal.write.TableWriteBuilder;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.catalog.MetadataColumn;
import org.apache.spark.sql.connector.catalog.SupportsMetadataColumns;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.SupportsRowLevelOperations;
import org.apache.spark.sql.connector.catalog.SupportsWrite;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.TruncatableTable;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.connector.read.LocalScan;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.RowLevelOperationBuilder;
import org.apache.spark.sql.connector.write.RowLevelOperationInfo;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/** One version of a table, at a path or in a catalog. */
public final class NamedTable
    implements SupportsRead,
        SupportsWrite,
        SupportsRowLevelOperations,
        SupportsMetadataColumns,
        TruncatableTable,
        RecordSource {
  private final TableRef ref;
  private final @Nullable TableView view;
  private final boolean mergesSchemas;
  private final boolean foundByName = !CallStack.isWriter();
  private final StreamSink sink;
  private volatile @Nullable RowChange change;
  private volatile @Nullable Long readVersion;

  /** The view is absent from a table that was only declared so far. */
  public NamedTable(TableRef ref, @Nullable TableView view, boolean mergesSchemas) {
    this.ref = ref;
    this.view = view;
    this.mergesSchemas = mergesSchemas;
    this.sink = new StreamSink(ref);
  }

  /** Returns the records of a catalog's table. */
  public static NamedTable load(TableRef ref, AsOf when) {
    CallStack.requireNoDropBeforeWrite(ref.location());
    return new NamedTable(ref, ref.records(when).orElse(null), false);
  }

  public TableRef ref() {
    return ref;
  }

  /** Returns false if a writer asked the catalog for it, and so will pass its options on. */
  public boolean isFoundByName() {
    return foundByName;
  }

  public boolean mergesSchemas() {
    return mergesSchemas;
  }

  /** A table that merges schemas has Spark leave the matching of a write's columns to it. */
  public NamedTable mergingSchemas(boolean merges) {
    return new NamedTable(ref, view, merges && view != null);
  }

  @Override
  public String name() {
    return ref.location().text();
  }

  @Override
  public StructType schema() {
    return view == null ? ref.declared() : view.schema();
  }

  @Override
  public Transform[] partitioning() {
    List<String> names =
        view != null
            ? view.snapshot().schema().names(Column.Role.PARTITION)
            : Objects.requireNonNullElse(
                new Options(ref.options()).names("partitionBy"), List.of());
    return names.stream()
        .map(name -> Expressions.identity(Options.join(List.of(name))))
        .toArray(Transform[]::new);
  }

  @Override
  public Map<String, String> properties() {
    Map<String, String> properties =
        new TreeMap<>(view == null ? ref.options() : TableOptions.of(view.snapshot().schema()));
    if (view != null) {
      properties.put(TableCatalog.PROP_OWNER, view.snapshot().head().owner());
    }
    properties.put(TableCatalog.PROP_PROVIDER, Provider.NAME);
    properties.put(TableCatalog.PROP_LOCATION, name());
    return properties;
  }

  @Override
  public Set<TableCapability> capabilities() {
    Set<TableCapability> all =
        EnumSet.of(TableCapability.BATCH_READ, TableCapability.STREAMING_WRITE);
    all.addAll(TableWriteBuilder.CAPABILITIES);
    // A dynamic overwrite needs this. A writer to a path must not see it, or it would skip
    // createRelation.
    if (!schema().isEmpty()) {
      all.add(TableCapability.BATCH_WRITE);
    }
    if (mergesSchemas) {
      all.add(TableCapability.ACCEPT_ANY_SCHEMA);
    }
    return all;
  }

  @Override
  public MetadataColumn[] metadataColumns() {
    return new MetadataColumn[] {RowChange.FILE};
  }

  @Override
  public Optional<Snapshot> records() {
    return view()
        .filter(loaded -> loaded.options().view() == ReadOptions.View.RECORDS)
        .map(TableView::snapshot);
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap unused) {
    TableView loaded = view;
    RowChange under = change;
    if (loaded == null) {
      return () -> new NoRecords(schema());
    }
    readVersion = loaded.snapshot().head().version();
    return new TableScanBuilder(
        loaded,
        (files, columns) ->
            under != null && columns.contains(RecordScan.FILE)
                ? under.scanForMatches(files, columns)
                : new TableScan(loaded, files, columns));
  }

  @Override
  public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    return new TableWriteBuilder(writerWith(info.options()), info, sink, readVersion);
  }

  @Override
  public RowLevelOperationBuilder newRowLevelOperationBuilder(RowLevelOperationInfo info) {
    FrameWriter.create(ref);
    TableView records = view().orElseGet(() -> TableView.ofRecords(ref, AsOf.LATEST));
    RowChange started =
        new RowChange(records, info.command(), ref.optionsFor(records.snapshot(), info.options()));
    change = started;
    return () -> started;
  }

  @Override
  public boolean truncateTable() {
    writerWith(Map.of()).truncate();
    return true;
  }

  @Override
  public Optional<TableView> view() {
    return Optional.ofNullable(view);
  }

  /** Returns the view if it gives ciphertexts. */
  public Optional<TableView> encryptedView() {
    return view().filter(TableView::isEncrypted);
  }

  public NamedTable showing(TableView other) {
    return new NamedTable(ref, other, false);
  }

  private FrameWriter writerWith(Map<String, String> options) {
    return new FrameWriter(
        ref, schema(), ref.optionsFor(view == null ? null : view.snapshot(), options), Map.of());
  }

  private record NoRecords(StructType readSchema) implements LocalScan {
    @Override
    public InternalRow[] rows() {
      return new InternalRow[0];
    }
  }
}
