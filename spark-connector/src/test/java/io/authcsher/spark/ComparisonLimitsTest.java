package io.authcsher.spark;

import static io.authcsher.spark.LocalSpark.SPARK;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A comparison that the engine cannot make opens records, and the plan says so in advance. */
@Tag("heavy")
class ComparisonLimitsTest {
  @BeforeAll
  static void store() {
    Queries.store(
        "gauges",
        SPARK
            .range(50)
            .selectExpr(
                "int(id) AS id",
                "id * 0.125d AS a",
                "id * 0.0625d AS b",
                "id % 5 / 2 AS c",
                "id * 1e3 / 8 AS large",
                "int(id * 1000000) AS w",
                "int(id * 2000000) AS x",
                "int(id * 3000000) AS y",
                "int(id * 4000000) AS z",
                "id * 1000000000000 AS wide",
                "int(id % 7) AS small",
                "int(id * 100) AS medium"),
        Map.of("clear", "id"));
  }

  static Stream<Arguments> beyondTheEngine() {
    String thirty =
        IntStream.range(0, 30)
            .mapToObj(at -> at * 2 + "000000000000")
            .collect(Collectors.joining(","));
    return Stream.of(
        Arguments.of("a > 1 AND b < 1 AND c > 0.5", "deepest key"),
        Arguments.of("wide IN (" + thirty + ")", "fit in memory"),
        Arguments.of("a < large", "different decimal places"),
        Arguments.of("x < wide", "different bounds"));
  }

  @ParameterizedTest
  @MethodSource("beyondTheEngine")
  void theQueryIsCutAndNeedsConsentToLeave(String condition, String cause) {
    String sql = "SELECT sum(medium), count_if(id > 9) FROM gauges WHERE id > 2 AND " + condition;

    assertThat(AuthCsher.explain(SPARK, sql))
        .contains("opens records", cause, "release=records")
        .doesNotContain("small");
    assertThat(Queries.assertAgrees("gauges", sql).get(0).anyNull()).isFalse();
  }

  @Test
  void onlyTheAggregateThatIsBeyondItOpensRecords() {
    String sql = "SELECT sum(medium), count_if(a < large) FROM gauges";

    assertThat(AuthCsher.explain(SPARK, sql))
        .contains("the sum of medium", "- a (protected)")
        .doesNotContain("medium (protected)");
    Queries.assertAgrees("gauges", sql);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a > 1 AND b < 1",
        "w > 1 AND x > 2 AND y > 3 AND z > 4",
        "small < medium",
        "medium = x"
      })
  void whatTheKeyHoldsStaysEncrypted(String condition) {
    assertThat(AuthCsher.explain(SPARK, "SELECT sum(medium) FROM gauges WHERE " + condition))
        .doesNotContain("opens records", "Export:");
  }
}
