package io.authcsher.spark;

import static io.authcsher.spark.LocalSpark.APPLICATION;
import static io.authcsher.spark.LocalSpark.SPARK;
import static io.authcsher.spark.Queries.DEFAULT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.application.OpenedQuery;
import io.authcsher.lake.internal.application.Opener;
import io.authcsher.lake.internal.common.store.LocalStore;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.protocol.result.SignedResult;
import io.authcsher.query.split.Excess;
import io.authcsher.query.split.Release;
import io.authcsher.spark.internal.catalog.BareNames;
import io.authcsher.spark.internal.compile.cut.CutQuery;
import io.authcsher.spark.internal.input.Input;
import io.authcsher.spark.internal.session.Sessions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.util.QueryExecutionListener;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Queries that are cut into several parts and a remainder that Spark runs. */
@Tag("heavy")
class ManyPartsTest {
  private static final SparkSession PLAIN = SPARK.newSession();

  @TempDir Path folder;

  @BeforeAll
  static void store() {
    store(
        "folk",
        Map.of("clear", "id,town,born", "categories.job", "cook,smith,clerk", "batched", "false"),
        40,
        "int(id) AS id",
        "if(id % 9 = 0, NULL, int(id % 4)) AS town",
        "int(1950 + id % 7) AS born",
        "cast(if(id % 7 = 3, NULL, pmod(hash(id), 900000) / 100) AS decimal(8, 2)) AS wage",
        "int(1 + pmod(hash(id, 1), 4000)) AS hours",
        "element_at(array('cook', 'smith', 'clerk', NULL), int(pmod(hash(id, 2), 4)) + 1) AS job");
    store(
        "bills",
        Map.of("clear", "payer,month", "batched", "false"),
        60,
        "if(id = 5, NULL, int(pmod(hash(id), 25))) AS payer",
        "int(id % 3) AS month",
        "int(pmod(hash(id, 3), 5000)) AS amount");
    for (SparkSession session : List.of(SPARK, PLAIN)) {
      session.sql(
          "CREATE TEMP VIEW towns AS VALUES (0, 'Ely'), (1, 'Rye'), (8, 'Wye') AS t(town, name)");
      session
          .udf()
          .register(
              "twice",
              (UDF1<Integer, Integer>) x -> x == null ? null : 2 * x,
              DataTypes.IntegerType);
    }
  }

  private static void store(
      String name, Map<String, String> options, int records, String... columns) {
    Queries.store(name, SPARK.range(records).selectExpr(columns), options);
    PLAIN.range(records).selectExpr(columns).createOrReplaceTempView(name);
  }

  /** Each is a query, and the consent that its export needs. */
  static Stream<String> common() {
    return """
    SELECT town, median(wage), max(job), sum(hours) FROM folk GROUP BY town ORDER BY town | records
    SELECT town, sum(wage), grouping(town) g FROM folk GROUP BY ROLLUP(town) ORDER BY g, town | selected
    SELECT id FROM folk f WHERE wage > (SELECT avg(wage) FROM folk WHERE town = f.town) ORDER BY id | records
    SELECT town, sum(wage) s, rank() OVER (ORDER BY sum(wage)) FROM folk GROUP BY town ORDER BY s | selected
    SELECT name, sum(wage), count(wage), count(*) FROM towns LEFT JOIN folk USING (town) GROUP BY name ORDER BY name | selected
    SELECT town, hours, sum(amount), count(*) FROM folk JOIN bills ON town = month GROUP BY town, hours ORDER BY 1, 2 | records
    """
        .lines();
  }

