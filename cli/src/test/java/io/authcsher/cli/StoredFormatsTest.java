package io.authcsher.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.Block;
import io.authcsher.lake.Consumer;
import io.authcsher.lake.DeniedException;
import io.authcsher.lake.Encrypted;
import io.authcsher.lake.Home;
import io.authcsher.lake.IntegrityException;
import io.authcsher.spark.Application;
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
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Opens what the first release stored. The script compatibility/record shows what that holds. */
class StoredFormatsTest {
  Path folder;
  Fixtures fixtures;

  @BeforeEach
  void copy(@TempDir Path empty) throws IOException {
    folder = empty;
    fixtures = Fixtures.copy(folder, "v1");
  }

  @Test
  void tablesOpenWholeInEveryVersion() {
    assertThat(fixtures.run("get visits").lines())
        .containsExactlyInAnyOrder(
            "clinic,day,illness,age,cost,smoker,seen,weight",
            "north,2024-01-02,cold,7,,false,2024-01-02T09:30:00Z,",
            "south,2024-01-03,flu,61,-0.25,true,2024-01-03T10:00:00Z,",
            "south,2024-01-04,cold,45,3.00,false,2024-01-04T11:00:00Z,70");
    assertThat(fixtures.run("get visits --as-of 0")).hasLineCount(4).contains("flu,34,10.50,true");
    assertThat(fixtures.run("get visits --set producer=other")).hasLineCount(2).contains("cold,45");
    assertThat(fixtures.run("get vacuumed"))
        .isEqualTo("age,cost,smoker,weight\n45,3.00,false,70\n");
    assertThat(fixtures.run("get readings --as-keeper"))
        .hasLineCount(301)
        .isEqualTo(fixtures.run("get readings"));
    Stream.of("visits", "readings", "vacuumed").forEach(table -> fixtures.run("scrub " + table));
  }

  @Test
  void tablesAreServedUnderTheStoredKeysAndTakeMoreRecords() {
    Home home = Home.open(folder.resolve("home"));
    home.producer().appender("readings").append(301L, 9L);
    Consumer consumer = home.consumer();
    Stream<Block> picked =
        consumer.read("readings", List.of("level"), Map.of("keys", "17,258,301"));
    Stream<Encrypted> squares =
        picked.map(block -> block.encrypted("level")).map(level -> consumer.multiply(level, level));
    assertThat(home.application("default").open(consumer.sum(squares)).value()).isEqualTo(194.0);

    Cli.Result adults =
        new Cli(folder)
            .run(
                "query",
                "SELECT count_if(age >= 18) AS adults, count_if(illness = 'flu') AS flu, sum(cost)"
                    + " AS cost FROM visits",
                "--exact",
                "--format=csv");
    assertThat(adults.out()).as(adults.err()).isEqualTo("adults,flu,cost\n3,1,5.75\n");
  }

  @Test
  void grantsStand() {
    assertThat(fixtures.run("grants --set producer=other"))
        .contains("illness", "age", "cost", "visits");
    assertThatThrownBy(
            () ->
                Home.open(folder.resolve("home"))
                    .consumer()
                    .read("visits", List.of("weight"), Map.of())
                    .toList())
        .isInstanceOf(DeniedException.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"interrupted", "rejected"})
  void aRejectionStands(String overlay) throws IOException {
    PathUtils.copyDirectory(folder.resolve(overlay), folder.resolve("home"));
    assertThat(fixtures.attempt("open @result").err()).contains("retired");
    assertThat(fixtures.run("keys list")).contains("(retired)");

    fixtures.run("keys rotate application");
    Consumer consumer = Home.open(folder.resolve("home")).consumer();
    assertThatThrownBy(() -> consumer.read("vacuumed", List.of("age"), Map.of()).toList())
        .hasMessageContaining("tags were retired");
    assertThat(consumer.read("readings", List.of("level"), Map.of("keys", "17"))).hasSize(1);
  }

  @Test
  void anExportOpens() {
    assertThat(fixtures.run("open @result --format csv")).isEqualTo("n,level\n300,4.5\n");
    assertThat(fixtures.attempt("open @result").err()).contains("did not sign its query");
  }

