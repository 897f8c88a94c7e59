package io.authcsher.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.cli.common.LocalSession;
import io.authcsher.lake.internal.home.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Different spellings in a column of keys stay different values. */
@Tag("heavy")
class InputKeysTest {
  static Cli cli;

  @BeforeAll
  static void makeHome(@TempDir Path folder) {
    cli = Cli.withHome(folder);
  }

  /** Returns a file whose column k has those keys, with 1, 2, 4 and so on beside them. */
  static String csvOf(String keys) {
    StringBuilder csv = new StringBuilder("k,x\n");
    int x = 1;
    for (String key : keys.split("\\|", -1)) {
      csv.append('"').append(key).append("\",").append(x).append('\n');
      x *= 2;
    }
    return csv.toString();
  }

  static Cli.Result put(String keys, String table, String... flags) throws IOException {
    return cli.put(csvOf(keys), table, flags);
  }

  static List<String> keysIn(String table) {
    return cli.run("get", table, "--format", "json")
        .out()
        .lines()
        .flatMap(line -> Pattern.compile("\"k\":(.*?),\"x\"").matcher(line).results())
        .map(found -> found.group(1))
        .toList();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "401.1|401.10|401",
        "1|1.0",
        "1234|01234",
        "001.1|2.5",
        "1|+1",
        "1.5|+1.5",
        "1000|1e3",
        "12E3|7",
        "0.5|.5",
        "5|5.",
        "0|-0",
        "1,234.5|1234.5",
        "$5|5",
        "$5|€6",
        "(212)|7",
        "TOP10|TOP20",
        "TRUE|true",
        "NaN|nan",
        "2020.1.2|2020.01.02",
        "NaN|0.10000000000000000001|0.1",
        "1000000000000000000000000000000000000001|1000000000000000000000000000000000000002"
      })
  void codesStayText(String keys) throws IOException {
    assertThat(put(keys, "codes", "--overwrite", "--clear", "k").status()).isZero();
    assertThat(keysIn("codes"))
        .isEqualTo(Stream.of(keys.split("\\|")).map(key -> '"' + key + '"').toList());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "1.50|2.25|1.50; 1.50|2.25|1.50",
        "1.5|2.25|1.5; 1.50|2.25|1.50",
        "1.50|2|2.5; 1.50|2.00|2.50",
        "$1,200.50|$3.00; 1200.50|3.00",
        "TRUE|FALSE|TRUE; true|false|true"
      })
  void pricesAndFlagsKeepTheirTypes(String keys, String values) throws IOException {
    put(keys, "prices", "--overwrite", "--clear", "k");
    assertThat(put(keys, "prices", "--append").status()).isZero();
    assertThat(String.join("|", keysIn("prices"))).isEqualTo(values + "|" + values);
  }

  @ParameterizedTest
  @ValueSource(strings = {"partitionBy=k", "categories.k=401.1,401.10,401"})
  void partitionsAndCategoriesAreKeysToo(String option) throws IOException {
    put("401.1|401.10|401", "hidden", "--overwrite", "--option", option);
    assertThat(keysIn("hidden")).containsExactlyInAnyOrder("\"401.1\"", "\"401.10\"", "\"401\"");
  }

  @Test
  void categoriesThatAFileLacksCountToo() throws IOException {
    put("401.1", "few", "--option", "categories.k=401.1,401.10");
    put("401.10", "few", "--append");
    assertThat(keysIn("few")).containsExactlyInAnyOrder("\"401.1\"", "\"401.10\"");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "401.1; 401.10; clear=k",
        "401.1; 401.10; partitionBy=k",
        "401.1; 401.10; categories.k=401.1,5",
        "401; 401.0; clear=k",
        "1234; 01234; clear=k",
        "1; +1; clear=k",
        "1000; 1e3; clear=k",
        "0.5; .5; clear=k",
        "2.25; 1.5|1.50; clear=k",
        "false; true|TRUE; clear=k"
      })
  void anAppendThatWouldMergeKeysAsks(String first, String second, String option)
      throws IOException {
    put(first, "grown", "--overwrite", "--option", option);
    Cli.Result result = put(second, "grown", "--append");
    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains("Line ", "'type.k=string'");
    assertThat(keysIn("grown")).hasSize(1);
  }

  @Test
  void aDeclaredTypeSettlesIt() throws IOException {
    put("1234", "settled", "--clear", "k");
    put("01234", "settled", "--append", "--option", "type.k=bigint");
    assertThat(keysIn("settled")).containsExactly("1234", "1234");
  }

  @Test
  void lookupsAndFoldersKeepTheirKeys() throws IOException {
    put("401.1|401.10|401", "visits", "--clear", "k");
    put("401.1", "numbers", "--clear", "k");
    String both = lookup("k,rate\n401.1,10\n401.10,100\n");
    String one = lookup("code,rate\n401.10,100\n");
    assertThat(sum("visits JOIN rates USING (k)", both).out()).isEqualTo("s\n210\n");
    assertThat(sum("visits JOIN (SELECT code AS c, rate FROM rates) ON c = k", one).out())
        .isEqualTo("s\n200\n");
    assertThat(sum("numbers JOIN rates USING (k)", both).err()).contains("one value in two ways");

    Path folders = cli.folder().resolve("zips.parquet");
    try (SparkSession spark = LocalSession.start(Settings.of(cli.folder().resolve("home")))) {
      spark
          .sql("SELECT * FROM VALUES (1, '01234', 2020), (2, '1234', 2020) AS t(x, zip, year)")
          .write()
          .partitionBy("zip", "year")
          .parquet(folders.toString());
    }
    String name = folders.toString();
    assertThat(cli.run("put", name, "zips", "--option", "type.x=boolean").err())
        .contains("'x'", "cannot hold exactly");
    cli.run("put", name, "zips", "--clear", "zip,year", "--option", "type.x=decimal(5,1)");
    assertThat(cli.run("get", "zips", "--format", "json").out())
        .contains(
            "{\"x\":1.0,\"zip\":\"01234\",\"year\":2020}",
            "{\"x\":2.0,\"zip\":\"1234\",\"year\":2020}");
  }

  private static String lookup(String csv) throws IOException {
    return "rates=" + Files.writeString(Files.createTempFile(cli.folder(), "rates", ".csv"), csv);
  }

  private static Cli.Result sum(String from, String lookup) {
    return cli.run(
        "query", "SELECT sum(x * rate) AS s FROM " + from, "--lookup", lookup, "--format", "csv");
  }
}
