package io.authcsher.spark;

import static io.authcsher.spark.LocalSpark.SPARK;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.audit.AuditDataset;
import io.authcsher.audit.AuditKey;
import io.authcsher.audit.AuditQuery;
import io.authcsher.audit.Receipt;
import io.authcsher.audit.Totals;
import io.authcsher.spark.internal.session.Sessions;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AuditTest {
  static final AuditKey KEY = AuditKey.generate(2048);

  @TempDir Path folder;

  Map<String, String> options(String clear) {
    KEY.save(folder.resolve("owner.key"));
    return Map.of("clear", clear, "keyFile", folder.resolve("owner.key").toString());
  }

  @Test
  void aDistributedSumMatchesSparkAndOneMachine() {
    String location = folder.resolve("pay").toString();
    Dataset<Row> records =
        SPARK
            .range(0, 200, 1, 5)
            .selectExpr(
                "CASE WHEN id % 7 > 0 THEN concat('t', id % 3) END AS team",
                "CAST(id % 11 - 5 AS INT) AS hours",
                "CAST(id * 13.07 - 900 AS DECIMAL(10, 2)) AS pay",
                "hash(id) AS other");
    UUID id = Audit.write(records, location, options("team,hours"));
    AuditQuery query = AuditQuery.TOTAL.where("hours <> 2").groupBy("team").weight("hours");
    Receipt receipt = Audit.sum(SPARK, location, query);

    AuditDataset dataset =
        AuditDataset.at(location, Path.of(Sessions.settings(SPARK).folder()), Map.of());
    assertThat(receipt.toBytes()).isEqualTo(dataset.sum(query).toBytes()).hasSizeLessThan(8000);
    assertThat(dataset.verify(KEY.publicKey(), query, receipt).dataset()).isEqualTo(id);
    assertThat(
            dataset.open(KEY, query, receipt).groups().stream()
                .map(
                    group ->
                        "[%s,%s,%s,%s]"
                            .formatted(
                                group.key().get(0),
                                group.count(),
                                List.copyOf(group.sums().values()).get(0),
                                List.copyOf(group.sums().values()).get(1))))
        .containsExactlyElementsOf(
            records
                .where("hours <> 2")
                .groupBy("team")
                .agg(
                    expr("count(*)"),
                    expr("sum(pay * hours)"),
                    expr("sum(CAST(other AS LONG) * hours)"))
                .orderBy("team")
                .collectAsList()
                .stream()
                .map(Row::toString)
                .toList());
  }

  @Test
  void aRetryThatSeesOtherDataCommitsOnlyItsOwn() {
    String location = folder.resolve("retried").toString();
    MapFunction<Long, Long> unsteady =
        row -> {
          int attempt = TaskContext.get().attemptNumber();
          if (attempt == 0 && row == 9) {
            throw new IllegalStateException("the first attempt fails");
          }
          return row + 1000L * attempt;
        };
    UUID id =
        Audit.write(
            SPARK.range(0, 10, 1, 1).map(unsteady, Encoders.LONG()).toDF("x"),
            location,
            options(""));
    Totals totals =
        AuditDataset.at(location, folder, Map.of())
            .withId(id)
            .open(KEY, AuditQuery.TOTAL, Audit.sum(SPARK, location, AuditQuery.TOTAL));
    assertThat(totals.groups().get(0).sums().values()).containsExactly(BigDecimal.valueOf(10_045));
  }
}
