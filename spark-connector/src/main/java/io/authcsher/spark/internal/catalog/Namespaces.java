package io.authcsher.spark.internal.catalog;

import io.authcsher.lake.InvalidInputException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.analysis.NamespaceAlreadyExistsException;
import org.apache.spark.sql.catalyst.analysis.NoSuchFunctionException;
import org.apache.spark.sql.catalyst.analysis.NoSuchNamespaceException;
import org.apache.spark.sql.catalyst.analysis.NonEmptyNamespaceException;
import org.apache.spark.sql.connector.catalog.CatalogExtension;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.connector.catalog.FunctionCatalog;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.NamespaceChange;
import org.apache.spark.sql.connector.catalog.SupportsNamespaces;
import org.apache.spark.sql.connector.catalog.functions.UnboundFunction;
import org.jspecify.annotations.Nullable;

/**
 * The namespaces and functions of a catalog. They are Spark's own where it stands in for Spark's
 * catalog. Under a name of its own it has no functions, and a namespace lasts while it has tables.
 */
abstract class Namespaces implements CatalogExtension {
  private final Set<String> created = ConcurrentHashMap.newKeySet();
  private @Nullable CatalogPlugin sparks;

  abstract LakeNames lake();

  @Override
  public final void setDelegateCatalog(CatalogPlugin delegate) {
    sparks = delegate;
  }

  /** Returns Spark's own catalog, unless this one has a name of its own. */
  final <T> Optional<T> sparks(Class<T> role) {
    return Optional.ofNullable(sparks).map(role::cast);
  }

  /** Returns the tables of a namespace that the key authority names. */
  final Stream<Identifier> lakeTables(String[] namespace) {
    String prefix = isDefault(namespace) ? "" : String.join(".", namespace) + ".";
    return lake().all().stream()
        .filter(name -> name.startsWith(prefix))
        .map(name -> Identifier.of(namespace, name.substring(prefix.length())));
  }

  static boolean isDefault(String[] namespace) {
    return namespace.length == 0 || String.join(".", namespace).equalsIgnoreCase(LakeNames.DEFAULT);
  }

  @Override
  public final String[] defaultNamespace() {
    return new String[] {LakeNames.DEFAULT};
  }

  @Override
  public final String[][] listNamespaces() throws NoSuchNamespaceException {
    if (sparks instanceof SupportsNamespaces own) {
      return own.listNamespaces();
    }
    return Stream.of(
            Stream.of(LakeNames.DEFAULT),
            created.stream(),
            lake().all().stream()
                .filter(name -> name.indexOf('.') > 0)
                .map(name -> name.substring(0, name.indexOf('.'))))
        .flatMap(names -> names)
        .distinct()
        .map(name -> new String[] {name})
        .toArray(String[][]::new);
  }

  @Override
  public final String[][] listNamespaces(String[] parent) throws NoSuchNamespaceException {
    if (sparks instanceof SupportsNamespaces own) {
      return own.listNamespaces(parent);
    }
    return parent.length == 0 ? listNamespaces() : new String[0][];
  }

  @Override
  public final boolean namespaceExists(String[] namespace) {
    return sparks instanceof SupportsNamespaces own
        ? own.namespaceExists(namespace)
        : isDefault(namespace)
            || created.contains(String.join(".", namespace))
            || lakeTables(namespace).findAny().isPresent();
  }

  @Override
  public final Map<String, String> loadNamespaceMetadata(String[] namespace)
      throws NoSuchNamespaceException {
    if (sparks instanceof SupportsNamespaces own) {
      return own.loadNamespaceMetadata(namespace);
    }
    if (!namespaceExists(namespace)) {
      throw new NoSuchNamespaceException(namespace);
    }
    return Map.of();
  }

  @Override
  public final void createNamespace(String[] namespace, Map<String, String> metadata)
      throws NamespaceAlreadyExistsException {
    if (sparks instanceof SupportsNamespaces own) {
      own.createNamespace(namespace, metadata);
    } else if (metadata.containsKey(SupportsNamespaces.PROP_LOCATION)) {
      throw keepsNoProperties();
    } else {
      created.add(String.join(".", namespace));
    }
  }

  @Override
  public final void alterNamespace(String[] namespace, NamespaceChange... changes)
      throws NoSuchNamespaceException {
    sparks(SupportsNamespaces.class)
        .orElseThrow(Namespaces::keepsNoProperties)
        .alterNamespace(namespace, changes);
  }

  @Override
  public final boolean dropNamespace(String[] namespace, boolean cascade)
      throws NoSuchNamespaceException, NonEmptyNamespaceException {
    if (sparks instanceof SupportsNamespaces own) {
      if (cascade && !isDefault(namespace) && own.namespaceExists(namespace)) {
        // Spark would delete their folders, and leave the key authority with tables that are gone.
        Arrays.stream(listTables(namespace)).filter(this::isOurs).forEach(this::dropTable);
      }
      return own.dropNamespace(namespace, cascade);
    }
    List<Identifier> tables = lakeTables(namespace).toList();
    if (isDefault(namespace) || (!cascade && !tables.isEmpty())) {
      throw new NonEmptyNamespaceException(namespace);
    }
    tables.forEach(this::dropTable);
    return created.remove(String.join(".", namespace)) || !tables.isEmpty();
  }

  abstract boolean isOurs(Identifier table);

  @Override
  public final Identifier[] listFunctions(String[] namespace) throws NoSuchNamespaceException {
    return sparks instanceof FunctionCatalog own ? own.listFunctions(namespace) : new Identifier[0];
  }

  @Override
  public final UnboundFunction loadFunction(Identifier name) throws NoSuchFunctionException {
    if (sparks instanceof FunctionCatalog own) {
      return own.loadFunction(name);
    }
    throw new NoSuchFunctionException(name);
  }

  private static InvalidInputException keepsNoProperties() {
    return new InvalidInputException(
        "A namespace of this catalog has no location or properties. Give them to its tables.");
  }
}
