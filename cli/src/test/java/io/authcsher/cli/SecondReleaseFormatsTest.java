package io.authcsher.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.internal.common.crypto.Sha256;
import io.authcsher.spark.Application;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Opens the formats that are new in the second release. {@link SecondReleaseRecorder} made them.
 */
@Tag("heavy")
class SecondReleaseFormatsTest {
  Path folder;
  Fixtures home;

  @BeforeEach
  void copy(@TempDir Path empty) throws IOException {
    folder = empty;
    home = Fixtures.copy(folder, "v1", "v2");
  }

  @Test
  void aChangedAndRenamedTableOpensWhole() {
    assertThat(home.run("get calls").lines())
        .containsExactlyInAnyOrder(
            "ward,stay,price,weight,illness,code",
            "\"east \",2,10.50,70.1,flu,b",
            "\"west \",3,4.00,-1.0E-10,cold,c",
            "north,1,-0.25,,asthma,");
    assertThat(home.run("get calls --as-of 1")).hasLineCount(4).contains("nights,cost", "third");
    assertThat(home.run("history calls --format csv")).contains("merge", "delete");
    home.run("scrub calls");
    assertThat(home.attempt("get dropped").err()).contains("dropped");
  }

  @Test
  void sparkKeepsTheConstraintsAndOpensAStoredFrame() throws IOException {
    try (SparkSession spark = home.startSpark()) {
      assertThat(spark.sql("DESCRIBE EXTENDED calls").collectAsList().toString())
          .contains(
              "where", "on the wards", "bounds.price=tight", "buckets.stay=3", "compact.code=true");
      assertThatThrownBy(() -> spark.sql("INSERT INTO calls (ward, stay) VALUES ('south', 100)"))
          .hasMessageContaining("outside its bounds");
      assertThatThrownBy(() -> spark.sql("INSERT INTO calls (ward) VALUES ('too long')"))
          .hasStackTraceContaining("length");
      spark.sql("INSERT INTO calls (ward, code) VALUES ('south', 'a')");
      assertThat(
              spark.sql("SELECT sum(stay), count_if(illness = 'flu') FROM calls").collectAsList())
          .hasToString("[[7,1]]");

      Dataset<Row> stored = spark.read().parquet(folder.resolve("frame.parquet").toString());
      assertThat(Application.only().open(stored).collectAsList())
          .hasToString("[[west ,3], [east ,2], [north,1]]");
    }
  }

  @Test
  void exportsOpenUnderTheirRules() {
    Cli.Result grouped = home.attempt("open @grouped.export --format csv");
    assertThat(grouped.out()).as(grouped.err()).isEqualTo("ward,cost\nlarge,20\n");
    assertThat(grouped.err()).contains("FROM grouped");
    assertThat(home.run("open @noised.export --format csv"))
        .matches("ward,n,n_error\nlarge,40,[\\d.]+\n");
    assertThat(home.run("open @functions.export --format csv")).isEqualTo("stay\n\"\"\n");
  }

  @Test
  void rulesBudgetsAndTheLogOfQueriesStand() {
    assertThat(home.run("grants --format csv --set producer=other"))
        .contains("lake/noised,all,never,private,10,patient,2,60,100,40")
        .containsPattern("lake/grouped,all,2\\d{3}-\\S+,aggregates,5,");
    assertThat(home.run("queries grouped --format csv --set producer=other"))
        .contains(
            "aggregates,refused,,,SELECT cost FROM grouped",
            "no single records",
            "aggregates,released");
    assertThat(home.run("queries noised --format csv --set producer=other"))
        .contains("private,released,60,40,\"SELECT ward, count(*)");
  }

  @Test
  void aSuspensionStands() throws IOException {
    Fixtures.copy(folder, "v2/suspended");
    assertThat(home.run("grants --format csv")).contains("suspended");
    assertThat(home.run("keys list")).contains("(retired)");
  }

  @Test
  void numberedInputsRunAndMatchTheOwnersNote() throws IOException {
    Path inputs = folder.resolve("numbered.inputs");
    // A note is named after the path of its file, and that has moved.
    try (Stream<Path> files = Files.walk(folder.resolve("home/dataflow/default.key.batches"))) {
      Path note = files.filter(Files::isRegularFile).findFirst().orElseThrow();
      Files.move(note, note.resolveSibling(Sha256.hex(inputs.toString().getBytes(UTF_8))));
    }
    home.runDataflow("numbered");
    Cli.Result opened =
        home.attempt(
            "dataflow open @basket.program @numbered.inputs @numbered.results --format csv");
    assertThat(opened.out()).as(opened.err()).isEqualTo("row,element,result\n1,0,25.0\n");
    assertThat(opened.err()).doesNotContain("--batch");
  }

  @Test
  void aPoolWithAKeyOfItsOwnOpensOneResponseForARequest() throws IOException {
    Files.writeString(folder.resolve("more.csv"), "dose\n1\n");
    home.run("pool contribute @more.csv named --public-key @named.pub");
    home.run("pool search named @named.request @second.response");
    assertThat(home.attempt("pool open @second.response --key @named.key").err())
        .contains("Another response");
    assertThat(home.run("pool open @named.response --key @named.key --format csv"))
        .endsWith("\n1,7\n");
  }
}
