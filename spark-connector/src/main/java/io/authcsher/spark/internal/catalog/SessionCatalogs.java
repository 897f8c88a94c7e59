package io.authcsher.spark.internal.catalog;

import io.authcsher.spark.internal.catalyst.Trees;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;

/** Asks a session's catalog manager, which is a class in Spark 4.0 and an interface in 4.3. */
public final class SessionCatalogs {
  private final Object manager;

  public SessionCatalogs(SparkSession session) {
    this.manager = session.sessionState().catalogManager();
  }

  public CatalogPlugin current() {
    return (CatalogPlugin) Trees.call(manager, "currentCatalog");
  }

  public boolean has(String name) {
    return (Boolean) Trees.call(manager, "isCatalogRegistered", name);
  }

  public CatalogPlugin named(String name) {
    return (CatalogPlugin) Trees.call(manager, "catalog", name);
  }
}
