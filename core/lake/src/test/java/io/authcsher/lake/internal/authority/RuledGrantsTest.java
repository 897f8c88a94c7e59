package io.authcsher.lake.internal.authority;

import static io.authcsher.lake.TestLake.TABLE;
import static io.authcsher.lake.TestLake.ints;
import static io.authcsher.lake.TestLake.record;
import static io.authcsher.lake.TestLake.records;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.DeniedException;
import io.authcsher.lake.Producer;
import io.authcsher.lake.Rule;
import io.authcsher.lake.TestLake;
import io.authcsher.lake.internal.common.codec.Codecs;
import io.authcsher.lake.internal.common.signing.Signer;
import io.authcsher.lake.internal.common.store.Clock;
import io.authcsher.lake.internal.producer.upkeep.TableOwner;
import io.authcsher.lake.internal.table.log.Snapshot;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Checks which rule a grant gets, and keeps. */
class RuledGrantsTest {
  static final Rule PRIVATE = Rule.privately(BigDecimal.ONE, "id").withLeastGroup(20);

  TestLake lake;
  Producer owner;

  @BeforeEach
  void writeTable(@TempDir Path folder) {
    lake = new TestLake(folder);
    owner = lake.home.producer();
    lake.append(ints("a", "id", "ward"), records(3, i -> record(i, i, 1)), "clear=id,ward");
    owner.grantsOnAllTables().revokeReading("default");
  }

  @Test
  void aNewGrantIsForAggregatesOnlyIfTheApplicationIsElsewhere() {
    enrolElsewhere("away");
    owner.grants(TABLE).allowReading("away");
    owner.grants(TABLE).allowReading("default");
    assertThat(ruleOf("away")).isEqualTo(Rule.aggregates(10));
    assertThat(ruleOf("default")).isEqualTo(Rule.RECORDS);

    owner.grants(TABLE).withRule(Rule.RECORDS).allowReading("away");
    owner.grants(TABLE).allowReading("away");
    assertThat(ruleOf("away")).isEqualTo(Rule.RECORDS);
    authority().grant(grant("away", "lake/t", 2L, Rule.RECORDS));
    owner.grants(TABLE).allowReading("away");
    assertThat(ruleOf("away")).as("after expiry").isEqualTo(Rule.aggregates());
  }

  @Test
  void aGrantThatNamesNoRuleKeepsTheEarlierOne() {
    owner.grants(TABLE).withRule(PRIVATE).allowReading("default");
    owner.grants(TABLE).withColumns(List.of("a")).allowReading("default");
    assertThat(ruleOf("default")).isEqualTo(PRIVATE);

    authority().grant(grant("default", "lake/t", 2L, PRIVATE));
    assertThatThrownBy(() -> ruleOf("default")).isInstanceOf(DeniedException.class);
    owner.grants(TABLE).allowReading("default");
    assertThat(ruleOf("default")).isEqualTo(PRIVATE);

    lake.wiring.config().state().expel(new Caller(Role.APPLICATION, "default"));
    owner.grants(TABLE).allowReading("default");
    assertThat(owner.grants(TABLE).ruleOf("default")).contains(PRIVATE);
  }

  @Test
  void renewingOneTableOfASuspendedGrantForAllKeepsItsRule() {
    owner.grantsOnAllTables().withRule(Rule.aggregates(50)).allowReading("default");
    Snapshot table = lake.snapshot();
    UUID key = lake.keyInfo().id();
    Claim claim =
        new Claim(
            "default",
            key,
            table.tableId(),
            Map.of("default", Set.of(table.files().get(0).tags())));
    lake.wiring
        .registry(Role.APPLICATION)
        .authority()
        .retire(key, Set.of(), List.of(claim.signedBy(lake.wiring.tableReader().keys().signer())));
    assertThatThrownBy(() -> ruleOf("default")).hasMessageContaining("suspended");
    assertThat(authority().ownGrants()).extracting(Grant::rule).containsOnly(Rule.aggregates(50));

    owner.grants(TABLE).allowReading("default");
    assertThat(ruleOf("default")).isEqualTo(Rule.aggregates(50));
  }

