package io.authcsher.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.lake.internal.authority.KeyInfo;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.home.ShareForgery;
import io.authcsher.lake.internal.home.Wiring;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandsTest {
  static final String CSV =
      "name,zip,pay,day\nZoë,00501,17.99,2020-02-29\n\"a,\"\"b\"\"\",10001,,1999-12-31\n";

  @TempDir Path folder;
  Cli cli;

  @BeforeEach
  void storeTable() throws IOException {
    cli = Cli.withHome(folder);
    assertThat(cli.put(CSV, "t", "--clear", "name,zip").status()).isZero();
  }

  @Test
  void getGivesBackWhatWasPut() {
    assertThat(cli.run("get", "t").out()).isEqualTo(CSV);
    assertThat(cli.run("get", "t", "--format", "json").out())
        .isEqualToIgnoringNewLines(
            """
            [{"name":"Zoë","zip":"00501","pay":17.99,"day":"2020-02-29"},
            {"name":"a,\\"b\\"","zip":"10001","pay":null,"day":"1999-12-31"}]
            """);
  }

  @Test
  void textThatLooksLikeAFormulaStaysText() throws IOException {
    cli.put("=name,x\n=1+1,-5\n@a,2\n", "f", "--clear", "=name");
    assertThat(cli.run("get", "f").out()).isEqualTo("'=name,x\n'=1+1,-5\n'@a,2\n");
  }

  @Test
  void anAppendTakesTheTablesTypes() throws IOException {
    assertThat(cli.put("DAY,pay,zip,name\n2021-01-01,3,7,8\n", "t", "--append").status()).isZero();
    assertThat(cli.run("get", "t").out()).isEqualTo(CSV + "8,7,3.00,2021-01-01\n");
    assertThat(cli.put("name,zip,pay,day\nx,1,secret,2021-01-01\n", "t", "--append").err())
        .contains("Line 2", "'pay'")
        .doesNotContain("secret");
    assertThat(cli.put("name,zip,pay,day\nx,1,5000,2021-01-01\n", "t", "--append").status())
        .isZero();
    assertThat(cli.run("inspect", "t").out())
        .contains("4 records in 3 files")
        .containsPattern("pay +decimal\\(18,2\\) +protected +-83886.08..83886.07 +true");
  }

  @Test
  void inspectShowsNoValue() {
    assertThat(cli.run("inspect", "t", "--format", "json").out())
        .contains("\"records\":2", "\"bounds\":\"-327.68..327.67\"")
        .doesNotContain("17.99");
  }

  @Test
  void badInputExitsWithTwo() throws IOException {
    assertThat(
            List.of(
                cli.put(CSV, "t", "--clear", "name"),
                cli.put(CSV, "u"),
                cli.put(CSV, "u", "--drop", "nmae"),
                cli.put(CSV, "t", "--append", "--overwrite"),
                cli.run("get", "u"),
                cli.run("put", "absent.csv", "u"),
                cli.run("init"),
                cli.run("get")))
        .allSatisfy(result -> assertThat(result.status()).isEqualTo(2))
        .allSatisfy(result -> assertThat(result.err()).isNotBlank().doesNotContain("\tat "));
    assertThat(cli.run("get", "t").out()).isEqualTo(CSV);
  }

  @Test
  void aForgedShareExitsWithThreeAndPrintsNoRow() throws IOException {
    Wiring wiring = new Wiring(Settings.of(folder.resolve("home")));
    ShareForgery.changeOneValue(wiring, wiring.producerLog().read(wiring.locate("t")), 2);
    Cli.Result result = cli.run("get", "t");
    assertThat(result.status()).isEqualTo(3);
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).contains("do not match their tags");
  }

  @Test
  void aSecondProducerWritesAOneSidedTableAndRewritesIt() throws IOException {
    assertThat(cli.run("init", "--producer", "north").status()).isZero();
    for (String csv : List.of("x\n1\n", "x\n2\n")) {
      assertThat(
              cli.put(csv, "o", "--append", "--option", "oneSided=true", "--set", "producer=north")
                  .status())
          .isZero();
    }
    assertThat(cli.run("rewrite", "o", "--set", "producer=north").err())
        .contains("Replaced 2 files");
    assertThat(cli.run("get", "o").status()).isEqualTo(4);
    assertThat(cli.run("get", "o", "--as-keeper").out()).isEqualTo("x\n1\n2\n");
    assertThat(cli.run("get", "t", "--as-keeper").status()).isEqualTo(4);
    assertThat(cli.run("inspect", "o").out()).contains("one-sided", "in 1 files");
  }

  @Test
  void initAddsAnApplicationsKey() {
    assertThat(cli.run("init", "--application", "research", "--depth", "0").status()).isZero();
    assertThat(
            new Wiring(Settings.of(folder.resolve("home")))
                .registry(Role.CONSUMER)
                .applications()
                .keys("research"))
        .extracting(KeyInfo::depth)
        .containsExactly(0);
    assertThat(cli.run("init", "--application", "../x").status()).isEqualTo(2);
  }
}
