package io.authcsher.lake.internal.authority;

import static io.authcsher.lake.TestLake.TABLE;
import static io.authcsher.lake.TestLake.ints;
import static io.authcsher.lake.TestLake.record;
import static io.authcsher.lake.TestLake.records;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.DeniedException;
import io.authcsher.lake.LoggedQuery;
import io.authcsher.lake.Producer;
import io.authcsher.lake.Race;
import io.authcsher.lake.Rule;
import io.authcsher.lake.TestLake;
import io.authcsher.lake.internal.common.signing.Signer;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.producer.upkeep.TableOwner;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Privacy budgets and the log of queries. Each call opens the authority anew, as after a restart.
 */
class BudgetTest {
  static final Rule ONE = Rule.privately(BigDecimal.ONE, "id");
  static final Asked.Use OWN = new Asked.Use("lake/t", "default", ONE, List.of("a"));

  TestLake lake;
  Producer owner;

  @BeforeEach
  void grantABudgetOfOne(@TempDir Path folder) {
    lake = new TestLake(folder);
    owner = lake.home.producer();
    create();
    owner.grantsOnAllTables().revokeReading("default");
    owner.grants(TABLE).withRule(ONE).allowReading("default");
  }

  @Test
  void racingQueriesSpendNoMoreThanTheBudget() {
    List<Boolean> released = Race.of(8, racer -> isReleased(asked("q" + racer, "0.3", OWN)));
    assertThat(released).filteredOn(it -> it).hasSize(3);
    assertThat(left()).isEqualTo("0.1");
    assertThat(owner.queries(TABLE).map(LoggedQuery::released))
        .containsExactlyInAnyOrderElementsOf(released);
    assertThatThrownBy(() -> queries().release(asked("q", "0.3", OWN)))
        .isInstanceOf(DeniedException.class)
        .hasMessageContainingAll("producer 'default'", "0.1 left", "raise --epsilon");
    assertThat(isReleased(asked("q", "0.1", OWN))).isTrue();
    assertThat(left()).isEqualTo("0");
  }

  @Test
  void aRepeatIsFreeAndItsIdPaysForNothingElse() {
    Asked first =
        asked(
            "x".repeat(9000) + "1", "0.5", OWN, new Asked.Use("lake/t", "default", ONE, List.of()));
    assertThat(Race.of(4, racer -> isReleased(first))).containsOnly(true);
    assertThat(left()).isEqualTo("0.5");
    queries().release(asked("between", "0.5", OWN));
    long logged = owner.queries(TABLE).count();
    queries().release(first);
    assertThat(owner.queries(TABLE)).hasSize((int) logged);

    for (Asked other :
        List.of(
            under(first, "x".repeat(9000) + "2", first.epsilon(), first.uses()),
            under(first, first.query(), BigDecimal.ONE, first.uses()),
            under(first, first.query(), first.epsilon(), List.of(OWN)))) {
      assertThatThrownBy(() -> queries().release(other)).hasMessageContaining("another query");
    }
  }

  @Test
  void aCrashAfterThePaymentNeitherLosesNorRepeatsIt() throws IOException {
    Asked interrupted = asked("interrupted", "0.25", OWN);
    queries().release(interrupted);
    for (String later : List.of("charges", "queries")) {
      for (Path file : TestLake.filesUnder(lake.folder.resolve("authority").resolve(later))) {
        Files.delete(file);
      }
    }
    queries().release(asked("between", "0.25", OWN));
    queries().release(interrupted);
    assertThat(left()).isEqualTo("0.5");
    assertThat(owner.queries(TABLE).map(LoggedQuery::query))
        .containsExactly("interrupted", "between");
  }

  @Test
  void severalBudgetsPayAllOrNoneAndEachProducerSeesItsOwn() {
    Producer other = lake.home.addProducer("other");
    Rule half = Rule.privately(new BigDecimal("0.5"), "id");
    other.grantsOnAllTables().revokeReading("default");
    other.grants(TABLE).withRule(half).allowReading("default");
    Asked.Use others = new Asked.Use("lake/t", "other", half, List.of("b"));
    queries().release(asked("both", "0.4", OWN, others));
    assertThat(isReleased(asked("too much", "0.4", OWN, others))).isFalse();
    assertThat(left()).isEqualTo("0.6");
    queries().release(asked("one", "0.4", OWN));

    assertThat(other.queries(TABLE))
        .map(
            it ->
                "%s %s %s %s %s"
                    .formatted(
                        it.query(), it.released(), it.columns(), it.epsilon(), it.budgetLeft()))
        .containsExactly("too much false [b] null 0.1", "both true [b] 0.4 0.1");
    assertThat(owner.queries(TABLE)).noneMatch(it -> it.outcome().contains("0.1"));
    Authority nosy = lake.wiring.registry(new Caller(Role.PRODUCER, "other")).authority();
    assertThat(nosy.queries("lake/t", Long.MAX_VALUE).entries())
        .allSatisfy(entry -> assertThat(entry.left()).containsOnlyKeys("other"));
    assertThatThrownBy(() -> nosy.spent("default", "default", "lake/t"))
        .isInstanceOf(DeniedException.class);
  }

