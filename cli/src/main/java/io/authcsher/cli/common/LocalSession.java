package io.authcsher.cli.common;

import io.authcsher.lake.internal.home.Settings;
import io.authcsher.spark.AuthCsherCatalog;
import io.authcsher.spark.AuthCsherExtensions;
import io.authcsher.spark.internal.client.LocalSpark;
import org.apache.spark.sql.SparkSession;

/** Starts Spark in this process, on loopback, with a home's tables. */
public final class LocalSession {
  private LocalSession() {}

  public static SparkSession start(Settings settings) {
    return start(settings, "*");
  }

  public static SparkSession start(Settings settings, String cores) {
    return builder(settings, cores).getOrCreate();
  }

  public static SparkSession.Builder builder(Settings settings, String cores) {
    SparkSession.Builder builder =
        LocalSpark.builder(cores)
            .config("spark.sql.catalog.spark_catalog", AuthCsherCatalog.class.getName())
            .config("spark.sql.extensions", AuthCsherExtensions.class.getName())
            .config("spark.authcsher.home", settings.folder());
    settings.overrides().forEach((name, value) -> builder.config("spark.authcsher." + name, value));
    return builder;
  }
}
