package io.authcsher.spark.internal.catalog;

import static io.authcsher.lake.internal.text.Text.quote;
import static io.authcsher.lake.internal.text.Text.quoteAll;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.WriteMode;
import io.authcsher.lake.internal.common.codec.Options;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.table.log.AsOf;
import io.authcsher.spark.internal.catalyst.Unchecked;
import io.authcsher.spark.internal.read.TableRef;
import io.authcsher.spark.internal.session.Provider;
import io.authcsher.spark.internal.session.Sessions;
import io.authcsher.spark.internal.write.FrameWriter;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.NoSuchNamespaceException;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.catalyst.analysis.TableAlreadyExistsException;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.connector.catalog.CatalogV2Util;
import org.apache.spark.sql.connector.catalog.Column;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.StagedTable;
import org.apache.spark.sql.connector.catalog.StagingTableCatalog;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.TableCatalogCapability;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.connector.catalog.TableWritePrivilege;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/**
 * Our tables by name. In the place of Spark's own catalog, a name means Spark's table if it has
 * one, and otherwise the lake's.
 */
public class Catalog extends Namespaces implements StagingTableCatalog {
  public static final String SESSION = "spark_catalog";

  private record Found(TableNames names, TableRef table) {}

  private String name = SESSION;
  private boolean lent;
  private @Nullable SparkSession session;
  private @Nullable LakeNames lake;

  /** Returns a catalog for one command of a session that has none of ours, and so sees no lake. */
  public static Catalog lentTo(SparkSession session, CatalogPlugin sparks) {
    Catalog catalog = new Catalog();
    catalog.session = session;
    catalog.lent = true;
    catalog.setDelegateCatalog(sparks);
    return catalog;
  }

  @Override
  public final void initialize(String given, CaseInsensitiveStringMap options) {
    if (!options.isEmpty()) {
      throw new InvalidInputException(
          "The catalog takes no options, such as %s. Use the settings under spark.authcsher."
              .formatted(quoteAll(options.keySet())));
    }
    name = given;
  }

  @Override
  public final String name() {
    return name;
  }

  @Override
  public final Set<TableCatalogCapability> capabilities() {
    Set<TableCatalogCapability> all =
        EnumSet.of(TableCatalogCapability.SUPPORT_COLUMN_DEFAULT_VALUE);
    sparks(TableCatalog.class).ifPresent(own -> all.addAll(own.capabilities()));
    return all;
  }

  public final boolean hasLakeTable(Identifier table) {
    return find(table).filter(found -> found.names() instanceof LakeNames).isPresent();
  }

  @Override
  public final Identifier[] listTables(String[] namespace) throws NoSuchNamespaceException {
    TableCatalog sparks = sparks(TableCatalog.class).orElse(null);
    return Stream.concat(
            Arrays.stream(sparks == null ? new Identifier[0] : sparks.listTables(namespace)),
            seesLake(namespace) ? lakeTables(namespace) : Stream.empty())
        .distinct()
        .toArray(Identifier[]::new);
  }

  @Override
  public final boolean tableExists(Identifier table) {
    return isOurs(table) || isSparks(table);
  }

  @Override
  public final Table loadTable(Identifier table) throws NoSuchTableException {
    Optional<Table> ours = load(table, AsOf.LATEST);
    return ours.isPresent() ? ours.get() : sparksFor(table).loadTable(table);
  }

  @Override
  public final Table loadTable(Identifier table, Set<TableWritePrivilege> privileges)
      throws NoSuchTableException {
    Table loaded = loadTable(table);
    return loaded instanceof NamedTable ours
        ? ours.mergingSchemas(SchemaMerging.isActiveIn(session()))
        : loaded;
  }

  @Override
  public final Table loadTable(Identifier table, String version) throws NoSuchTableException {
    return isOurs(table)
        ? load(table, AsOf.of(new Options(Map.of("versionAsOf", version)))).orElseThrow()
        : sparksFor(table).loadTable(table, version);
  }

