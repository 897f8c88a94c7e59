package io.authcsher.cli;

import io.authcsher.lake.internal.home.Settings;
import io.authcsher.spark.AuthCsherCatalog;
import io.authcsher.spark.AuthCsherExtensions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;

/** Spark in this process, on loopback. */
public final class LocalSession {
  private LocalSession() {}

  public static SparkSession start(Settings settings) {
    return start(settings, "*");
  }

  public static SparkSession start(Settings settings, String cores) {
    SparkSession.Builder builder =
        SparkSession.builder()
            .appName("authcsher")
            .master("local[" + cores + "]")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.driver.maxResultSize", 0)
            .config("spark.ui.enabled", false)
            .config("spark.sql.shuffle.partitions", Runtime.getRuntime().availableProcessors())
            .config("spark.sql.datetime.java8API.enabled", true)
            .config("spark.sql.warehouse.dir", unusedWarehouse())
            .config("spark.sql.catalog.spark_catalog", AuthCsherCatalog.class.getName())
            .config("spark.sql.extensions", AuthCsherExtensions.class.getName())
            .config("spark.authcsher.home", settings.folder());
    settings.overrides().forEach((name, value) -> builder.config("spark.authcsher." + name, value));
    return builder.getOrCreate();
  }

  /** Spark makes this folder with its catalog, by default in the user's working directory. */
  private static String unusedWarehouse() {
    try {
      Path folder = Files.createTempDirectory("authcsher-warehouse");
      folder.toFile().deleteOnExit();
      return folder.toString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
