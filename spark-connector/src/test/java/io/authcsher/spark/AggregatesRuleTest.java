package io.authcsher.spark;

import static io.authcsher.spark.LocalSpark.APPLICATION;
import static io.authcsher.spark.RuledLake.PATIENTS;
import static io.authcsher.spark.RuledLake.SPARK;
import static io.authcsher.spark.RuledLake.ask;
import static io.authcsher.spark.RuledLake.compiled;
import static io.authcsher.spark.RuledLake.plain;
import static io.authcsher.spark.functions.he_sum;
import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.authcsher.lake.DeniedException;
import io.authcsher.lake.Origin;
import io.authcsher.lake.Rule;
import io.authcsher.lake.internal.application.OpenedQuery;
import io.authcsher.lake.internal.application.Opener;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.protocol.piece.Listing;
import io.authcsher.lake.internal.protocol.piece.Piece;
import io.authcsher.lake.internal.protocol.result.Contents;
import io.authcsher.lake.internal.protocol.result.SignedResult;
import io.authcsher.query.lower.Failing;
import io.authcsher.spark.internal.exec.ResultFrames;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The rule 'aggregates', and the ways around it. */
@Tag("heavy")
class AggregatesRuleTest {
  @BeforeAll
  static void store() {
    RuledLake.store("p", "default", PATIENTS, Rule.aggregates());
    RuledLake.store("open", "other", PATIENTS, Rule.RECORDS);
  }

  @Test
  void largeGroupsAreExactAndSmallOnesAreLeftOut() {
    Dataset<Row> opened =
        APPLICATION.open(
            compiled("SELECT ward, count(*), sum(pay), avg(id) FROM p GROUP BY ward ORDER BY 1"));
    assertThat(opened.collectAsList())
        .hasSize(3)
        .isEqualTo(
            plain(
                "SELECT ward, count(*), sum(pay), avg(id) FROM plain_p WHERE ward <> 'two' GROUP BY"
                    + " ward ORDER BY 1"));
    Origin origin = Application.originOf(opened).orElseThrow();
    assertThat(origin.noised()).isFalse();
    assertThat(origin.notes()).singleElement().asString().contains("fewer than 10 records");
    assertThat(RuledLake.producer("default").queries("p"))
        .anyMatch(logged -> logged.request().equals(origin.request()) && logged.released());
  }

  @Test
  void countsOfClearColumnsObeyItToo() {
    assertThat(ask("SELECT ward, count(*) FROM p GROUP BY ROLLUP(ward) ORDER BY 2"))
        .extracting(row -> row.getLong(1))
        .containsExactly(10L, 188L, 400L, 600L);
  }

  @Test
  void aProtectedSizeIsTestedUnderEncryption() {
    // The wards have 52, 29, 2 and 1 such patients.
    String sql =
        "SELECT ward, count(*), sum(pay) FROM %s WHERE risk >= 13 GROUP BY ward %s ORDER BY 1";
    assertThat(ask(sql.formatted("p", "")))
        .hasSize(2)
        .isEqualTo(plain(sql.formatted("plain_p", "HAVING count(*) >= 10")));
  }

  @Test
  void theLeastGroupItselfIsReleasedAndOneFewerIsNot() {
    // Among the first 150 patients ten have each risk, and the filter takes one of risk 0 away.
    String sql =
        "SELECT risk < 1 AS low, risk < 2 AS lowish, count(*) FROM p WHERE id BETWEEN 1 AND 149"
            + " GROUP BY 1, 2 ORDER BY 3";
    assertThat(ask(sql))
        .containsExactly(
            RowFactory.create(false, true, 10L), RowFactory.create(false, false, 130L));
  }

