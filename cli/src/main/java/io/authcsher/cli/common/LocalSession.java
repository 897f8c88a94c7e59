package io.authcsher.cli.common;

import io.authcsher.lake.internal.home.Settings;
import io.authcsher.spark.AuthCsherCatalog;
import io.authcsher.spark.AuthCsherExtensions;
import io.authcsher.spark.internal.client.LocalSpark;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;

/** Starts Spark in this process, on loopback, with a home's tables. */
public final class LocalSession {
  private LocalSession() {}

  public static SparkSession start(Settings settings) {
    return start(settings, "*");
  }

  public static SparkSession start(Settings settings, String cores) {
    SparkConf conf =
        confOf(settings, cores)
            // A larger result of a task would be fetched over a socket, from this same process.
            .set("spark.task.maxDirectResultSize", "64m");
    // The usual builder starts Scala's reflection in order to find this one, which takes a second.
    return org.apache.spark.sql.classic.SparkSession.builder().config(conf).getOrCreate();
  }

  public static SparkSession.Builder builder(Settings settings, String cores) {
    return SparkSession.builder().config(confOf(settings, cores));
  }

  private static SparkConf confOf(Settings settings, String cores) {
    SparkConf conf =
        LocalSpark.settings(cores)
            .set("spark.sql.catalog.spark_catalog", AuthCsherCatalog.class.getName())
            .set("spark.sql.extensions", AuthCsherExtensions.class.getName())
            .set("spark.authcsher.home", settings.folder());
    settings.overrides().forEach((name, value) -> conf.set("spark.authcsher." + name, value));
    return conf;
  }
}
