package io.authcsher.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("heavy")
class TableCommandsTest {
  Cli cli;

  @BeforeEach
  void makeHome(@TempDir Path folder) {
    cli = Cli.withHome(folder);
  }

  void put(String csv, String... flags) throws IOException {
    Cli.Result result = cli.put(csv, "t", flags);
    assertThat(result.status()).as(result.err()).isZero();
  }

  @Test
  void theFirstMonthFixesNoType() throws IOException {
    put("id,note,pay,bonus\n1,,17,\n", "--clear", "id,note");
    put("id,note,pay,bonus\n2,late,100000.25,0.5\n", "--append");
    put("id,note,pay,bonus,hours\n3,,,2,40\n", "--append", "--option", "mergeSchema=true");
    assertThat(cli.run("get", "t").out())
        .isEqualTo("id,note,pay,bonus,hours\n1,,17.00,,\n2,late,100000.25,0.5,\n3,,,2.0,40\n");
  }

  @Test
  void anAppendAddsCategoriesAndEdgesWhichInspectShows() throws IOException {
    put(
        "illness,age\nflu,30\n",
        "--option",
        "categories.illness=flu",
        "--option",
        "buckets.age=65");
    put(
        "illness,age\ncold,7\n",
        "--append",
        "--option",
        "categories.illness=cold",
        "--option",
        "buckets.age=18");
    assertThat(cli.run("inspect", "t").out()).contains("flu, cold", "18, 65");
  }

  @Test
  void deletingAndErasingNameTheOtherProducer() throws IOException {
    put("name,pay\nann,1\nbob,2\n", "--clear", "name");
    cli.run("init", "--producer", "other");
    put("name,pay\nann,4\n", "--append", "--clear", "name", "--set", "producer=other");

    Cli.Result refused = cli.run("delete", "t", "--where", "name = 'ann'");
    assertThat(refused.status()).isEqualTo(2);
    assertThat(refused.err()).contains("producer 'other'");
    assertThat(cli.run("erase", "t", "--where", "name = 'ann'").out())
        .isEqualTo("Producer 'other' must run the same command.\n");
    assertThat(cli.run("get", "t", "--as-of", "0").err())
        .contains("erased")
        .doesNotContain("backup");
    assertThat(cli.run("delete", "t", "--producer", "other").err()).contains("Deleted 1 records");
    assertThat(
            cli.run("query", "SELECT count(*) AS n, sum(pay) AS pay FROM t", "--format", "csv")
                .out())
        .isEqualTo("n,pay\n1,2\n");
  }
}
