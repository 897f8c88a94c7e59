package io.authcsher.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A row that sums up other rows is never stored as a record without the user's word. */
class InputTotalsTest {
  static Cli cli;

  @BeforeAll
  static void makeHome(@TempDir Path folder) {
    cli = Cli.withHome(folder);
  }

  static Cli.Result put(String rows, String... flags) throws IOException {
    return cli.put(
        rows.replace('|', '\n') + "\n",
        "t",
        Stream.concat(Stream.of("--overwrite", "--drop", "k"), Stream.of(flags))
            .toArray(String[]::new));
  }

  static double sumOfLastColumn() {
    return cli.run("get", "t")
        .out()
        .lines()
        .skip(1)
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(',') + 1)))
        .sum();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '!',
      value = {
        "k,x|a,10|b,25|Grand Total,35 ! Line 4",
        "k,x|a,35|Total,35 ! Line 3",
        "k,x|a,10|b,25|,35 ! Line 4",
        "k,x|a,10|b,25|TOTAL:,35|Average,17.5 ! Lines 4, 5",
        "k,x|Total,35|a,10|b,25 ! Line 2",
        "k;x|a;10,5|b;24,5|Summe;35,0 ! Line 4",
        "k,x|a,10|b,25|Итого,35 ! Line 4",
        "k,x|a,10|b,25|合计,35 ! Line 4",
        "k,x|a,$10.00|b,$25.00|Sum,$35.00 ! Line 4",
        "k,x|a,11.67|b,11.67|c,11.66|Total,35.01 ! Line 5",
        "k,x|a,4|a,6|a Total,10|b,25|b Total,25|Total,35 ! Lines 4, 6, 7",
        "k,x|a,4|a,7|,11|b,10|b,14|,24|,35 ! Lines 4, 7, 8",
        "k,x|Subtotal,10|a,4|a,6|Subtotal,25|b,25 ! Lines 2, 5",
        "k,year,x|a,2020,10|b,2021,25|,Total,35 ! Line 4",
        "k,year,x|a,2020,10|b,2021,25|Total,,99 ! Line 4",
        "k,y,x|a,120.25,10|b,13.5,25|Iomlán,133.75,35 ! Line 4"
      })
  void aTotalIsAskedAboutAndThenLeftOut(String rows, String lines) throws IOException {
    Cli.Result asked = put(rows);
    assertThat(asked.status()).isEqualTo(2);
    assertThat(asked.err()).contains(lines + " look", "csv.totals=skip").doesNotContain("35");
    assertThat(put(rows, "--option", "csv.totals=skip").err()).contains(lines + " look");
    assertThat(sumOfLastColumn()).isCloseTo(35, within(1e-9));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '!',
      value = {
        "k,x|a,1|b,2|c,3 ! 6",
        "k,x|a,1250.25|b,2500.50|c,3750.75 ! 7501.5",
        "k,x|a,10|b,25|c,35 ! 70",
        "k,x|a,17|,17 ! 34",
        "k,x|Shell,10|BP,25|Total,7 ! 42",
        "k,id,x|Shell,1,10|BP,2,25|Total,3,7 ! 42",
        "k,x|Total,20|Shell,50|Total,50|BP,9|Total,31 ! 160",
        "k,x|a,0|b,0|Total Energies,0 ! 0"
      })
  void honestRecordsAreStored(String rows, double sum) throws IOException {
    Cli.Result result = put(rows);
    assertThat(result.status()).as(result.err()).isZero();
    assertThat(sumOfLastColumn()).isEqualTo(sum);
  }

  @Test
  void theUserCanKeepEveryLineOrNameTheTotals() throws IOException {
    String rows = "k,x|a,10|b,25|Total,35|Total,70";
    put(rows, "--option", "csv.totals=keep");
    assertThat(sumOfLastColumn()).isEqualTo(140);
    put(rows, "--option", "csv.totals=5");
    assertThat(sumOfLastColumn()).isEqualTo(70);
  }
}
