package io.authcsher.spark.internal.catalog;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.Field;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.WriteMode;
import io.authcsher.lake.internal.table.definition.TableOptions;
import io.authcsher.lake.internal.table.log.AsOf;
import io.authcsher.spark.internal.catalyst.CallStack;
import io.authcsher.spark.internal.read.SparkColumns;
import io.authcsher.spark.internal.read.TableRef;
import io.authcsher.spark.internal.write.FrameWriter;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.spark.sql.connector.catalog.StagedTable;
import org.apache.spark.sql.connector.catalog.SupportsWrite;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.SupportsTruncate;
import org.apache.spark.sql.connector.write.V1Write;
import org.apache.spark.sql.connector.write.Write;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.sources.InsertableRelation;
import org.apache.spark.sql.types.StructType;

/**
 * A table that is being created or replaced. Its schema and its records arrive in one commit, and
 * it gets its name only after that, so a failure leaves everything as it was.
 */
public final class NewTable implements StagedTable, SupportsWrite {
  private static final Set<String> SPARKS_OWN =
      Set.of("provider", "location", "owner", "external", "is_managed_location", "path");

  private final TableRef table;
  private final Map<String, String> options;
  private final Map<String, String> properties;
  private final WriteMode mode;
  private final Consumer<TableRef> naming;
  private boolean written;

  /** Spark gives each of the statement's OPTIONS with a prefix, beside its TBLPROPERTIES. */
  NewTable(
      TableRef place,
      StructType columns,
      Transform[] partitioning,
      Map<String, String> given,
      WriteMode mode,
      Consumer<TableRef> naming) {
    this.options = TableRef.caseInsensitive(Map.of());
    this.properties = new TreeMap<>();
    given.forEach(
        (name, value) -> {
          if (name.startsWith(TableCatalog.OPTION_PREFIX)) {
            options.put(name.substring(TableCatalog.OPTION_PREFIX.length()), value);
          } else if (TableOptions.isLasting(name)) {
            options.put(name, value);
          } else if (!SPARKS_OWN.contains(name)
              && !given.containsKey(TableCatalog.OPTION_PREFIX + name)) {
            properties.put(name, value);
          }
        });
    this.table = place.declaring(columns, columnsOf(partitioning), options);
    options.putAll(table.options());
    options.remove("view");
    this.mode = mode;
    this.naming = naming;
  }

  public static List<String> columnsOf(Transform[] partitioning) {
    if (!Arrays.stream(partitioning).allMatch(transform -> transform.name().equals("identity"))) {
      throw new InvalidInputException(
          "A table is partitioned by columns as they are. Leave buckets and transforms out.");
    }
    return Arrays.stream(partitioning)
        .map(transform -> transform.references()[0].fieldNames()[0])
        .toList();
  }

  @Override
  public String name() {
    return table.location().text();
  }

  @Override
  public StructType schema() {
    return table.declared();
  }

  @Override
  public Set<TableCapability> capabilities() {
    return Set.of(TableCapability.V1_BATCH_WRITE, TableCapability.TRUNCATE);
  }

  @Override
  public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    return new Filling(writerWith(info.options()));
  }

  @Override
  public void commitStagedChanges() {
    if (!written) {
      if (mode != WriteMode.OVERWRITE && !mayCreateNow()) {
        naming.accept(table);
        return;
      }
      writerWith(Map.of()).writeEmpty(mode);
    }
    naming.accept(TableRef.at(table.session(), table.settings(), table.location()));
  }

  @Override
  public void abortStagedChanges() {}

  /**
   * Returns false if the statement only names a table: one that exists, one that a stream will
   * create with its own options, or one that another party will write.
   */
  private boolean mayCreateNow() {
    if (table.exists()) {
      List<Field> stored =
          NamedTable.load(table, AsOf.LATEST).records().orElseThrow().schema().fields();
      if (!stored.containsAll(SparkColumns.fieldsOf(schema()))) {
        throw new InvalidInputException(
            "%s holds a table with other columns. Leave the columns out, or choose another location."
                .formatted(quote(name())));
      }
      return false;
    }
    if (schema().isEmpty()) {
      throw new InvalidInputException(
          "There is no table at %s. List its columns to create one.".formatted(quote(name())));
    }
    return !CallStack.isWithin("DataStreamWriter", "toTable") && table.kernel().hasProducer();
  }

  private FrameWriter writerWith(Map<String, String> given) {
    Map<String, String> all = TableRef.caseInsensitive(options);
    all.putAll(given);
    return new FrameWriter(table, schema(), all, properties);
  }

  private final class Filling implements SupportsTruncate, V1Write {
    private final FrameWriter writer;

    Filling(FrameWriter writer) {
      this.writer = writer;
    }

    @Override
    public WriteBuilder truncate() {
      return this;
    }

    @Override
    public Write build() {
      return this;
    }

    @Override
    public InsertableRelation toInsertableRelation() {
      return (data, unused) -> {
        writer.write(data, mode);
        written = true;
      };
    }
  }
}
