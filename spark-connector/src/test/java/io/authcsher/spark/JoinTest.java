package io.authcsher.spark;

import static io.authcsher.spark.LocalSpark.APPLICATION;
import static io.authcsher.spark.LocalSpark.SPARK;
import static io.authcsher.spark.Queries.DEFAULT;
import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.query.lower.Polynomial;
import io.authcsher.spark.internal.catalog.BareNames;
import io.authcsher.spark.internal.compile.cut.CutQuery;
import io.authcsher.spark.internal.input.Input;
import io.authcsher.spark.internal.rules.Origins;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Joins of protected tables on clear keys, whose products stay encrypted. */
@Tag("heavy")
class JoinTest {
  private static final SparkSession PLAIN = SPARK.newSession();

  @BeforeAll
  static void store() {
    store(
        "sales",
        Map.of("clear", "sale,item,shop", "bounds.units", "0..15"),
        List.of(0, 70, 120),
        "int(id) AS sale",
        "if(id % 17 = 0, NULL, int(pmod(hash(id), 14))) AS item",
        "int(id % 3) AS shop",
        "if(id % 11 = 0, NULL, int(pmod(hash(id, 1), 16))) AS units");
    // The second file needs wider bounds than the first, and the last items are never sold.
    store(
        "offers",
        Map.of("clear", "item,maker", "categories.grade", "a,b"),
        List.of(4, 20, 36),
        "int(id DIV 2) AS item",
        "int(id % 2) AS maker",
        "cast((id * id * id - 100) / 4 AS decimal(8, 2)) AS cost",
        "element_at(array('a', 'b', NULL), int(pmod(hash(id), 3)) + 1) AS grade");
    for (SparkSession session : List.of(SPARK, PLAIN)) {
      session.sql("CREATE TEMP VIEW shops AS VALUES (0, 2), (1, 3), (9, 5) AS t(shop, rate)");
    }
  }

  private static void store(
      String name, Map<String, String> options, List<Integer> edges, String... columns) {
    for (int at = 1; at < edges.size(); at++) {
      SPARK
          .range(edges.get(at - 1), edges.get(at), 1, 1)
          .selectExpr(columns)
          .write()
          .format("authcsher")
          .options(options)
          .mode("append")
          .save(name);
    }
    PLAIN
        .range(edges.get(0), edges.get(edges.size() - 1))
        .selectExpr(columns)
        .createOrReplaceTempView(name);
  }

  static Stream<String> common() {
    return """
    SELECT shop, sum(units * cost), avg(cost), count(*) FROM sales JOIN offers USING (item) GROUP BY shop ORDER BY shop
    SELECT maker, sum(coalesce(units, 1) * coalesce(cost, 7)), count(cost), count(units), count(*) FROM sales s FULL JOIN offers o ON s.item = o.item AND shop = 1 GROUP BY maker ORDER BY maker
    SELECT sum(a.units * b.units), sum(a.units * a.units) FROM sales a JOIN sales b ON a.sale = b.sale + 1
    SELECT shop, sum(c), sum(one), count(k), sum(units) FROM sales LEFT JOIN (SELECT item k, coalesce(cost, 0) + 1 c, 1 one FROM offers) ON item = k GROUP BY shop ORDER BY shop
    SELECT sum(cost) FILTER (WHERE units > 6), count_if(NOT units <= 6 AND grade = 'a') FROM offers LEFT JOIN sales USING (item)
    """
        .lines();
  }

