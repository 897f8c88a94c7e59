package io.authcsher.cli;

import static io.authcsher.spark.functions.he_avg;
import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.DeniedException;
import io.authcsher.lake.RejectedException;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.home.ShareForgery;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.spark.Application;
import io.authcsher.spark.AuthCsher;
import io.authcsher.spark.internal.catalog.BareNames;
import io.authcsher.spark.internal.compile.cut.CutQuery;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The script compatibility/record-v2 runs this. It goes on working in the home of the first
 * release, and keeps the files that this adds or changes, so that the large keys are stored only
 * once.
 */
class SecondReleaseRecorder {
  /** Between them, these have every kind of value that a query's plan can hold. */
  private static final Map<String, String> PLANS =
      Map.of(
          "sums",
          "SELECT ward, avg(price), stddev(stay), regr_intercept(price, stay), count(*) FROM calls"
              + " GROUP BY ROLLUP(ward) HAVING sum(price) > 1.5 ORDER BY 2 DESC NULLS LAST LIMIT 3",
          "windows",
          "SELECT ward, rank() OVER (ORDER BY sum(stay)), sum(sum(price)) OVER (ORDER BY ward ROWS"
              + " 1 PRECEDING) FROM calls GROUP BY ward UNION SELECT 'all', 0, median(price) FROM"
              + " calls",
          "functions",
          "SELECT to_json(named_struct('m', m), map('pretty', 'true')), exists(array(smallint(m)),"
              + " x -> x > 1Y), DATE '2030-01-31' + make_dt_interval(int(m)), nvl2(m, X'0A', NULL),"
              + " try_divide(float(m), 3L), m * INTERVAL 2 MONTHS, s FROM (SELECT median(stay) m"
              + " FROM calls) JOIN (SELECT sum(price) s FROM calls) ON m < s");

  @TempDir Path folder;
  @TempDir Path scratch;
  Fixtures home;

  @Test
  void record() throws IOException {
    Path kept = Path.of(System.getProperty("record"));
    home = Fixtures.copy(folder, "v1");
    storeRuledTables();
    storeCompanions();
    try (SparkSession spark = home.startSpark()) {
      changeTables(spark);
      storeResults(spark);
      keepChanges(List.of(Path.of("../compatibility/v1")), kept);
      reject(spark);
    }
    keepChanges(List.of(kept, Path.of("../compatibility/v1")), kept.resolve("suspended"));
  }

  private void storeRuledTables() throws IOException {
    StringBuilder visits = new StringBuilder("patient,ward,cost\n");
    for (int patient = 0; patient < 43; patient++) {
      visits.append("%s,%s,%s\n".formatted(patient, patient < 40 ? "large" : "small", patient % 2));
    }
    Path file = Files.writeString(scratch.resolve("visits.csv"), visits);
    String put = "put %s %s --clear patient,ward --option bounds.cost=0..1 --set producer=other";
    home.run(put.formatted(file, "grouped"));
    home.run(
        "grant default grouped --rule aggregates --least-group 5 --expires 36500d --set"
            + " producer=other");
    home.run(put.formatted(file, "noised") + " --option nullable.cost=false");
    home.run(
        "grant default noised --rule private --epsilon 100 --query-epsilon 60 --person patient"
            + " --person-records 2 --set producer=other");
  }

  private void storeCompanions() throws IOException {
    Path baskets = Files.writeString(scratch.resolve("baskets.csv"), "prices_1,prices_2\n5,10\n");
    Path rates = Files.writeString(scratch.resolve("rates.csv"), "rates\n2\n1.5\n");
    home.run(
        "dataflow encrypt @basket.program %s @numbered.inputs --stored %s"
            .formatted(baskets, rates));

    Path doses = Files.writeString(scratch.resolve("doses.csv"), "dose\n7\n");
    home.run("pool create named --column dose=0..9");
    home.run("pool init @named.pub --pool named --key @named.key");
    home.run("pool contribute %s named --public-key @named.pub".formatted(doses));
    home.run("pool ask named @named.request --sum --scenario key_per_request --key @named.key");
    home.run("pool search named @named.request @named.response");
    home.run("pool open @named.response --key @named.key");
  }

