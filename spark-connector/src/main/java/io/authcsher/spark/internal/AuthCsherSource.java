package io.authcsher.spark.internal;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.kernel.Kernel;
import io.authcsher.lake.internal.table.log.AsOf;
import io.authcsher.spark.internal.catalog.CatalogRelation;
import io.authcsher.spark.internal.catalog.CommandGuard;
import io.authcsher.spark.internal.catalog.MetastoreNames;
import io.authcsher.spark.internal.catalog.NamedTable;
import io.authcsher.spark.internal.catalog.NewTable;
import io.authcsher.spark.internal.catalyst.CallStack;
import io.authcsher.spark.internal.catalyst.Trees;
import io.authcsher.spark.internal.read.TableRef;
import io.authcsher.spark.internal.read.TableView;
import io.authcsher.spark.internal.session.CallerSession;
import io.authcsher.spark.internal.session.Provider;
import io.authcsher.spark.internal.session.Sessions;
import io.authcsher.spark.internal.write.FrameWriter;
import io.authcsher.spark.internal.write.PlannedTable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.SessionConfigSupport;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.CreatableRelationProvider;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.sources.SchemaRelationProvider;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/**
 * Implements {@code format("authcsher")}. A write to a path enters through {@link #createRelation},
 * the only place where Spark gives every save mode and the data to infer bounds from, and then
 * comes back planned.
 */
public final class AuthCsherSource
    implements SessionConfigSupport,
        DataSourceRegister,
        CreatableRelationProvider,
        SchemaRelationProvider {
  // Spark makes a provider for each load, so a DataFrame keeps reading one version.
  private @Nullable NamedTable loaded;

  /**
   * Adds the guard here, since no other code of ours runs before a session's own catalog drops a
   * table.
   */
  public AuthCsherSource() {
    SparkSession.getActiveSession().foreach(CommandGuard::watch);
  }

  @Override
  public String shortName() {
    return Provider.NAME;
  }

  @Override
  public String keyPrefix() {
    return CallerSession.KEY_PREFIX;
  }

  /**
   * Returns false to a writer, which would otherwise parse its partition columns as SQL, and fail
   * on a name with a space.
   */
  @Override
  public boolean supportsExternalMetadata() {
    return !CallStack.isWriter();
  }

  @Override
  public StructType inferSchema(CaseInsensitiveStringMap given) {
    if (CallStack.isWriter()) {
      return PlannedTable.named(given).map(PlannedTable::schema).orElseGet(StructType::new);
    }
    Map<String, String> options = TableRef.caseInsensitive(given.asCaseSensitiveMap());
    TableRef ref = refOf(CallerSession.takenFrom(options), options);
    loaded =
        new NamedTable(
            ref,
            CallStack.isSessionCatalog()
                ? TableView.ofRecords(ref, AsOf.LATEST)
                : TableView.load(ref, options),
            false);
    return loaded.schema();
  }

  @Override
  public Table getTable(StructType schema, Transform[] partitioning, Map<String, String> given) {
    Optional<? extends Table> known = PlannedTable.named(given);
    if (known.isPresent() || loaded != null) {
      return known.isPresent() ? known.get() : requireNonNull(loaded);
    }
    Map<String, String> options = TableRef.caseInsensitive(given);
    TableRef ref = refOf(CallerSession.takenFrom(options), options);
    if (CallStack.isSessionCatalog()) {
      return NamedTable.load(
          MetastoreNames.declared(ref, schema, NewTable.columnsOf(partitioning), options),
          AsOf.LATEST);
    }
    if (CallStack.isReader()) {
      return withGivenSchema(new NamedTable(ref, TableView.load(ref, options), false), schema);
    }
    return new NamedTable(ref.declaring(schema, List.of(), Map.of()), null, false);
  }

  @Override
  public BaseRelation createRelation(
      SQLContext context,
      scala.collection.immutable.Map<String, String> parameters,
      StructType schema) {
    Map<String, String> options = Trees.mapOf(parameters);
    TableRef ref = refOf(context.sparkSession(), options);
    return CatalogRelation.of(MetastoreNames.declared(ref, schema, List.of(), options));
  }

  @Override
  public BaseRelation createRelation(
      SQLContext context,
      SaveMode mode,
      scala.collection.immutable.Map<String, String> parameters,
      Dataset<Row> data) {
    Map<String, String> options = Trees.mapOf(parameters);
    TableRef ref = refOf(data.sparkSession(), options);
    new FrameWriter(ref, new StructType(), options, Map.of()).save(data, mode);
    return new BaseRelation() {
      @Override
      public SQLContext sqlContext() {
        return context;
      }

      @Override
      public StructType schema() {
        return data.schema();
      }
    };
  }

  /** Takes the path out of the options. */
  private static TableRef refOf(SparkSession session, Map<String, String> options) {
    String path = options.remove("path");
    if (path == null) {
      throw new InvalidInputException(
          "No table was named. Give one path to load(...) or save(...).");
    }
    Settings settings = Sessions.settings(session);
    return TableRef.at(session, settings, Kernel.of(settings).locate(path));
  }

  private static NamedTable withGivenSchema(NamedTable table, StructType given) {
    if (!table.schema().simpleString().equals(given.simpleString())
        || table.schema().size() != given.size()) {
      throw new InvalidInputException(
          "A table brings its own schema, and this one has other columns. Read it without"
              + " schema(...).");
    }
    return table;
  }
}