  @Test
  void whatIsSpentOutlivesTheGrantAndTheTable() {
    queries().release(asked("all", "1", OWN));
    owner.grants(TABLE).revokeReading("default");
    lake.wiring.ownLake().rename(TABLE, "u");
    lake.wiring.ownLake().rename("u", TABLE);
    new TableOwner(lake.wiring.tableWriter(), lake.wiring.locate(TABLE)).drop(false);
    assertThat(owner.queries(TABLE)).hasSize(1);
    create();
    owner.grants(TABLE).withRule(ONE).allowReading("default");
    assertThat(isReleased(asked("more", "0.1", OWN))).isFalse();

    Rule raised = Rule.privately(new BigDecimal("1.1"), "id");
    owner.grants(TABLE).withRule(raised).allowReading("default");
    Asked.Use use = new Asked.Use("lake/t", "default", raised, List.of("a"));
    assertThat(isReleased(asked("more", "0.1", use))).isTrue();
    assertThat(isReleased(asked("still more", "0.1", use))).isFalse();
  }

  @Test
  void nothingIsReleasedUnderAnotherRuleOrWithoutPaying() {
    Asked.Use looser = new Asked.Use("lake/t", "default", Rule.aggregates(), List.of("a"));
    assertThatThrownBy(() -> queries().release(asked("q", null, looser)))
        .hasMessageContaining("changed its rule");
    assertThatThrownBy(() -> queries().release(asked("q", null, OWN)))
        .hasMessageContaining("spends no epsilon");
    Caller stranger = new Caller(Role.CONSUMER, "stranger");
    lake.wiring
        .config()
        .state()
        .enrol(stranger, Signer.generate("stranger").verifyingKey(), List.of("other"), null);
    Authority authority = lake.wiring.config().state().as(stranger);
    assertThatThrownBy(() -> authority.release(asked("q", "1", OWN)))
        .hasMessageContaining("work for");
    assertThatThrownBy(() -> authority.refuse(asked("q", "1", OWN)))
        .hasMessageContaining("work for");
    owner.grants(TABLE).revokeReading("default");
    assertThatThrownBy(() -> queries().release(asked("q", "1", OWN)))
        .hasMessageContaining("no current grant");

    queries()
        .refused(
            asked(
                "q",
                null,
                new Asked.Use("lake/t", "default", null, List.of()),
                new Asked.Use("lake/absent", "default", null, List.of())),
            "No grant.");
    assertThat(left()).isEqualTo("1");
    assertThat(owner.queries(TABLE)).hasSize(4).noneMatch(LoggedQuery::released);
    assertThat(owner.queries(TABLE).findFirst().orElseThrow().outcome()).isEqualTo("No grant.");
    assertThat(lake.folder.resolve("authority/queries").toFile().list()).hasSize(1);
  }

  @Test
  void theLogIsReadAcrossPages() {
    Queries queries = queries();
    IntStream.range(0, 105).forEach(i -> queries.refused(asked("" + i, null, OWN), "No."));
    assertThat(owner.queries(TABLE).map(LoggedQuery::query))
        .containsExactlyElementsOf(IntStream.range(0, 105).mapToObj(i -> "" + (104 - i)).toList());
  }

  private void create() {
    lake.append(ints("a", "b", "id"), records(3, i -> record(i, i, i)), "clear=id");
  }

  private Queries queries() {
    return new Wiring(Settings.of(lake.folder)).registry(Role.CONSUMER).queries();
  }

  private String left() {
    return queries().budgetLeft("default", "default", "lake/t", ONE.privacy()).toString();
  }

  private boolean isReleased(Asked asked) {
    try {
      queries().release(asked);
      return true;
    } catch (DeniedException e) {
      assertThat(e).hasMessageContaining("privacy budget");
      return false;
    }
  }

  private static Asked asked(String query, String epsilon, Asked.Use... uses) {
    return new Asked(
        UUID.randomUUID(),
        UUID.randomUUID(),
        "default",
        query,
        "A sum.",
        epsilon == null ? null : new BigDecimal(epsilon),
        List.of(uses));
  }

  private static Asked under(Asked paid, String query, BigDecimal epsilon, List<Asked.Use> uses) {
    return new Asked(paid.charge(), paid.request(), "default", query, "A sum.", epsilon, uses);
  }
}
