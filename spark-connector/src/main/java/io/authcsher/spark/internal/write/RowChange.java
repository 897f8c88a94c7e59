package io.authcsher.spark.internal.write;

import io.authcsher.lake.internal.kernel.Kernel;
import io.authcsher.lake.internal.kernel.write.RecordChange;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.log.Action;
import io.authcsher.spark.internal.read.ClearViewReader;
import io.authcsher.spark.internal.read.FileSet;
import io.authcsher.spark.internal.read.RecordsViewReader;
import io.authcsher.spark.internal.read.TableScanBuilder;
import io.authcsher.spark.internal.read.TableView;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.connector.catalog.MetadataColumn;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.Literal;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.read.SupportsRuntimeV2Filtering;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.RowLevelOperation;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * A DELETE, UPDATE or MERGE of a producer's own records. Spark first scans for the files that have
 * a match, then reads those whole, and writes what is to take their place.
 */
public final class RowChange implements RowLevelOperation {
  public static final MetadataColumn FILE =
      new MetadataColumn() {
        @Override
        public String name() {
          return RecordsViewReader.FILE;
        }

        @Override
        public DataType dataType() {
          return DataTypes.LongType;
        }
      };

  private final TableView view;
  private final Command command;
  private final RecordChange change;

  public RowChange(TableView view, Command command, Map<String, String> options) {
    this.view = view;
    this.command = command;
    this.change =
        Kernel.of(view.settings())
            .ownTable(view.snapshot().location())
            .change(
                view.snapshot(),
                switch (command) {
                  case DELETE -> Action.DELETE;
                  case UPDATE -> Action.UPDATE;
                  case MERGE -> Action.MERGE;
                },
                options);
  }

  @Override
  public Command command() {
    return command;
  }

  @Override
  public NamedReference[] requiredMetadataAttributes() {
    return new NamedReference[] {Expressions.column(RecordsViewReader.FILE)};
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap unused) {
    return new TableScanBuilder(
        view,
        (files, columns) -> {
          change.consider(files);
          return new ReplacedFiles(columns);
        });
  }

  /** Returns the scan by which Spark finds the files that have a match. */
  public Scan scanForMatches(List<DataFile> files, List<Integer> columns) {
    List<DataFile> searched = change.toSearch(files, columns);
    return new Files(columns) {
      @Override
      List<DataFile> files() {
        return searched;
      }
    };
  }

  @Override
  public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    return new TableWrite(change.transaction(), info.schema(), info.queryId(), true).asBuilder();
  }

  /** A scan of records as their producer reads them. */
  private abstract class Files implements Scan, Batch {
    private final List<Integer> columns;

    Files(List<Integer> columns) {
      this.columns = columns;
    }

    abstract List<DataFile> files();

    @Override
    public StructType readSchema() {
      return view.schema(columns);
    }

    @Override
    public String description() {
      return "authcsher records for their producer";
    }

    @Override
    public Batch toBatch() {
      return this;
    }

    @Override
    public InputPartition[] planInputPartitions() {
      return FileSet.split(files(), view.session().sparkContext().defaultParallelism())
          .toArray(InputPartition[]::new);
    }

    @Override
    public PartitionReaderFactory createReaderFactory() {
      return new ClearViewReader.Factory(view.scanOf(columns));
    }
  }

  private final class ReplacedFiles extends Files implements SupportsRuntimeV2Filtering {
    ReplacedFiles(List<Integer> columns) {
      super(columns);
    }

    @Override
    List<DataFile> files() {
      return change.replaced();
    }

    @Override
    public NamedReference[] filterAttributes() {
      return requiredMetadataAttributes();
    }

    @Override
    public void filter(Predicate[] predicates) {
      for (Predicate predicate : predicates) {
        if (predicate.name().equals("IN")) {
          Set<Object> matched =
              Arrays.stream(predicate.children())
                  .skip(1)
                  .map(number -> ((Literal<?>) number).value())
                  .collect(Collectors.toSet());
          change.found(file -> matched.contains(file.number()));
        }
      }
    }
  }
}
