package io.authcsher.examples;

import static io.authcsher.spark.functions.he_avg;
import static org.apache.spark.sql.functions.col;

import io.authcsher.lake.Home;
import io.authcsher.spark.Application;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Stores trips from Spark, and averages their tips by vendor without any executor seeing one. */
public final class SparkAverages {
  private SparkAverages() {}

  public static void main(String[] arguments) throws IOException {
    Path home = Files.createTempDirectory("authcsher-example");
    Home.init(home);
    try (SparkSession spark =
        SparkSession.builder()
            .master("local[*]")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.ui.enabled", false)
            .config("spark.authcsher.home", home.toString())
            .getOrCreate()) {
      Dataset<Row> trips =
          spark.range(10_000).selectExpr("id % 2 AS vendor", "id % 7 AS day", "id % 10 / 2 AS tip");
      trips.write().format("authcsher").option("clear", "day").partitionBy("vendor").save("trips");

      Dataset<Row> blocks =
          spark.read().format("authcsher").option("application", "default").load("trips");
      Dataset<Row> averaged = blocks.groupBy("vendor").agg(he_avg(col("tip")).as("tip"));

      Application.named("default")
          .open(averaged)
          .orderBy("vendor")
          .collectAsList()
          .forEach(System.out::println);
    }
  }
}
