package io.authcsher.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvInputTest {
  static final String CLEAN = "site,pay,day\nNA,1234.50,2020-01-02\nb,,2020-11-30\n";
  static Cli cli;

  @BeforeAll
  static void makeHome(@TempDir Path folder) {
    cli = Cli.withHome(folder);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\ufeffsite,pay,day\r\nNA,1234.50,2020-01-02\r\nb,NA,2020-11-30",
        "site;pay;day\nNA;1.234,50;2020-01-02\nb;;2020-11-30\n",
        "site\tpay\tday\nNA\t1,234.50\t2020/1/2\nb\tnull\t2020/11/30\n",
        "Pay report,,\n\nsite,pay,day\n\nNA,1234.50,2020-01-02\n,,\nb,,2020-11-30\n\n",
        "site,pay,day\nNA,1234.50,2 Jan 2020\nb,,\"November 30, 2020\"\n",
        "site , pay , day,\n\"NA\", 1234.50 , 2020-01-02,\nb,,2020-11-30,\n",
      })
  void aFileAsPeopleSaveItGivesTheCleanTable(String csv) throws IOException {
    assertThat(cli.put(csv, "t", "--overwrite", "--clear", "site").status()).isZero();
    assertThat(cli.run("get", "t").out()).isEqualTo(CLEAN);
  }

  @Test
  void aPatternMustFitAllDatesOfAClearColumn(@TempDir Path files) throws IOException {
    Path file =
        Files.writeString(files.resolve("hired.csv"), "day,pay\n2/24/2020,1\n11/30/2020,2\n");
    Function<String, String> put =
        pattern ->
            cli.run(
                    "put",
                    file.toString(),
                    "hired",
                    "--clear",
                    "day",
                    "--option",
                    "csv.dateFormat=" + pattern)
                .err();

    assertThat(put.apply("MM/dd/yyyy")).contains("Line 2", "M/d/yyyy");
    assertThat(put.apply("d.M.yyyy")).contains("Line 2", "type.day=string");
    assertThat(put.apply("M/d/yyyy")).doesNotContain("Line 2");
    assertThat(cli.run("get", "hired").out()).contains("2020-02-24", "2020-11-30");
  }

  @ParameterizedTest
  @CsvSource({
    "yyyy/dd/MM, 2020/02/01, date, 2020-01-02",
    "yyyy/dd/MM, 2020-01-02, date, 2020-01-02",
    "M/d/y, 2020/01/02, date, 2020-01-02",
    "yyyyMMdd, 20200102, date, 2020-01-02",
    "M/d/yyyy, 2 Jan 2020, date, 2020-01-02",
    "M/d/yyyy, 2 Jan 2020 9:30, timestamp_ntz, 2020-01-02T09:30"
  })
  void aPatternDecidesTheDatesThatItFitsAndNoOthers(
      String pattern, String cell, String type, String stored) throws IOException {
    String options = "--overwrite --option csv.dateFormat=%s --option type.day=%s";
    assertThat(
            cli.put("day\n" + cell, "days", options.formatted(pattern, type).split(" ")).status())
        .isZero();
    assertThat(cli.run("get", "days").out()).isEqualTo("day\n" + stored + "\n");
  }

  @Test
  void anAppendOfUnclearDatesAsksForTheirPattern() throws IOException {
    cli.put("day\n2020-01-02\n", "grown");
    assertThat(cli.put("day\n03/01/2020\n", "grown", "--append").err())
        .contains("Line 2", "csv.dateFormat");
  }

  @Test
  void aHeaderFurtherDownIsPointedOut() throws IOException {
    String csv = "Who,What\nsite,pay\na,1\n";
    assertThat(cli.put(csv, "low", "--clear", "site").err()).contains("Line 1", "csv.skip");
    assertThat(cli.put(csv, "low", "--clear", "Who").err()).contains("Line 1", "csv.skip");
    assertThat(cli.put(csv, "low", "--clear", "sit").err()).doesNotContain("csv.skip");
  }

  @Test
  void optionsSettleWhatAFileCannot() throws IOException {
    cli.put(
        "site;pay;day\nNA;1234,50;02/01/2020\nb;;30/11/2020\n",
        "t",
        "--overwrite",
        "--clear",
        "site",
        "--option",
        "csv.dateFormat=dd/MM/yyyy");
    assertThat(cli.run("get", "t").out()).isEqualTo(CLEAN);
    cli.put(
        "1;1.234\n",
        "t",
        "--overwrite",
        "--option",
        "csv.header=false",
        "--option",
        "csv.decimal=comma");
    assertThat(cli.run("get", "t").out()).isEqualTo("c1,c2\n1,1234\n");
  }

  @Test
  void aFileWithoutAHeaderLosesNoRecord() throws IOException {
    assertThat(cli.put("1,M,17.99\n2,B,3\n", "t", "--overwrite", "--clear", "c2").err())
        .contains("no header");
    assertThat(cli.run("get", "t").out()).isEqualTo("c1,c2,c3\n1,M,17.99\n2,B,3.00\n");
  }

  static Stream<Arguments> unclearFiles() {
    return Stream.of(
        Arguments.of("a,b\n1,2\n3,secret\n", "a number on line 2 and text on line 3"),
        Arguments.of("a;b\n1.234;2\n", "csv.decimal"),
        Arguments.of("2019,2020\n1,2\n", "csv.header"),
        Arguments.of("a,day\n1,01/02/2024\n", "Line 2 has a date"),
        Arguments.of("a,b\n1,2\n3\n4,5\n", "Line 3 has 1 cells"),
        Arguments.of("a,b\n1,\"secret\n", "quotation mark"),
        Arguments.of("a,b\n1,NaN\n", "NaN"),
        Arguments.of("a,A\n1,2\n", "Two columns"),
        Arguments.of("\n", "is empty"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("unclearFiles")
  void anUnclearFileGetsAMessageThatQuotesNoValue(String csv, String cause) throws IOException {
    Cli.Result result = cli.put(csv, "refused");
    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains(cause).doesNotContain("secret");
  }
}