  static Stream<String> rarer() {
    return """
    SELECT avg(s), max(s) FROM (SELECT sum(wage) s FROM folk GROUP BY town) | groups
    SELECT DISTINCT job FROM folk ORDER BY job | groups
    SELECT count(DISTINCT job), min(job), median(length(job)) FROM folk | groups
    SELECT count(DISTINCT hours), avg(wage / hours), avg(ln(hours)) FROM folk WHERE born > 1951 | records
    SELECT town, born, avg(wage), grouping_id() g FROM folk GROUP BY CUBE(town, born) HAVING born IS NULL OR born < 1952 ORDER BY g, town, born | selected
    SELECT town, max(hours), grouping_id() g FROM folk GROUP BY GROUPING SETS ((town), (town), ()) ORDER BY g, town | records
    SELECT * FROM (SELECT town, born, hours FROM folk) PIVOT (sum(hours) FOR town IN (0, 1, NULL)) ORDER BY born | groups
    SELECT what, sum(n) FROM (SELECT hours, id FROM folk) UNPIVOT (n FOR what IN (hours, id)) GROUP BY what ORDER BY what | selected
    SELECT sum(hours) FROM folk UNION ALL SELECT sum(amount) FROM bills UNION ALL SELECT 7 | selected
    SELECT job FROM folk WHERE town = 1 UNION SELECT name FROM towns ORDER BY 1 | records
    SELECT job FROM folk WHERE town = 1 INTERSECT SELECT job FROM folk WHERE id < 4 ORDER BY 1 | groups
    SELECT hours % 5 FROM folk EXCEPT ALL SELECT amount % 5 FROM bills WHERE month = 0 ORDER BY 1 | records
    SELECT town, sum(wage), sum(amount) FROM folk JOIN bills ON id = payer GROUP BY town ORDER BY town | selected
    SELECT town, sum(wage * amount) FROM folk JOIN bills ON id = payer WHERE month = 1 GROUP BY town ORDER BY town | selected
    SELECT id, amount, hours FROM folk FULL JOIN bills ON id = payer AND month = 1 ORDER BY 1, 2 | selected
    SELECT id, amount, hours FROM folk LEFT JOIN bills ON id = payer WHERE coalesce(month, 1) = 1 ORDER BY 1, 2 | selected
    SELECT id, (SELECT count_if(month > 0 AND amount IS NOT NULL) + coalesce(sum(amount), 0) FROM bills WHERE payer = id) FROM folk ORDER BY id | records
    SELECT id FROM folk WHERE EXISTS (SELECT 1 FROM bills WHERE payer = id AND amount > hours) OR town = 2 ORDER BY id | records
    SELECT id FROM folk WHERE id NOT IN (SELECT payer FROM bills WHERE amount * amount % 7 > 2 AND payer > 0) ORDER BY id | records
    SELECT count(*) FROM folk WHERE hours > (SELECT avg(amount) FROM bills) AND NOT EXISTS (SELECT 1 FROM bills WHERE payer = id) | records
    SELECT name, s FROM towns t, LATERAL (SELECT sum(hours) s FROM folk WHERE town <= t.town) ORDER BY name | records
    SELECT id, hours, sum(hours) OVER (PARTITION BY town ORDER BY id ROWS 1 PRECEDING), town FROM folk ORDER BY id | selected
    SELECT hex(hours), twice(id) FROM folk ORDER BY id LIMIT 3 OFFSET 1 | records
    SELECT sum(hours), count(*) FROM (SELECT hours FROM folk ORDER BY id LIMIT 5) | records
    SELECT max(born) FROM folk WHERE job = 'cook' | records
    SELECT x, y, sum(wage) FROM folk UNPIVOT INCLUDE NULLS ((x, y) FOR n IN ((town, born), (born, town))) GROUP BY x, y ORDER BY x, y | records
    SELECT sum(hours / (id - 1)) FROM folk WHERE town IN (SELECT month FROM bills GROUP BY month HAVING sum(amount) < 0) | records
    SELECT max(s), count(*) FROM (SELECT 'a' k, sum(hours) s FROM folk GROUP BY town UNION ALL SELECT 'b', sum(amount) FROM bills GROUP BY month) WHERE k = 'b' | groups
    SELECT town, max(job) FILTER (WHERE born < 1951), count(DISTINCT job) FILTER (WHERE id < 3), min(job) FROM folk GROUP BY town ORDER BY town | groups
    SELECT max(1), count(DISTINCT 1), median(2), sum(hours) FROM folk WHERE job = 'cook' AND id < 0 | groups
    SELECT town, listagg(DISTINCT job, ',') WITHIN GROUP (ORDER BY job) FROM folk GROUP BY town ORDER BY town | groups
    SELECT name, hours % 700 + month, sum(amount), count(amount) FILTER (WHERE born > 1952) FROM bills JOIN folk ON town <=> nullif(month, 2) JOIN towns t ON t.town <= month GROUP BY 1, 2 ORDER BY 1, 2 | records
    SELECT sum(wage), count(*) FROM folk WHERE town IN (SELECT month FROM bills GROUP BY month HAVING sum(amount) > 50000) | records
    SELECT sum(wage), count(*) FROM folk WHERE town IN (SELECT month FROM bills GROUP BY month HAVING sum(amount) < 0) | records
    SELECT born, sum(wage) FROM folk WHERE id NOT IN (SELECT payer FROM bills WHERE payer > 0 GROUP BY payer HAVING sum(amount) > 5000) GROUP BY born ORDER BY born | records
    SELECT name, sum(n), count(n) FROM (SELECT town, wage n FROM folk UNION ALL SELECT month, amount FROM bills UNION ALL SELECT 8, NULL) JOIN towns USING (town) GROUP BY name ORDER BY name | groups
    SELECT k, sum(n), grouping(k) g FROM (SELECT town k, hours n FROM folk UNION ALL SELECT month, amount FROM bills) GROUP BY ROLLUP(k) ORDER BY g, k | groups
    SELECT name, median(n) FROM (SELECT town, hours n FROM folk UNION ALL SELECT month, amount FROM bills) JOIN towns USING (town) GROUP BY name ORDER BY name | records
    SELECT town, job, sum(wage), count(*), grouping_id() g FROM folk GROUP BY CUBE(town, job) ORDER BY g, town, job | selected
    SELECT town, sum(wage) s, grouping_id() g FROM folk GROUP BY ROLLUP(town, born) ORDER BY g, town, s | groups
    SELECT sum(wage) FROM folk WHERE town IN (SELECT town FROM (SELECT town, rank() OVER (ORDER BY sum(hours)) r FROM folk GROUP BY town) WHERE r < 3) | records
    SELECT transform(array(sum(hours), 1), x -> x + 1), named_struct('a b', sum(wage)), base64(string(sum(hours))), format_number(sum(wage), 1), date_add(DATE '2020-01-01', int(sum(hours))) + INTERVAL 1 MONTH, nullif(sum(hours), 0) BETWEEN 1 AND 5, to_date(string(sum(hours) % 9 + 2001), 'yyyy'), to_json(map('n', sum(hours))) FROM folk | groups
    """
        .lines();
  }