  /**
   * Release 0.1.0 wrote to Parquet the frame of {@code SELECT count(*) AS n, avg(age) AS age,
   * sum(age) / 2 AS half FROM vacuumed}.
   */
  @Test
  void aStoredFrameOpensWhereUnsignedOnesAreAllowed() throws IOException {
    Fixtures.copy(folder, "v1-frame");
    try (SparkSession spark = fixtures.startSpark()) {
      Dataset<Row> stored = spark.read().parquet(folder.resolve("frame.parquet").toString());

      assertThatThrownBy(() -> Application.only().open(stored))
          .isInstanceOf(IntegrityException.class)
          .hasMessageContaining("allowingUnsigned");
      Dataset<Row> opened = Application.only().allowingUnsigned().open(stored);
      assertThat(opened.columns()).containsExactly("n", "age", "half");
      assertThat(opened.collectAsList()).hasToString("[[1,45.0,22.5]]");
    }
  }

  @Test
  void aBackupRestores() {
    Cli restored = new Cli(folder.resolve("restored"));
    String passphrase = folder.resolve("passphrase").toString();
    Cli.Result result =
        restored.run(
            "keys",
            "restore",
            folder + "/authority.backup",
            "--passphrase-file",
            passphrase,
            "--set",
            "passphrase.file=" + passphrase);
    assertThat(result.status()).as(result.err()).isZero();
    assertThat(restored.run("keys", "list", "--format=csv").out())
        .containsPattern("keeper,default,[0-9a-f]{64}");
  }

  @Test
  void anAuditDatasetAndItsReceiptOpen() {
    String query =
        " --id c48ba623-031e-c609-922d-e9fad52f6f74 --group-by team --weight hours --format csv";
    fixtures.run("audit sum pay @new.receipt --group-by team --weight hours");
    for (String receipt : List.of("@pay.receipt", "@new.receipt")) {
      assertThat(fixtures.run("audit verify pay " + receipt + " --public-key @owner.pub" + query))
          .contains("blue,1", "red,2");
      assertThat(fixtures.run("audit open pay " + receipt + query))
          .endsWith("blue,1,2.00\nred,2,20.25\n");
    }
  }

  @Test
  void aCompiledProgramRunsAndItsResultsOpen() throws IOException {
    fixtures.runDataflow("unused");
    for (String name : List.of("used", "unused")) {
      assertThat(
              fixtures.run(
                  "dataflow open @basket.program @%s.inputs @%s.results --format csv"
                      .formatted(name, name)))
          .isEqualTo("row,element,result\n1,0,50.0\n2,0,150.0\n");
    }
  }

  @Test
  void poolsTheirRequestsAndTheirResponsesOpen() throws IOException {
    assertThat(fixtures.run("pool open @sum.response --format csv")).endsWith("\n2,12.5\n");
    assertThat(fixtures.run("pool open @compact.response --format csv")).contains("\ntrue,");

    fixtures.run("pool search doses @sum.request @second.response");
    assertThat(fixtures.attempt("pool open @second.response").err()).contains("Another response");
    fixtures.run("pool search doors @distance.request @distance.response");
    assertThat(fixtures.run("pool open @distance.response --format csv")).contains("\n2,");
  }

  @Test
  void aPoolTakesOldAndNewPublicKeysOfItsRequester() throws IOException {
    Files.writeString(folder.resolve("more.csv"), "dose\n1\n");
    fixtures.run("pool init @new.pub --pool doses");
    fixtures.run("pool contribute @more.csv doses --public-key @requester.pub");
    fixtures.run("pool contribute @more.csv doses --public-key @new.pub");
    fixtures.run("pool ask doses @new.request --sum --scenario detect");

    for (String name : List.of("sum", "new")) {
      fixtures.run("pool search doses @%s.request @%s.answer".formatted(name, name));
      assertThat(fixtures.run("pool open @%s.answer --format csv".formatted(name)))
          .endsWith("\n4,14.5\n");
    }
    fixtures.run("pool create newer --column dose=0..9");
    for (String key : List.of("@requester.pub", "@new.pub")) {
      assertThat(fixtures.attempt("pool contribute @more.csv newer --public-key " + key).err())
          .contains("not made for this pool");
    }
  }
}