  @Override
  public final Table loadTable(Identifier table, long micros) throws NoSuchTableException {
    Optional<Table> ours =
        load(table, new AsOf(null, Instant.EPOCH.plus(micros, ChronoUnit.MICROS)));
    return ours.isPresent() ? ours.get() : sparksFor(table).loadTable(table, micros);
  }

  @Override
  public final void invalidateTable(Identifier table) {
    sparks(TableCatalog.class)
        .filter(own -> isSparks(table))
        .ifPresent(own -> own.invalidateTable(table));
  }

  @Override
  public final Table createTable(
      Identifier table, Column[] columns, Transform[] partitions, Map<String, String> properties)
      throws TableAlreadyExistsException {
    StagedTable staged = stageCreate(table, columns, partitions, properties);
    staged.commitStagedChanges();
    return Unchecked.call(() -> loadTable(table));
  }

  @Override
  public final StagedTable stageCreate(
      Identifier table, Column[] columns, Transform[] partitions, Map<String, String> properties)
      throws TableAlreadyExistsException {
    if (tableExists(table)) {
      throw new TableAlreadyExistsException(table);
    }
    return stageCreateOrReplace(table, columns, partitions, properties);
  }

  @Override
  public final StagedTable stageReplace(
      Identifier table, Column[] columns, Transform[] partitions, Map<String, String> properties)
      throws NoSuchTableException {
    if (!tableExists(table)) {
      throw new NoSuchTableException(table);
    }
    return stageCreateOrReplace(table, columns, partitions, properties);
  }

  @Override
  public final StagedTable stageCreateOrReplace(
      Identifier table, Column[] columns, Transform[] partitions, Map<String, String> properties) {
    Found old = find(table).orElse(null);
    String format =
        properties.getOrDefault(
            TableCatalog.PROP_PROVIDER,
            name.equals(SESSION)
                ? session().sessionState().conf().defaultDataSourceName()
                : Provider.NAME);
    if (!Provider.isOurs(format)) {
      return stageForeign(table, old != null, columns, partitions, properties);
    }
    Location given =
        Optional.ofNullable(properties.get(TableCatalog.PROP_LOCATION))
            .map(Location::parse)
            .orElse(null);
    boolean inPlace = old != null && (given == null || given.equals(old.table().location()));
    TableNames names = old != null ? old.names() : namesForNew(table, given != null);
    if (old != null && !inPlace) {
      throw new InvalidInputException(
          "Table %s is at %s, and is replaced there. Leave the location out, or drop the table first."
              .formatted(quote(table.name()), quote(old.table().location())));
    }
    Location place =
        old != null ? old.table().location() : given != null ? given : names.placeFor(table);
    return new NewTable(
        TableRef.at(session(), Sessions.settings(session()), place),
        CatalogV2Util.v2ColumnsToStructType(columns),
        partitions,
        properties,
        old != null ? WriteMode.OVERWRITE : WriteMode.ERROR_IF_EXISTS,
        made -> {
          if (old != null) {
            names.settle(table);
            return;
          }
          if (isSparks(table)) {
            sparks(TableCatalog.class).orElseThrow().dropTable(table);
          }
          names.add(table, made, given != null);
        });
  }

  @Override
  public final Table alterTable(Identifier table, TableChange... changes)
      throws NoSuchTableException {
    Found found = find(table).orElse(null);
    if (found == null) {
      return sparksFor(table).alterTable(table, changes);
    }
    TableRef ref = found.table();
    FrameWriter.create(ref);
    ref.own()
        .alter(
            Sessions.zone(session()),
            ref.options(),
            editor -> Arrays.stream(changes).forEach(change -> Alterations.apply(change, editor)));
    found.names().settle(table);
    return loadTable(table);
  }

  @Override
  public final boolean dropTable(Identifier table) {
    return drop(table, false)
        || (isSparks(table) && sparks(TableCatalog.class).orElseThrow().dropTable(table));
  }

  @Override
  public final boolean purgeTable(Identifier table) {
    return drop(table, true)
        || (isSparks(table) && sparks(TableCatalog.class).orElseThrow().purgeTable(table));
  }

