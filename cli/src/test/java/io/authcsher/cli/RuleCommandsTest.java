package io.authcsher.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.cli.common.ExitStatus;
import io.authcsher.lake.Rule;
import io.authcsher.lake.internal.authority.Asked;
import io.authcsher.lake.internal.authority.Registry;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.home.Wiring;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RuleCommandsTest {
  static Cli cli;

  @BeforeAll
  static void makeHome(@TempDir Path folder) throws IOException {
    cli = Cli.withHome(folder);
    assertThat(cli.put("id,age\n1,30\n", "t", "--clear", "id").status()).isZero();
    assertThat(run("revoke default --all-tables").status()).isZero();
  }

  @Test
  void aProducerSeesItsRuleItsBudgetAndWhatWasAsked() {
    assertThat(run("grant default t --rule aggregates --least-group 5").err())
        .contains("aggregates (least group 5)", "stops accidents");
    run("grant default t --rule aggregates --least-group 30");
    run("grant default t --rule private --epsilon 2 --person id --person-records 3");
    assertThat(run("grant default t").err()).contains("private (epsilon 2, query epsilon 0.2");

    Registry consumer =
        new Wiring(Settings.of(cli.folder().resolve("home"))).registry(Role.CONSUMER);
    Rule rule = consumer.access().ruleOf("default", "default", "lake/t", List.of());
    consumer.queries().release(asked("SELECT sum(age) -- \\n all\nFROM t", rule));
    consumer.queries().refused(asked("=1+1\033[2J", rule), "No records.");

    assertThat(run("grants --format csv").out())
        .contains("default,read,lake/t,all,never,private,30,id,3,0.2,2,1.5");
    assertThat(run("queries t --format csv").out().lines())
        .satisfiesExactly(
            header -> assertThat(header).startsWith("time,application,rule,outcome,epsilon"),
            refused ->
                assertThat(refused)
                    .contains(",default,private,refused,,1.5,'=1+1?[2J,No records.,age"),
            released ->
                assertThat(released)
                    .contains("released,0.5,1.5,SELECT sum(age) -- \\\\n all\\nFROM t,A sum."));
    Cli.Result limited = run("queries t --limit 1");
    assertThat(limited.out()).hasLineCount(2);
    assertThat(limited.err()).contains("--limit");
    assertThat(run("queries t --application other --format json").out().strip()).isEqualTo("[]");
  }

  @ParameterizedTest
  @CsvSource({
    "grant default t --epsilon 1, --rule private",
    "grant default t --least-group 5, --rule aggregates",
    "grant default t --rule private --epsilon 1, --person",
    "grant default t --rule aggregates --least-group 1, from 2",
    "grant --writer default t --rule aggregates, writer",
    "queries absent, no table",
    "queries t --limit 0, --limit",
  })
  void badInputNamesItsRemedy(String command, String remedy) {
    Cli.Result result = run(command);
    assertThat(result.status()).isEqualTo(ExitStatus.BAD_INPUT);
    assertThat(result.err()).contains(remedy);
  }

  private static Cli.Result run(String command) {
    return cli.run(command.split(" "));
  }

  private static Asked asked(String query, Rule rule) {
    return new Asked(
        UUID.randomUUID(),
        UUID.randomUUID(),
        "default",
        query,
        "A sum.",
        new BigDecimal("0.5"),
        List.of(new Asked.Use("lake/t", "default", rule, List.of("age"))));
  }
}