  @Test
  void anApplicationThatIgnoresTheLocksGetsRandomNumbers() {
    String sql = "SELECT count(*), sum(pay) FROM %s WHERE risk = 15";
    Row truth = plain(sql.formatted("plain_p")).get(0);
    Opener opener = RuledLake.wiring().opener("default");
    try (SignedResult pieces = ResultFrames.toOpenHere(compiled(sql.formatted("p")))) {
      Contents honest = opener.verify(pieces);
      Listing listing = honest.head().inputs().get(0);
      assertThat(
              RuledLake.wiring()
                  .registry(Role.CONSUMER)
                  .applications()
                  .info("default", listing.key())
                  .issued())
          .isTrue();
      Listing unlocked =
          new Listing(
              listing.keys(),
              listing.measures(),
              listing.key(),
              listing.primeSize(),
              listing.mostRecords(),
              true,
              List.of());
      Piece.Head head =
          new Piece.Head("default", honest.head().origin(), 1, List.of(unlocked), new byte[0]);
      Contents cheating =
          new Contents(
              pieces,
              head,
              honest.seals(),
              honest.needed(),
              honest.sums(),
              honest.groups(),
              List.of(),
              List.of());
      try (OpenedQuery opened = opener.open(cheating)) {
        Object[] sums = opened.rows(0).next();
        // The last is the number of rows that the clear filters select.
        assertThat(sums[sums.length - 1]).isEqualTo(BigDecimal.valueOf(600));
        assertThat(Arrays.copyOf(sums, sums.length - 1))
            .hasSize(5)
            .allMatch(sum -> ((BigDecimal) sum).abs().longValue() > truth.getLong(1));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id, sum(pay) FROM p GROUP BY id",
        "SELECT DISTINCT id, ward FROM p",
        "SELECT sum(pay) FROM p WHERE id = 7",
        "SELECT sum(CASE WHEN id = 7 THEN pay ELSE 0 END) FROM p",
        "SELECT sum(CASE WHEN id <> 7 THEN 0 ELSE pay END) FROM p",
        "SELECT sum(pay * CASE WHEN id = 7 THEN 1000000000 ELSE 1 END) FROM p",
        "SELECT sum(pay * CASE WHEN id = 7 THEN 1e300 ELSE 1e290 END) FROM p",
        "SELECT sum(pay * 1000000) - sum(pay * CAST(id = 7 AS INT)) FROM p",
        "SELECT sum(pay * w * w) FROM (SELECT pay, IF(id = 7, 1e-200, 0) AS w FROM p)",
        "SELECT count(*) FILTER (WHERE id = 7) FROM p WHERE risk < 4",
        "SELECT sum(pay) FROM p CROSS JOIN range(50) r WHERE p.id = 7",
        "SELECT sum(a.pay) FROM p a CROSS JOIN p b WHERE a.id = 7",
        "SELECT sum(p.pay * o.pay) FROM p CROSS JOIN open o WHERE p.id = 7",
        "SELECT sum(pay) FROM p JOIN range(5000) r ON p.id = 7 OR r.id = 0 WHERE p.id < 20"
      })
  void whatClearValuesSingleOutIsNeverRetrieved(String sql) {
    assertThat(ask(sql)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT count(*) FROM p WHERE risk = 15",
        "SELECT count(*), sum(CASE WHEN risk = 15 THEN pay ELSE 0 END) FROM p",
        "SELECT avg(bonus) FROM p WHERE ward = 'mid'",
        "SELECT sum(pay) FROM p CROSS JOIN range(20) r WHERE risk = 15"
      })
  void whatProtectedValuesSingleOutStaysLocked(String sql) {
    assertThat(ask(sql)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT avg(bonus), sum(pay * id), count(*) FILTER (WHERE id < 50) FROM %s WHERE ward ="
            + " 'big'",
        "SELECT count(*), sum(bonus) FROM %s WHERE id BETWEEN 500 AND 550",
        "SELECT sum(pay) FILTER (WHERE risk = 3 AND r.id = 0) FROM %s p CROSS JOIN range(20) r"
            + " WHERE p.id < 150",
        "SELECT count(*), sum(a.pay + b.pay) FROM %1$s a JOIN %1$s b ON a.id = b.id + 1 WHERE"
            + " a.risk < 8"
      })
  void sumsThatRestOnEnoughRecordsOrOnNoneAreSparks(String sql) {
    assertThat(ask(sql.formatted("p"))).hasSize(1).isEqualTo(plain(sql.formatted("plain_p")));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM p",
        "SELECT id, ward FROM p",
        "SELECT max(pay) FROM p",
        "SELECT max(risk) FROM p",
        "SELECT max(id), collect_list(ward) FROM p",
        "SELECT median(pay) FROM p",
        "SELECT count(DISTINCT risk) FROM p",
        "SELECT sum(pay) OVER (ORDER BY id) FROM p",
        "SELECT count(*) FROM p WHERE pay > (SELECT avg(pay) FROM p)",
        "SELECT sum(pay) FROM (SELECT pay FROM p UNION ALL SELECT pay FROM open)",
        "SELECT o.pay FROM open o JOIN p ON o.id = p.id",
        "SELECT (SELECT max(ward) FROM p WHERE id = 7)"
      })
  void whatNeedsRecordsIsRefusedAndLogged(String sql) {
    assertThatThrownBy(() -> AuthCsher.sql(SPARK, sql, Queries.RELEASED))
        .isInstanceOf(DeniedException.class)
        .hasMessageContainingAll("Producer 'default'", "aggregates (least group 10)");
    assertThat(RuledLake.producer("default").queries("p").findFirst())
        .hasValueSatisfying(
            logged -> {
              assertThat(logged.query()).isEqualTo(sql);
              assertThat(logged.released()).isFalse();
            });
  }

