package io.authcsher.spark.internal.catalog;

import io.authcsher.lake.internal.common.crypto.RandomIds;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.table.definition.TableOptions;
import io.authcsher.lake.internal.table.log.AsOf;
import io.authcsher.spark.internal.catalyst.Trees;
import io.authcsher.spark.internal.catalyst.Unchecked;
import io.authcsher.spark.internal.read.TableRef;
import io.authcsher.spark.internal.session.Provider;
import io.authcsher.spark.internal.session.Sessions;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogStorageFormat;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTableType;
import org.apache.spark.sql.catalyst.catalog.CatalogUtils;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/**
 * The names that Spark's own catalog keeps. Spark moves and deletes the folder of a table that it
 * manages, so every entry is external to it, and a property says whether the files go with the
 * name.
 */
public record MetastoreNames(SparkSession session, TableCatalog sparks) implements TableNames {
  private static final String MANAGED = "authcsher.managed";
  private static final String SETTLED = "authcsher.settled";

  public static boolean isOurs(SparkSession session, Identifier name) {
    return name.namespace().length == 1 && isOurs(session, nameOf(name));
  }

  public static boolean isOurs(SparkSession session, TableIdentifier name) {
    return entryOf(session, name).isPresent();
  }

  /** Returns the location of our table of that name in the current database. */
  public static Optional<Location> locate(SparkSession session, String name) {
    return entryOf(session, new TableIdentifier(name)).map(MetastoreNames::locationOf);
  }

  public static Identifier identifierOf(SparkSession session, TableIdentifier name) {
    String database =
        name.database().isDefined()
            ? name.database().get()
            : catalogOf(session).getCurrentDatabase();
    return Identifier.of(new String[] {database}, name.table());
  }

  /** Returns the table with what an entry declares, as Spark passes that to a source. */
  public static TableRef declared(
      TableRef table, StructType columns, List<String> partitionBy, Map<String, String> options) {
    return table.declaring(columns, partitionBy, options.containsKey(SETTLED) ? Map.of() : options);
  }

  /** Keeps Spark from moving the folder of whichever entry has that table. */
  static void pin(TableRef table) {
    SparkSession session = table.session();
    String folder = table.location().text().replaceFirst(".*/", "");
    for (String database : Trees.parts(catalogOf(session), "listDatabases", String.class)) {
      entryOf(session, new TableIdentifier(folder, Option.apply(database)))
          .filter(entry -> locationOf(entry).equals(table.location()))
          .ifPresent(entry -> change(session, entry, Map.of()));
    }
  }

  @Override
  public Optional<TableRef> find(Identifier name) {
    return entryOf(name)
        .map(
            entry ->
                declared(
                    TableRef.at(session, Sessions.settings(session), locationOf(entry)),
                    entry.schema(),
                    Trees.parts(entry, "partitionColumnNames", String.class),
                    optionsOf(entry)));
  }

  /** The folder is new each time, since a table that is renamed stays in its own. */
  @Override
  public Location placeFor(Identifier name) {
    return Location.parse(
        CatalogUtils.URIToString(catalogOf(session).defaultTablePath(nameOf(name)))
            + "-"
            + RandomIds.next());
  }

  @Override
  public void add(Identifier name, TableRef table, boolean external) {
    NamedTable loaded = NamedTable.load(table, AsOf.LATEST);
    Map<String, String> properties = new HashMap<>(table.options());
    table
        .options()
        .forEach((option, value) -> properties.put(TableCatalog.OPTION_PREFIX + option, value));
    properties.put(TableCatalog.PROP_PROVIDER, Provider.NAME);
    properties.put(TableCatalog.PROP_LOCATION, table.location().text());
    properties.put(TableCatalog.OPTION_PREFIX + MANAGED, String.valueOf(!external));
    Unchecked.call(
        () -> sparks.createTable(name, loaded.columns(), loaded.partitioning(), properties));
  }

  @Override
  public boolean isExternal(Identifier name) {
    return !isManaged(entryOf(name).orElseThrow());
  }

  @Override
  public void remove(Identifier name) {
    change(session, entryOf(name).orElseThrow(), Map.of());
    sparks.dropTable(name);
  }

  @Override
  public void rename(Identifier from, Identifier to) {
    change(session, entryOf(from).orElseThrow(), Map.of());
    catalogOf(session).renameTable(nameOf(from), nameOf(to));
  }

  @Override
  public void settle(Identifier name) {
    change(session, entryOf(name).orElseThrow(), Map.of(SETTLED, "true"));
  }

  /** Adds options to an entry, and takes its folder out of Spark's hands. */
  private static void change(SparkSession session, CatalogTable entry, Map<String, String> more) {
    Map<String, String> options = optionsOf(entry);
    options.put(MANAGED, String.valueOf(isManaged(entry)));
    options.putAll(more);
    CatalogStorageFormat storage =
        Trees.copyOf(
            entry.storage(),
            field ->
                field instanceof scala.collection.Map<?, ?> ? Trees.scalaMapOf(options) : field);
    // Spark 4 passes a source the options among the properties, and Spark 3.5 those of the storage.
    Map<String, String> properties = Trees.mapOf(entry.properties());
    properties.putAll(more);
    IdentityHashMap<Object, Object> changed = new IdentityHashMap<>();
    changed.put(entry.tableType(), CatalogTableType.EXTERNAL());
    changed.put(entry.storage(), storage);
    changed.put(entry.properties(), Trees.scalaMapOf(properties));
    catalogOf(session).alterTable(Trees.copyOf(entry, field -> changed.getOrDefault(field, field)));
    catalogOf(session).refreshTable(entry.identifier());
  }

  private static boolean isManaged(CatalogTable entry) {
    return entry.tableType().equals(CatalogTableType.MANAGED())
        || Boolean.parseBoolean(optionsOf(entry).get(MANAGED));
  }

  private Optional<CatalogTable> entryOf(Identifier name) {
    return name.namespace().length != 1 || LakeNames.isPath(name)
        ? Optional.empty()
        : entryOf(session, nameOf(name));
  }

  private static Optional<CatalogTable> entryOf(SparkSession session, TableIdentifier name) {
    SessionCatalog catalog = catalogOf(session);
    return !catalog.tableExists(name)
        ? Optional.empty()
        : Optional.of(Unchecked.call(() -> catalog.getTableMetadata(name)))
            .filter(entry -> entry.provider().exists(Provider::isOurs));
  }

  private static Map<String, String> optionsOf(CatalogTable entry) {
    Map<String, String> options = Trees.mapOf(entry.properties());
    options.keySet().removeIf(name -> !TableOptions.isLasting(name));
    options.putAll(Trees.mapOf(entry.storage().properties()));
    return options;
  }

  private static Location locationOf(CatalogTable entry) {
    return Location.parse(CatalogUtils.URIToString(entry.location()));
  }

  private static TableIdentifier nameOf(Identifier name) {
    return new TableIdentifier(name.name(), Option.apply(name.namespace()[0]));
  }

  private static SessionCatalog catalogOf(SparkSession session) {
    return session.sessionState().catalog();
  }
}
