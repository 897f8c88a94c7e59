package io.authcsher.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.cli.common.LocalSession;
import io.authcsher.cli.common.ProgressBar;
import io.authcsher.lake.internal.common.codec.Iterators;
import io.authcsher.lake.internal.home.Settings;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueryTest {
  static Cli cli;

  @BeforeAll
  static void makeTable(@TempDir Path folder) throws IOException {
    cli = Cli.withHome(folder);
    assertThat(
            cli.put(
                    "team,net pay,kind\n=red,10.50,a\n=red,11.25,b\nblue,,a\n",
                    "pay",
                    "--clear",
                    "team",
                    "--option",
                    "categories.kind=a,b")
                .status())
        .isZero();
  }

  static String file(String name, String text) throws IOException {
    return Files.writeString(cli.folder().resolve(name), text).toString();
  }

  @Test
  void anAnswerWithNoiseShowsItsErrorsAndIsNotCalledExact(@TempDir Path folder) throws IOException {
    Cli ruled = Cli.withHome(folder);
    ruled.put(
        IntStream.range(0, 80).mapToObj(at -> at / 2 + ",1\n").collect(joining("", "id,x\n", "")),
        "t",
        "--clear=id",
        "--option=bounds.x=0..1");
    ruled.run("revoke", "default", "--all-tables");
    ruled.run("grant", "default", "t", "--rule=private", "--epsilon=1000", "--person=id");
    String exported = folder.resolve("sealed").toString();
    // At this epsilon the noise is all but surely zero.
    ruled.run(
        "query",
        "SELECT sum(x) AS x FROM t",
        "--epsilon=987",
        "--person-records=2",
        "--export",
        exported);
    Cli.Result opened = ruled.run("open", exported, "--format=csv");
    assertThat(opened.out()).startsWith("x,x_error\n80,");
    assertThat(opened.err()).contains("987", "Verified, with noise.").doesNotContain("and exact");
    assertThat(ruled.run("open", exported, "--format=csv", "--no-bounds").out())
        .isEqualTo("x\n80\n");
  }

  @Test
  void anExportedQueryIsOpenedByAnotherCommand() throws IOException {
    String folder = cli.folder().resolve("sealed").toString();
    Cli.Result exported =
        cli.run(
            "query",
            "SELECT team, sum(`net pay` * rate) AS due FROM pay JOIN rates USING (team) GROUP BY"
                + " team ORDER BY due",
            "--exact",
            "--export",
            folder,
            "--lookup",
            "rates=" + file("rates.csv", "team;rate\n=red;2\nblue;3\n"));
    assertThat(exported).isEqualTo(new Cli.Result(0, "", ""));
    Cli.Result opened = cli.run("open", folder, "--format", "csv");
    assertThat(opened.out()).isEqualTo("team,due\nblue,\n'=red,43.50\n");
    assertThat(opened.err())
        .contains("FROM pay JOIN rates", "version 0 of table 'lake/pay', by producer 'default'");
  }

  @Test
  void aTraceChecksEachProducerHereOrThroughAnExport() {
    String folder = cli.folder().resolve("traced").toString();
    assertThat(cli.run("trace", "pay", "--by-file").err())
        .contains("producer 'default' in file", "matches");
    assertThat(cli.run("trace", "pay", "--producer", "nobody").status()).isEqualTo(2);
    assertThat(cli.run("trace", "pay", "--producer", "default", "--export", folder).status())
        .isZero();
    assertThat(cli.run("open", folder, "--format", "csv").out())
        .isEqualTo("producer,files,records\ndefault,1,3\n");
  }

  @Test
  void anAnswerIsExactAndItsBoundIsZero() {
    assertThat(
            cli.run("query", "SELECT avg(`net pay`) AS a FROM pay", "--bounds", "--format", "csv"))
        .isEqualTo(new Cli.Result(0, "a,a_error\n10.875000,0.0\n", "Verified, and exact.\n"));
  }

  @Test
  void aRemainderRunsWhereTheResultIsOpened() {
    String sql = "SELECT median(`net pay`) AS m, array(count(*)) AS n FROM pay";
    String folder = cli.folder().resolve("median").toString();
    assertThat(cli.run("query", sql, "--export", folder).err())
        .contains("median(", "--release records");
    assertThat(cli.run("query", sql, "--export", folder, "--release", "records").status()).isZero();
    assertThat(cli.run("open", folder, "--format", "csv").out()).isEqualTo("m,n\n10.875,[3]\n");
  }

  @Test
  void operandsAreReleasedOnlyWithConsent() {
    String sql = "SELECT `net pay` % 100 > 11 AS high FROM pay ORDER BY high";
    assertThat(cli.run("query", sql, "--export", cli.folder().resolve("refused").toString()).err())
        .contains("net pay % 100", "--release records");
    assertThat(cli.run("query", sql, "--release", "records", "--explain").out())
        .contains("Keeper:", "Consumer:", "learns net pay although");
    assertThat(cli.run("query", sql, "--format", "json").out())
        .isEqualTo("[{\"high\":null},{\"high\":false},{\"high\":true}]\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "SELEC 1 | Syntax error",
        "SELECT sum(typo) FROM pay | typo",
        "SELECT * FROM nothing | nothing",
        "SELECT sum(`net pay`) FROM pay WHERE rand() < 0.5 | not deterministic",
        "SELECT 1 / 0 | Division by zero"
      })
  void aMistakeGetsAMessageAndNoTrace(String sql, String cause) {
    Cli.Result result = cli.run("query", sql);
    assertThat(result.status()).isEqualTo(2);
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).contains(cause).doesNotContain("\tat ");
  }

  @Test
  void jsonLinesAndParquetGiveTheTableThatCsvGives() throws IOException {
    String clean = "code,pay,day\n12,10.50,2020-01-02\nNA,,2020-11-30\n";
    String lines =
        file(
            "pay.jsonl",
            "\ufeff{\"code\":\"12\",\"pay\":10.50,\"day\":\"2020-01-02\"}\r\n\r\n"
                + "{\"day\":\"2020-11-30\",\"code\":\"NA\"}");
    assertThat(cli.run("put", lines, "json", "--clear", "code").status()).isZero();
    assertThat(cli.run("get", "json").out()).isEqualTo(clean);

    Path parquet = cli.folder().resolve("pay.parquet");
    try (SparkSession spark = LocalSession.start(Settings.of(cli.folder().resolve("home")))) {
      spark
          .read()
          .format("authcsher")
          .option("view", "clear")
          .load("json")
          .selectExpr("*", "'x' AS note")
          .write()
          .parquet(parquet.toString());
    }
    String renamed = Files.move(parquet, parquet.resolveSibling("pay [1].parquet")).toString();
    assertThat(
            cli.run(
                    "put",
                    renamed,
                    "parquet",
                    "--clear",
                    "code",
                    "--drop",
                    "Note",
                    "--option",
                    "parquet.mergeSchema=true")
                .err())
        .contains("Stored 2 records");
    assertThat(cli.run("get", "parquet").out()).isEqualTo(clean);
    assertThat(cli.run("put", file("not.parquet", "a,b\n1,2\n"), "refused"))
        .matches(result -> result.status() == 2 && !result.err().contains("\tat "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{\"a\":\"2\"} | a number on line 1 and text on line 2",
        "{\"a\":NaN} | such as NaN",
        "{\"b\":\"2\"} | Numbers in quotation marks",
        "{\"a\":[2]} | Line 2",
        "{\"a\":2,\"a\":3} | a second one",
        "{\"a\":2}, | not one JSON object"
      })
  void aBadJsonLineIsNamed(String second, String cause) throws IOException {
    assertThat(cli.run("put", file("bad.json", "{\"a\":1}\n" + second), "refused").err())
        .contains(cause);
  }

  @Test
  void aProgressBarIsDrawnOverItselfAndThenErased() {
    StringWriter err = new StringWriter();
    try (ProgressBar bar = new ProgressBar(new PrintWriter(err), "Storing", true)) {
      assertThat(Iterators.stream(bar.over(List.of(1, 2), 2).iterator())).containsExactly(1, 2);
    }
    assertThat(err.toString())
        .contains("\rStoring [", " 50%", "100%")
        .endsWith(" \r")
        .doesNotContain("\n");
  }
}