  @ParameterizedTest
  @MethodSource("common")
  void agreesWithSpark(String line) {
    String sql = line.split(" \\| ", -1)[0];
    assertThat(Queries.assertAgrees(AuthCsher.sql(SPARK, sql, DEFAULT), PLAIN.sql(sql), sql))
        .isNotEmpty();
  }

  @ParameterizedTest
  @MethodSource("rarer")
  @Tag("slow")
  void rarerQueriesAgreeWithSpark(String line) {
    agreesWithSpark(line);
  }

  @ParameterizedTest
  @MethodSource({"common", "rarer"})
  void anExportNeedsJustThisConsent(String line) {
    String[] parts = line.split(" \\| ", -1);
    String told = AuthCsher.explain(SPARK, parts[0]);
    if (parts[1].equals("selected")) {
      assertThat(told).doesNotContain("Export:");
    } else {
      assertThat(told).contains("Export:", "release=" + parts[1]);
    }
  }

  @Test
  void recordsLeaveOnlyWithConsentAndOnlyThoseThatTheJoinKeeps() {
    String sql =
        "SELECT median(hours * amount) AS n FROM folk JOIN bills ON id = payer WHERE town = 1 AND"
            + " month = 2";
    Dataset<Row> withheld =
        AuthCsher.sql(SPARK, sql, Map.of("application", "default", "release", "groups"));
    assertThatThrownBy(() -> APPLICATION.export(withheld, folder.toString()))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll("hours * amount", "derived protected column", "release=records");
    assertThatThrownBy(withheld::collectAsList).hasMessageContaining("release=records");
    assertThat(folder).isEmptyDirectory();

    APPLICATION.export(AuthCsher.sql(SPARK, sql, Queries.RELEASED), folder.toString());
    assertThat(APPLICATION.openExportedWithBounds(SPARK, folder.toString()).collectAsList())
        .containsExactly(RowFactory.create(PLAIN.sql(sql).first().get(0), 0.0));
    Row matching =
        PLAIN.sql(sql.replace("median(hours * amount)", "count(DISTINCT id), count(*)")).first();
    Opener opener = new Wiring(Sessions.settings(SPARK)).opener("default");
    OpenedQuery raw =
        opener.open(opener.verify((SignedResult) opener.receive(new LocalStore(folder))));
    assertThat(IntStream.range(0, raw.inputs()).mapToObj(raw::count))
        .containsExactlyInAnyOrder(matching.getLong(0), matching.getLong(1));
  }