  static Stream<String> rarer() {
    return """
    SELECT sale, maker, units * cost FROM sales JOIN offers USING (item) WHERE shop = 2 ORDER BY sale, maker LIMIT 9
    SELECT sale, maker, grade, cost, units FROM sales FULL JOIN offers USING (item) ORDER BY sale, item, maker
    SELECT grade, corr(units, cost), sum(units * rate) FROM shops JOIN sales USING (shop) JOIN offers USING (item) GROUP BY grade ORDER BY grade
    SELECT sum(units * cost), sum(units), count(*), count(cost) FROM sales s LEFT JOIN offers o ON s.item = o.item + 100
    SELECT sum(units * cost), count(*) FROM sales s JOIN offers o ON s.item = o.item + 100
    SELECT rate, sum(units * cost), count(*) FROM (sales JOIN offers USING (item)) RIGHT JOIN shops USING (shop) GROUP BY rate ORDER BY rate
    SELECT sum(units), count(*) FROM shops s LEFT JOIN sales t ON s.shop = t.shop + 100
    SELECT item, sum(units * cost) FROM sales JOIN offers USING (item) GROUP BY item HAVING count(*) > 16 ORDER BY item LIMIT 3
    SELECT sum(units * a.cost * b.cost) FROM sales JOIN offers a USING (item) JOIN offers b USING (item) WHERE a.maker < b.maker
    SELECT sum(units * cost) FROM sales s JOIN offers o USING (item) LEFT ANTI JOIN shops USING (shop) WHERE units < 9 AND grade = 'b'
    WITH t AS (SELECT sale, units FROM sales) SELECT sum(a.units * b.units) FROM t a JOIN t b ON a.sale = b.sale + 1
    SELECT shop, sum(units * cost), grouping(shop) g FROM sales JOIN offers USING (item) GROUP BY ROLLUP (shop) ORDER BY g, shop
    """
        .lines();
  }

  @ParameterizedTest
  @MethodSource("common")
  void agreesWithSpark(String sql) {
    assertThat(Queries.assertAgrees(AuthCsher.sql(SPARK, sql, DEFAULT), PLAIN.sql(sql), sql))
        .isNotEmpty();
  }

  @ParameterizedTest
  @MethodSource("rarer")
  @Tag("slow")
  void rarerJoinsAgreeWithSpark(String sql) {
    agreesWithSpark(sql);
  }

  @ParameterizedTest
  @MethodSource({"common", "rarer"})
  void needsNoConsentToOpenRecords(String sql) {
    assertThat(AuthCsher.explain(SPARK, sql)).doesNotContain("release=records");
  }

  @Test
  void theExplanationTellsTwoReadsOfOneTableApart() {
    assertThat(
            AuthCsher.explain(
                SPARK, "SELECT sum(a.units * b.units) FROM sales a JOIN sales b USING (item)"))
        .contains("the sum of a.units * b.units", "are joined to each other");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT count(*) FROM sales a JOIN sales b USING (item) WHERE a.units < b.units",
        "SELECT sale FROM sales, offers WHERE units = cost",
        "SELECT units, cost FROM sales, offers ORDER BY units LIMIT 1",
        "SELECT median(units * cost) FROM sales JOIN offers USING (item)"
      })
  void whatOpensRecordsOpensEachTableAloneAndNotEveryPair(String sql) {
    assertThat(CutQuery.of(BareNames.analyse(SPARK, sql)).orElseThrow().inputs())
        .isNotEmpty()
        .allMatch(input -> ((Input.Protected) input).tables().size() == 1);
    assertThat(AuthCsher.explain(SPARK, sql)).contains("release=records");
  }

  @Test
  void aMissingMatchCostsNoMultiplication() {
    store(
        "sizes",
        Map.of("clear", "shop", "nullable.a", "false", "nullable.b", "false"),
        List.of(0, 4),
        "int(id % 2) AS shop",
        "id AS a",
        "id * 3 AS b");
    String sql =
        "SELECT rate, sum(a + b), count(b), count(*) FROM shops LEFT JOIN sizes USING (shop) GROUP"
            + " BY rate ORDER BY rate";
    Input.Protected sums =
        (Input.Protected) CutQuery.of(BareNames.analyse(SPARK, sql)).orElseThrow().inputs().get(0);
    assertThat(sums.measures()).map(Polynomial::degree).contains(1).allMatch(degree -> degree <= 1);
    agreesWithSpark(sql);
  }

  @Test
  void theResultNamesBothTables() {
    String sql = "SELECT sum(units * cost) FROM sales JOIN offers USING (item)";
    assertThat(
            Origins.of(APPLICATION.open(AuthCsher.sql(SPARK, sql, DEFAULT)))
                .orElseThrow()
                .sources())
        .map(source -> source.producers().get("default"))
        .containsExactlyInAnyOrder(List.of("units"), List.of("cost"));
  }
}
