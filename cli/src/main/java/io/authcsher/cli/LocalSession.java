package io.authcsher.cli;

import io.authcsher.lake.internal.home.Settings;
import io.authcsher.spark.AuthCsherCatalog;
import io.authcsher.spark.AuthCsherExtensions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Spark in this process, on loopback. */
public final class LocalSession implements Supplier<SparkSession>, AutoCloseable {
  private final Settings home;
  private @Nullable SparkSession session;

  /** Makes the session for opened values. It starts only if it is asked for. */
  LocalSession(Settings home) {
    this.home = home;
  }

  public static SparkSession start(Settings settings) {
    return start(settings, "*");
  }

  public static SparkSession start(Settings settings, String cores) {
    return builder(settings, cores).getOrCreate();
  }

  @Override
  public SparkSession get() {
    if (session == null) {
      // Spark writes to disk what it shuffles and what does not fit in memory.
      session = builder(home, "*").config("spark.io.encryption.enabled", true).getOrCreate();
    }
    return session;
  }

  @Override
  public void close() {
    if (session != null) {
      session.stop();
    }
  }

  private static SparkSession.Builder builder(Settings settings, String cores) {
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
    return builder;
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