  private static void changeTables(SparkSession spark) {
    Stream.of(
            "CREATE TABLE stays (ward CHAR(5) NOT NULL COMMENT 'where', nights INT DEFAULT 1, cost"
                + " DECIMAL(6, 2), weight FLOAT, illness STRING, code STRING, note STRING) USING"
                + " authcsher COMMENT 'on the wards' OPTIONS (clear 'ward,note', bounds.nights"
                + " '0..99', bounds.cost 'tight', categories.illness 'cold,flu', categories.code"
                + " 'a,b,c', compact.code 'true')",
            "INSERT INTO stays VALUES ('east', 2, 10.50, 70.1, 'flu', 'b', 'first'), ('west', 3,"
                + " NULL, -1E-10, 'cold', 'c', 'second'), ('east', 9, 1, 0, 'flu', 'a', 'third')",
            "ALTER TABLE stays RENAME COLUMN cost TO price",
            "ALTER TABLE stays RENAME COLUMN nights TO stay",
            "ALTER TABLE stays ALTER COLUMN stay TYPE BIGINT",
            "ALTER TABLE stays DROP COLUMN note",
            "ALTER TABLE stays SET TBLPROPERTIES (categories.illness = 'asthma', buckets.stay ="
                + " '3')",
            "INSERT INTO stays (ward, price, illness) VALUES ('north', -0.25, 'asthma')",
            "DELETE FROM stays WHERE stay = 9",
            "MERGE INTO stays USING (SELECT 3 AS n) ON stay = n WHEN MATCHED THEN UPDATE SET price"
                + " = 4",
            "ALTER TABLE stays RENAME TO calls",
            "CREATE TABLE dropped USING authcsher AS SELECT 1 AS x",
            "DROP TABLE dropped")
        .forEach(spark::sql);
  }

  private void storeResults(SparkSession spark) throws IOException {
    home.run("checkpoint calls");
    // A seal takes megabytes, so only the first two of these results read protected values.
    AuthCsher.sql(spark, "SELECT ward, sum(stay) FROM calls GROUP BY ward ORDER BY 2 DESC")
        .coalesce(1)
        .write()
        .parquet(folder.resolve("frame.parquet").toString());
    String byWard = "SELECT ward, %s FROM %s GROUP BY ward ORDER BY ward";
    export(
        AuthCsher.sql(spark, byWard.formatted("sum(cost) AS cost", "grouped")), "grouped.export");
    export(AuthCsher.sql(spark, byWard.formatted("count(*) AS n", "noised")), "noised.export");
    assertThatThrownBy(() -> export(AuthCsher.sql(spark, "SELECT cost FROM grouped"), "refused"))
        .isInstanceOf(DeniedException.class)
        .hasMessageContaining("no single records");
    export(
        spark
            .read()
            .format("authcsher")
            .load("calls")
            .where("ward = 'none'")
            .agg(he_avg(col("stay")).as("stay")),
        "functions.export");

    Path plans = Files.createDirectory(folder.resolve("plans"));
    for (String name : PLANS.keySet()) {
      Files.write(
          plans.resolve(name + ".plan"),
          CutQuery.of(BareNames.analyse(spark, PLANS.get(name))).orElseThrow().plan());
    }
  }

  private void export(Dataset<Row> result, String name) {
    Application.only().export(result, folder.resolve(name).toString());
  }

  private void reject(SparkSession spark) {
    Wiring keeper = new Wiring(Settings.of(folder.resolve("home")));
    Snapshot table = keeper.producerLog().read(keeper.locate("calls"));
    ShareForgery.changeOneValue(keeper, table, table.schema().idOf("stay"));
    assertThatThrownBy(
            () -> Application.only().open(AuthCsher.sql(spark, "SELECT sum(stay) FROM calls")))
        .isInstanceOf(RejectedException.class);
  }

  private void keepChanges(List<Path> earlier, Path kept) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Path name = folder.relativize(file);
        Path old =
            earlier.stream()
                .map(layer -> layer.resolve(name))
                .filter(Files::exists)
                .findFirst()
                .orElse(null);
        if (!isLeftOut(name) && (old == null || Files.mismatch(old, file) >= 0)) {
          Files.copy(
              file,
              PathUtils.createParentDirectories(kept.resolve(name)).resolve(name.getFileName()));
        }
      }
    }
  }

  /** The public parts of keys are large, and the first release has one of each. */
  private static boolean isLeftOut(Path name) {
    return name.toString().matches(".*/(public|relinearization)-\\d+|.*\\.crc|.*/_SUCCESS");
  }
}
