package io.authcsher.spark;

import io.authcsher.spark.internal.catalog.Catalog;

/**
 * The catalog of a home's tables. Set it as {@code spark.sql.catalog.spark_catalog}, where Spark's
 * other tables stay as they are, or under a name of its own, as {@code spark.sql.catalog.NAME}.
 */
public final class AuthCsherCatalog extends Catalog {
  /** Spark makes one for each session. */
  public AuthCsherCatalog() {}
}
