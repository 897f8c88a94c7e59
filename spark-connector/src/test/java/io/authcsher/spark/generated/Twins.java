package io.authcsher.spark.generated;

import static java.util.stream.Collectors.joining;

import io.authcsher.lake.Home;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;

/** Two sessions in which each table has the same name. It is protected in one, and plain in one. */
public final class Twins {
  private static final String PRODUCER = "spark.authcsher.producer";
  private static final List<String> PRODUCERS = List.of("default", "clinic", "lab");

  private final SparkSession encrypted;
  private final SparkSession plain;

  /** Makes a home in the folder, with no more keys than a new user has. */
  public Twins(SparkSession spark, Path folder) {
    Home home = Home.init(folder);
    PRODUCERS.stream().skip(1).forEach(home::addProducer);
    this.encrypted = spark.newSession();
    this.plain = spark.newSession();
    encrypted.conf().set("spark.authcsher.home", folder.toString());
    // Merging partitions gives a constant column a tiny variance in Spark, and so other NULLs.
    plain.conf().set("spark.sql.shuffle.partitions", 1);
    // On so few records, generating code takes longer than the query.
    plain.conf().set("spark.sql.codegen.wholeStage", false);
    plain.conf().set("spark.sql.codegen.factoryMode", "NO_CODEGEN");
    plain.conf().set("spark.sql.adaptive.enabled", false);
    setInBoth("spark.sql.datetime.java8API.enabled", true);
    encrypted.sql(Sites.SQL).createOrReplaceTempView(Sites.NAME);
    plain.sql(Sites.SQL).coalesce(1).createOrReplaceTempView(Sites.NAME);
  }

  SparkSession encrypted() {
    return encrypted;
  }

  SparkSession plain() {
    return plain;
  }

  void setAnsi(boolean ansi) {
    setInBoth("spark.sql.ansi.enabled", ansi);
  }

  DataType typeOf(Table table, String expression) {
    String sql = "SELECT %s FROM %s JOIN sites USING (site)".formatted(expression, table.name());
    return plain.sql(sql).schema().fields()[0].dataType();
  }

  void store(Table table) {
    plain
        .createDataFrame(table.records(), table.schema())
        .coalesce(1)
        .createOrReplaceTempView(table.name());
    if (table.layout().isInCatalog()) {
      encrypted.sql(
          "CREATE TABLE %s (%s) USING authcsher OPTIONS (%s)"
              .formatted(table.name(), table.schema().toDDL(), quoted(table.options())));
    }
    for (int write = 0; write < table.layout().writes(); write++) {
      boolean takesTurns = table.layout() == Layout.SEVERAL_PRODUCERS;
      encrypted.conf().set(PRODUCER, PRODUCERS.get(takesTurns ? write : 0));
      Dataset<Row> records = encrypted.createDataFrame(table.records(write), table.schema());
      if (table.layout().isInCatalog()) {
        records.write().insertInto(table.name());
      } else {
        records
            .write()
            .format("authcsher")
            .mode("append")
            .options(table.options())
            .options(table.writeOptions().get(write))
            .save(table.name());
      }
    }
    encrypted.conf().unset(PRODUCER);
  }

  private void setInBoth(String setting, boolean value) {
    encrypted.conf().set(setting, value);
    plain.conf().set(setting, value);
  }

  private static String quoted(Map<String, String> options) {
    return options.entrySet().stream()
        .map(option -> "'%s' '%s'".formatted(option.getKey(), option.getValue()))
        .collect(joining(", "));
  }
}
