package io.authcsher.spark.internal.client;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Spark in this process, on loopback, for opened values. It starts only if it is asked for. */
public final class LocalSpark implements Supplier<SparkSession>, AutoCloseable {
  private @Nullable SparkSession session;

  /** Returns the settings that any session in a user's own process has. */
  public static SparkConf settings(String cores) {
    return new SparkConf(false)
        .setAppName("authcsher")
        .setMaster("local[" + cores + "]")
        .set("spark.driver.host", "127.0.0.1")
        .set("spark.driver.bindAddress", "127.0.0.1")
        .set("spark.driver.maxResultSize", "0")
        .set("spark.ui.enabled", "false")
        .set(
            "spark.sql.shuffle.partitions",
            Integer.toString(Runtime.getRuntime().availableProcessors()))
        .set("spark.sql.datetime.java8API.enabled", "true")
        .set("spark.sql.warehouse.dir", unusedWarehouse());
  }

  @Override
  public SparkSession get() {
    if (session == null) {
      // Spark writes to disk what it shuffles and what does not fit in memory.
      session =
          SparkSession.builder()
              .config(settings("*").set("spark.io.encryption.enabled", "true"))
              .getOrCreate();
    }
    return session;
  }

  /** Ends any job. A later call of {@link #get} starts another session. */
  @Override
  public void close() {
    if (session != null) {
      session.stop();
      session = null;
    }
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