  @Test
  void aQueryOfOneColumnIsToldWhatTheRuleAllows() {
    assertThatThrownBy(() -> AuthCsher.sql(SPARK, "SELECT pay FROM p"))
        .hasMessageContaining("no single records");
  }

  @Test
  void whetherAQueryFailsTellsNothingOfProtectedValues() {
    // Patient 7 has a risk of 7, so plain Spark would fail only for the first of these.
    for (String test : List.of("risk = 7", "risk = 8")) {
      assertThatThrownBy(() -> ask("SELECT sum(pay * (100 DIV (id - 7))) FROM p WHERE " + test))
          .hasMessageContaining(Failing.MESSAGE);
    }
  }

  /** The one patient matches in two rows of thirty, which seldom include the row that counts. */
  @Test
  @Tag("slow")
  void aRecordThatAJoinRepeatsIsNotTakenForNone() {
    assertThat(
            ask(
                "SELECT sum(p.pay) FILTER (WHERE p.risk = 15 AND o.risk = 0) FROM p CROSS JOIN open"
                    + " o WHERE o.id < 30 AND p.id BETWEEN 404 AND 420"))
        .isEmpty();
  }

  @Test
  void aClockCannotHideATableFromItsRule() {
    String sql =
        "SELECT x.id, sum(x.pay) FROM open LEFT JOIN (SELECT * FROM p WHERE current_timestamp() >"
            + " TIMESTAMP '%s') x ON true WHERE open.id < 10 GROUP BY x.id";
    Instant soon = Instant.now().plusSeconds(1);
    Dataset<Row> early = compiled(sql.formatted(soon));
    // The query reads Spark's clock, which no test can move.
    await().pollInSameThread().until(() -> Instant.now().isAfter(soon));
    assertThat(APPLICATION.open(early).collectAsList()).allMatch(row -> row.isNullAt(1));
  }

  @Test
  void columnFunctionsAreRefused(@TempDir Path folder) {
    Dataset<Row> sums =
        SPARK.read().format("authcsher").option("view", "blocks").load("p").agg(he_sum(col("pay")));
    assertThatThrownBy(sums::collect).hasMessageContaining("aggregates (least group 10)");
    assertThatThrownBy(() -> APPLICATION.export(sums, folder.toString()))
        .isInstanceOf(DeniedException.class);
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void nothingThatWasCompiledOrStoredEarlierEscapesANewRule(@TempDir Path folder) {
    RuledLake.store("later", "default", PATIENTS + " WHERE id < 20", Rule.RECORDS);
    String stored = folder.resolve("stored").toString();
    compiled("SELECT id, pay FROM later").write().parquet(stored);
    Dataset<Row> compiled = compiled("SELECT id, pay FROM later");
    Dataset<Row> clear = compiled("SELECT id FROM later");
    String storedClear = folder.resolve("clear").toString();
    clear.write().parquet(storedClear);
    RuledLake.grant("later", "default", Rule.aggregates());

    assertThatThrownBy(() -> clear.write().mode("append").parquet(storedClear))
        .isInstanceOf(DeniedException.class);
    for (Dataset<Row> earlier :
        List.of(compiled, clear, SPARK.read().parquet(stored), SPARK.read().parquet(storedClear))) {
      assertThatThrownBy(() -> APPLICATION.export(earlier, folder.resolve("out").toString()))
          .isInstanceOf(DeniedException.class);
    }
    APPLICATION.export(compiled("SELECT sum(pay) FROM later"), folder.resolve("out").toString());
    assertThat(APPLICATION.openExported(SPARK, folder.resolve("out").toString()).collectAsList())
        .isEqualTo(plain("SELECT sum(pay) FROM plain_later"));
  }
}
