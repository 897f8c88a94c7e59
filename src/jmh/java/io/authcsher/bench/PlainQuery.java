package io.authcsher.bench;

import io.authcsher.spark.internal.client.LocalSpark;
import java.io.IOException;
import org.apache.spark.sql.SparkSession;

/** Plain Spark in a process of its own, which prints the rows of a query as lines of CSV. */
public final class PlainQuery {
  private PlainQuery() {}

  /** Takes the folder of the Parquet files, the name of their table, and the query. */
  public static void main(String[] arguments) throws IOException {
    try (SparkSession spark =
        SparkSession.builder().config(LocalSpark.settings("*")).getOrCreate()) {
      spark.read().parquet(arguments[0]).createOrReplaceTempView(arguments[1]);
      spark.sql(arguments[2]).collectAsList().forEach(row -> System.out.println(row.mkString(",")));
    }
  }
}