  @Test
  void aGrantForAllTablesCannotHaveAnotherRuleThanOneThatItCovers() {
    owner.grants(TABLE).withRule(PRIVATE).allowReading("default");
    assertThatThrownBy(() -> owner.grantsOnAllTables().allowReading("default"))
        .hasMessageContainingAll("'lake/t'", "only one rule");
    authority().grant(grant("default", "lake/t", 2L, PRIVATE));
    assertThatThrownBy(() -> owner.grantsOnAllTables().allowReading("default"))
        .as("after expiry")
        .hasMessageContaining("only one rule");
    owner.grants(TABLE).revokeReading("default");
    owner.grantsOnAllTables().allowReading("default");
    assertThatThrownBy(() -> owner.grants(TABLE).withRule(PRIVATE).allowReading("default"))
        .hasMessageContainingAll("only one rule", "--all-tables");
  }

  @Test
  void ofTwoGrantsThatRacedTheStrictestTermsHold() {
    Access access =
        new Access(
            Duration.ZERO,
            Clock.SYSTEM,
            (producer, table) ->
                List.of(
                    grant("default", null, null, Rule.RECORDS),
                    grant("default", table, null, PRIVATE),
                    grant("default", null, null, Rule.aggregates(30))));
    assertThat(access.ruleOf("default", "default", "t", List.of()))
        .isEqualTo(PRIVATE.withLeastGroup(30));
  }

  @Test
  void thePersonIsAClearColumnThatIsFollowedThroughRenaming() {
    assertThatThrownBy(() -> allow(TABLE, "a")).hasMessageContaining("'a' is protected");
    assertThatThrownBy(() -> allow(TABLE, "typo")).hasMessageContaining("no column 'typo'");
    assertThatThrownBy(() -> allow("absent", "id")).hasMessageContaining("Create the table first");
    assertThatThrownBy(() -> owner.grantsOnAllTables().withRule(PRIVATE).allowReading("default"))
        .hasMessageContaining("Name the table");

    new TableOwner(lake.wiring.tableWriter(), lake.wiring.locate(TABLE))
        .alter(
            ZoneOffset.UTC,
            editor -> {
              editor.rename("id", "patient");
              editor.rename("ward", "id");
            });
    allow(TABLE, "PATIENT");
    owner.grants(TABLE).allowReading("default");
    assertThat(ruleOf("default").privacy().person()).isEqualTo("id");
  }

  @Test
  void aReleaseThatKnowsNoRulesSeesAnExpiredGrant() {
    for (Long expiry : new Long[] {null, Long.MAX_VALUE, 0L}) {
      Grant ruled = grant("default", "t", expiry, PRIVATE);
      String json = Grant.CODEC.toText(ruled);
      assertThat(Codecs.LONG.inField("expiresMillis").fromText(json)).isEqualTo(1);
      assertThat(Grant.CODEC.fromText(json)).isEqualTo(ruled);
    }
  }

  @Test
  void termsOutOfRangeAreRefused() {
    for (String epsilon : List.of("0", "-1", "1e10", "1e-10", "0.1234567891", "1e999999999")) {
      assertThatThrownBy(() -> Rule.privately(new BigDecimal(epsilon), "id"))
          .hasMessageContaining("An epsilon must be");
    }
    assertThatThrownBy(() -> Rule.aggregates(1)).hasMessageContaining("from 2");
    assertThatThrownBy(() -> PRIVATE.privacy().withQueryEpsilon(BigDecimal.TEN))
        .hasMessageContaining("whole budget");
    assertThatThrownBy(() -> PRIVATE.privacy().withPersonRecords(0)).hasMessageContaining("from 1");
  }

  private void allow(String table, String person) {
    owner.grants(table).withRule(Rule.privately(BigDecimal.ONE, person)).allowReading("default");
  }

  private void enrolElsewhere(String name) {
    lake.wiring
        .config()
        .state()
        .enrol(
            new Caller(Role.APPLICATION, name),
            Signer.generate(name).verifyingKey(),
            List.of(),
            null);
  }

  private Rule ruleOf(String application) {
    return lake.registry().access().ruleOf(application, "default", "lake/t", List.of("a"));
  }

  private Authority authority() {
    return lake.wiring.registry(Role.PRODUCER).authority();
  }

  private static Grant grant(String application, String table, Long expiry, Rule rule) {
    return new Grant(
        "default", new Caller(Role.APPLICATION, application), table, null, expiry, rule);
  }
}