  @Test
  void distinctRowsWithAClearKeyAreRecords() {
    String cooks = "SELECT id, town FROM folk WHERE job = 'cook'";
    Stream.of("EXCEPT", "INTERSECT", "UNION")
        .map(
            operator ->
                "SELECT count(*) FROM (SELECT id, town FROM folk %s %s)".formatted(operator, cooks))
        .forEach(
            sql ->
                assertThat(consentFor(BareNames.analyse(SPARK, sql)))
                    .as(sql)
                    .isEqualTo(Release.RECORDS));
    Dataset<Row> distinct = BareNames.analyse(SPARK, cooks).dropDuplicates();
    assertThat(consentFor(distinct)).isEqualTo(Release.RECORDS);
    assertThat(consentFor(distinct.groupBy().count())).isEqualTo(Release.RECORDS);
    assertThat(
            consentFor(
                BareNames.analyse(
                    SPARK,
                    "SELECT max(s) FROM (SELECT sum(wage) s FROM towns LEFT JOIN folk USING (town)"
                        + " GROUP BY name)")))
        .isEqualTo(Release.GROUPS);
  }

  /** A pass opens groups (g) or records (r) of its table. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "SELECT hours, sum(amount) FROM folk JOIN bills ON id = payer GROUP BY hours | gr",
        "SELECT sum(wage) FROM folk WHERE town IN (SELECT month FROM bills GROUP BY month HAVING"
            + " sum(amount) > 9) | gg",
        "SELECT name, sum(n) FROM (SELECT town, hours n FROM folk UNION ALL SELECT month, amount"
            + " FROM bills) JOIN towns USING (town) GROUP BY name | gg",
        "SELECT town, born, sum(wage) FROM folk GROUP BY CUBE(town, born) | g",
        "SELECT median(hours), avg(hours), count(*) FROM folk | r",
        "SELECT median(hours), avg(wage) FROM folk | rg",
        "SELECT max(s) FROM (SELECT 'a' k, sum(hours) s FROM folk GROUP BY town UNION ALL SELECT"
            + " 'b', sum(amount) FROM bills GROUP BY month) WHERE k = 'b' | g"
      })
  void sumsStayEncryptedBelowWhatTheApplicationRuns(String sql, String passes) {
    assertThat(
            CutQuery.of(BareNames.analyse(SPARK, sql)).orElseThrow().inputs().stream()
                .map(input -> ((Input.Protected) input).perRecord() ? "r" : "g")
                .collect(Collectors.joining()))
        .isEqualTo(passes);
  }

  @Test
  void aWindowHidesTheInputsOfAUnion() {
    String sql =
        "SELECT n, rank() OVER (ORDER BY n) FROM (SELECT hours n FROM folk UNION ALL SELECT amount"
            + " FROM bills)";
    assertThat(consentFor(BareNames.analyse(SPARK, sql))).isEqualTo(Release.RECORDS);
  }

  private static Release consentFor(Dataset<Row> query) {
    return CutQuery.of(query).orElseThrow().excesses().stream()
        .map(Excess::needs)
        .max(Release::compareTo)
        .orElse(Release.SELECTED);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 2 AS c, born, id, (SELECT sum(hours) FROM folk) FROM folk ORDER BY c, id DESC LIMIT"
            + " 3",
        "SELECT 2024 AS y, median(hours), max(born) FROM folk GROUP BY 1"
      })
  void aConstantKeyIsNoPosition(String sql) {
    agreesWithSpark(sql);
  }

  @Test
  void aRecordThatAProtectedFilterDropsCannotFailAJoin() {
    store(
        "codes",
        Map.of("clear", "code", "batched", "false"),
        6,
        "if(id % 2 = 0, string(id), 'n/a') AS code",
        "id % 2 = 0 AS valid",
        "int(id) AS bonus");
    String sql =
        "SELECT median(hours) FROM folk JOIN (SELECT CAST(code AS INT) + 1 k, CAST(code AS INT) * 2"
            + " l, bonus FROM codes WHERE valid) ON id >= k AND id > l WHERE hours > bonus";
    Queries.withSettings(Map.of("spark.sql.ansi.enabled", "true"), () -> agreesWithSpark(sql));
  }

  @Test
  void noListenerIsGivenTheOpenedParts() throws TimeoutException {
    List<String> actions = new CopyOnWriteArrayList<>();
    QueryExecutionListener listener =
        new QueryExecutionListener() {
          @Override
          public void onSuccess(String action, QueryExecution query, long nanos) {
            actions.add(action);
          }

          @Override
          public void onFailure(String action, QueryExecution query, Exception failure) {
            actions.add(action);
          }
        };
    SPARK.listenerManager().register(listener);
    try {
      agreesWithSpark("SELECT median(hours) FROM folk");
      SPARK.sparkContext().listenerBus().waitUntilEmpty();
    } finally {
      SPARK.listenerManager().unregister(listener);
    }
    assertThat(actions).contains("collectAsList").doesNotContain("localCheckpoint");
  }

  @Test
  void aPartThatAppearsTwiceIsComputedOnce() {
    String sql =
        "WITH t AS (SELECT town, sum(wage) s FROM folk GROUP BY town) SELECT town FROM t WHERE s ="
            + " (SELECT max(s) FROM t)";
    assertThat(CutQuery.of(BareNames.analyse(SPARK, sql)).orElseThrow().inputs()).hasSize(1);
    Queries.assertAgrees(AuthCsher.sql(SPARK, sql, DEFAULT), PLAIN.sql(sql), sql);
    String apart =
        "SELECT sum(wage) FROM folk WHERE town = 1 UNION ALL SELECT sum(wage) FROM folk WHERE town"
            + " = 2 UNION ALL SELECT sum(wage) FROM folk WHERE born = 1";
    assertThat(CutQuery.of(BareNames.analyse(SPARK, apart)).orElseThrow().inputs()).hasSize(3);
  }

  @Test
  void theRemainderFailsAsTheCompilingSessionWouldAndShowsNoValue() {
    String ansi = "spark.sql.ansi.enabled";
    List<Dataset<Row>> compiled = new ArrayList<>();
    Queries.withSettings(
        Map.of(ansi, "true"),
        () ->
            compiled.add(
                AuthCsher.sql(SPARK, "SELECT int(concat('x', sum(hours))) FROM folk", DEFAULT)));
    Queries.withSettings(
        Map.of(ansi, "false"),
        () ->
            assertThatThrownBy(() -> APPLICATION.open(compiled.get(0)))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("CAST_INVALID_INPUT")
                .hasMessageNotContaining(
                    PLAIN.sql("SELECT sum(hours) FROM folk").first().get(0).toString())
                .hasNoCause());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "SELECT twice(max(hours)) FROM folk | twice( | opened result",
        "SELECT reflect('java.lang.Math', 'abs', sum(hours)) FROM folk | reflect( | is not"
            + " deterministic",
        "SELECT max(hours) FROM folk TABLESAMPLE (50 PERCENT) | Sample | side effects",
        "SELECT xpath_int(string(sum(hours)), 'a') FROM folk | xpath_int( | opened result",
        "SELECT median(hours) * rand() FROM folk | rand( | lookup table",
        "SELECT aes_encrypt(string(id), repeat('k', 16)) k, sum(hours), max(id) FROM folk GROUP BY"
            + " 1 | aes_encrypt( | not deterministic"
      })
  void whatNoApplicationRunsIsRefusedBeforeAnyWork(String sql, String part, String reason) {
    assertThatThrownBy(() -> AuthCsher.sql(SPARK, sql, DEFAULT))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll(part, reason);
  }

  @Test
  @Tag("slow")
  void aLargePartGoesThroughTheBlockManager() {
    store(
        "crowd",
        Map.of("clear", "id,note"),
        30_000,
        "id",
        "repeat(string(id), 80) AS note",
        "int(id % 1000) AS n");
    String sql = "SELECT id, note, n, row_number() OVER (ORDER BY n, id) r FROM crowd ORDER BY r";
    assertThat(APPLICATION.open(AuthCsher.sql(SPARK, sql, DEFAULT)).collectAsList())
        .isEqualTo(PLAIN.sql(sql).collectAsList());
  }
}
