package io.authcsher.spark.internal.catalog;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.WriteMode;
import io.authcsher.lake.internal.common.codec.Options;
import io.authcsher.lake.internal.table.log.AsOf;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.spark.internal.catalyst.CallStack;
import io.authcsher.spark.internal.read.RecordSource;
import io.authcsher.spark.internal.read.SparkColumns;
import io.authcsher.spark.internal.read.TableRef;
import io.authcsher.spark.internal.read.TableView;
import io.authcsher.spark.internal.session.Sessions;
import io.authcsher.spark.internal.session.Unanswered;
import io.authcsher.spark.internal.write.FrameWriter;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.InsertableRelation;
import org.apache.spark.sql.sources.PrunedScan;
import org.apache.spark.sql.types.StructType;

/**
 * A catalog table as the older kind of source, which is all that Spark 3.5's own catalog knows.
 * Spark keeps it for later queries, so it loads the table each time that it is used.
 */
public final class CatalogRelation extends BaseRelation
    implements PrunedScan, InsertableRelation, RecordSource {
  private static final Set<SparkSession> SESSIONS =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  private final TableRef table;
  private final StructType schema;

  private CatalogRelation(TableRef table, StructType schema) {
    this.table = table;
    this.schema = schema;
  }

  public static CatalogRelation of(TableRef table) {
    if (CallStack.isWithin("AlterTableRenameCommand", "run")) {
      MetastoreNames.pin(table);
    }
    SESSIONS.add(table.session());
    return new CatalogRelation(table, NamedTable.load(table, AsOf.LATEST).schema());
  }

  /** Makes Spark ask for a table again before saveAsTable drops it, so that we can refuse. */
  public static void forgetBeforeSaving(SparkSession session) {
    if (SESSIONS.contains(session) && CallStack.isWithin("DataFrameWriter", "saveAsTable")) {
      SESSIONS.remove(session);
      session.sessionState().catalog().invalidateAllCachedTables();
    }
  }

  @Override
  public SQLContext sqlContext() {
    return table.session().sqlContext();
  }

  @Override
  public StructType schema() {
    return schema;
  }

  @Override
  public Optional<Snapshot> records() {
    Optional<Snapshot> records = table.records(AsOf.LATEST).map(TableView::snapshot);
    if (records.isPresent()
        && !records.get().schema().fields().containsAll(SparkColumns.fieldsOf(schema))) {
      throw new InvalidInputException(
          "The columns of table %s have changed since this session loaded it. Run REFRESH TABLE."
              .formatted(quote(table.location())));
    }
    return records;
  }

  @Override
  public RDD<Row> buildScan(String[] columns) {
    return records().isEmpty()
        ? table.session().emptyDataFrame().rdd()
        : Unanswered.run(
            () ->
                Sessions.read(table.session(), table.location().text(), Map.of())
                    .select(
                        Arrays.stream(columns)
                            .map(name -> functions.col(Options.join(List.of(name))))
                            .toArray(Column[]::new))
                    .rdd());
  }

  @Override
  public void insert(Dataset<Row> data, boolean overwrite) {
    if (overwrite && CallStack.isWithin("DataFrameWriter", "insertInto")) {
      throw FrameWriter.optionsLost(table.location());
    }
    FrameWriter writer =
        new FrameWriter(
            table, schema, table.optionsFor(records().orElse(null), Map.of()), Map.of());
    if (overwrite) {
      writer.overwritingAsConfigured().overwrite(data.toDF(schema.fieldNames()));
    } else {
      writer.write(data.toDF(schema.fieldNames()), WriteMode.APPEND);
    }
  }
}
