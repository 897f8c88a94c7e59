package io.authcsher.spark.internal.write;

import io.authcsher.lake.internal.common.codec.Json;
import io.authcsher.lake.internal.kernel.Kernel;
import io.authcsher.lake.internal.producer.Action;
import io.authcsher.lake.internal.producer.Change;
import io.authcsher.lake.internal.producer.OtherProducers;
import io.authcsher.lake.internal.producer.TableWriter;
import io.authcsher.lake.internal.producer.WritePlan;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.schema.Column;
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
  private final TableWriter tables;
  private final WritePlan plan;
  private List<DataFile> candidates = List.of();
  private boolean searchesOthers;

  public RowChange(TableView view, Command command, Map<String, String> options) {
    this.view = view;
    this.command = command;
    this.tables = Kernel.of(view.settings()).producer();
    this.plan =
        tables.planWithin(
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
          candidates = files;
          return new ReplacedFiles(columns);
        });
  }

  /** Other producers' records can be searched too, if the condition needs no protected column. */
  public Scan scanForMatches(List<DataFile> files, List<Integer> columns) {
    searchesOthers =
        minds() && columns.stream().noneMatch(plan.schema().ids(Column.Role.PROTECTED)::contains);
    List<DataFile> searched = searchesOthers ? files : own(files);
    return new Files(columns) {
      @Override
      List<DataFile> files() {
        return searched;
      }
    };
  }

  @Override
  public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    return new TableWrite(
            tables,
            plan,
            TaskWriter.Factory.of(view.settings(), plan, info.schema(), null),
            info.queryId(),
            plan.schema().names(Column.Role.PARTITION),
            written -> tables.commit(plan, written, parent -> removal()))
        .asBuilder();
  }

  private Change removal() {
    if (minds()) {
      OtherProducers.requireUnmatched(
          plan.location(), OtherProducers.producersBut(tables.producer(), candidates));
    }
    return Change.replacing(own(candidates), List.of());
  }

  private boolean minds() {
    return plan.others().minds(view.snapshot(), tables.producer());
  }

  private List<DataFile> own(List<DataFile> files) {
    return files.stream().filter(file -> file.producer().equals(tables.producer())).toList();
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
      return new ClearViewReader.Factory(view.settings(), Json.write(plan.table()), columns);
    }
  }

  private final class ReplacedFiles extends Files implements SupportsRuntimeV2Filtering {
    ReplacedFiles(List<Integer> columns) {
      super(columns);
    }

    @Override
    List<DataFile> files() {
      return own(candidates);
    }

    @Override
    public NamedReference[] filterAttributes() {
      return requiredMetadataAttributes();
    }

    /** Another producer's file stays a candidate unless it was searched and had no match. */
    @Override
    public void filter(Predicate[] predicates) {
      for (Predicate predicate : predicates) {
        if (predicate.name().equals("IN")) {
          Set<Object> matched =
              Arrays.stream(predicate.children())
                  .skip(1)
                  .map(number -> ((Literal<?>) number).value())
                  .collect(Collectors.toSet());
          candidates =
              candidates.stream()
                  .filter(
                      file ->
                          matched.contains(RecordsViewReader.numberOf(file))
                              || !(searchesOthers || file.producer().equals(tables.producer())))
                  .toList();
        }
      }
    }
  }
}