  @Override
  public final void renameTable(Identifier from, Identifier given)
      throws NoSuchTableException, TableAlreadyExistsException {
    Identifier to =
        given.namespace().length == 0 ? Identifier.of(from.namespace(), given.name()) : given;
    Found found = find(from).orElse(null);
    if (tableExists(to)) {
      throw new TableAlreadyExistsException(to);
    }
    if (found == null) {
      sparksFor(from).renameTable(from, to);
    } else if (name.equals(SESSION) && !Arrays.equals(from.namespace(), to.namespace())) {
      throw new InvalidInputException(
          "A table is renamed within its database. Leave the database out of the new name.");
    } else {
      found.names().rename(from, to);
    }
  }

  @Override
  final boolean isOurs(Identifier table) {
    return find(table).isPresent();
  }

  @Override
  final synchronized LakeNames lake() {
    if (lake == null) {
      lake = new LakeNames(session());
    }
    return lake;
  }

  /** Purging says that other producers' records, and an external table's files, are to go too. */
  private boolean drop(Identifier table, boolean purge) {
    Found found = find(table).orElse(null);
    if (found == null) {
      return false;
    }
    TableRef ref = found.table();
    if ((purge || !found.names().isExternal(table)) && ref.exists()) {
      ref.own().drop(purge);
    }
    found.names().remove(table);
    return true;
  }

  private StagedTable stageForeign(
      Identifier table,
      boolean replacesOurs,
      Column[] columns,
      Transform[] partitions,
      Map<String, String> properties) {
    TableCatalog sparks = sparks(TableCatalog.class).orElse(null);
    if (sparks == null || replacesOurs) {
      throw new InvalidInputException(
          "Table %s can only have the format authcsher here. Say USING authcsher, or choose another name."
              .formatted(quote(table)));
    }
    return Unchecked.call(
        () -> {
          if (isSparks(table)) {
            sparks.dropTable(table);
          }
          sparks.createTable(table, columns, partitions, properties);
          return new ForeignTable(sparks, table, sparks.loadTable(table));
        });
  }

  private Optional<Table> load(Identifier table, AsOf when) {
    return find(table).map(found -> NamedTable.load(found.table(), when));
  }

  private Optional<Found> find(Identifier table) {
    TableNames names =
        isSparks(table)
            ? new MetastoreNames(session(), sparks(TableCatalog.class).orElseThrow())
            : seesLake(table.namespace()) || LakeNames.isPath(table) ? lake() : null;
    return Optional.ofNullable(names)
        .flatMap(own -> own.find(table).map(ref -> new Found(own, ref)));
  }

  private TableNames namesForNew(Identifier table, boolean hasLocation) {
    TableCatalog sparks = sparks(TableCatalog.class).orElse(null);
    return sparks == null
            || LakeNames.isPath(table)
            || (seesLake(table.namespace()) && !hasLocation)
        ? lake()
        : new MetastoreNames(session(), sparks);
  }

  private boolean seesLake(String[] namespace) {
    return !lent && (!name.equals(SESSION) || isDefault(namespace));
  }

  private boolean isSparks(Identifier table) {
    return !LakeNames.isPath(table)
        && sparks(TableCatalog.class).filter(own -> own.tableExists(table)).isPresent();
  }

  private TableCatalog sparksFor(Identifier table) throws NoSuchTableException {
    return sparks(TableCatalog.class)
        .filter(own -> !LakeNames.isPath(table))
        .orElseThrow(() -> new NoSuchTableException(table));
  }

  /** Spark does not tell a catalog its session, and another one may be active. */
  private synchronized SparkSession session() {
    if (session == null) {
      session =
          Stream.concat(Stream.of(SparkSession.active()), SchemaMerging.sessions().stream())
              .filter(this::isCatalogOf)
              .findFirst()
              .map(CommandGuard::watch)
              .orElseThrow(
                  () ->
                      new InvalidInputException(
                          "Another session is active in this thread. Call"
                              + " SparkSession.setActiveSession first."));
    }
    return session;
  }

  private boolean isCatalogOf(SparkSession candidate) {
    SessionCatalogs catalogs = new SessionCatalogs(candidate);
    return catalogs.has(name) && equals(catalogs.named(name));
  }
}
