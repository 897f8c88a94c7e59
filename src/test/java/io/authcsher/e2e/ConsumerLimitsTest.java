package io.authcsher.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.DeniedException;
import io.authcsher.lake.Rule;
import io.authcsher.lake.internal.protocol.asking.QueryClient;
import io.authcsher.lake.internal.protocol.asking.QueryStatus.State;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Restarts and abuse of the consumer's service. Each test has a service of its own. */
@Tag("heavy")
class ConsumerLimitsTest extends ConsumerFixture {
  @Test
  @Tag("slow")
  void aRestartLosesNoResultAndChargesNothingTwice() throws Exception {
    String carl = "carl";
    enrol(carl, Rule.privately(BigDecimal.TEN, "id"));
    UUID charged;
    UUID finished;
    UUID endless;
    UUID waiting;
    Server first = serve("restarted", "queries.running=1");
    try (first) {
      charged = run(first, carl, SUM);
      // The service is then as it would be had it died between the charge and the mark.
      try (Stream<Path> ends = Files.list(folder.resolve("restarted/ends"))) {
        Files.delete(ends.findFirst().orElseThrow());
      }
      finished = run(first, ANN, SUM);
      endless = startEndless(client(first, ANN));
      waiting = submit(client(first, ANN), "SELECT count(cost) FROM visits");
      List<ProcessHandle> drivers = first.process().children().toList();
      first.kill();
      assertThat(drivers).hasSize(1);
      drivers.get(0).onExit().join();
    }
    try (Server second = serve("restarted", "queries.running=1")) {
      assertThat(open(second, ANN, finished).head().getLong(0)).isEqualTo(TOTAL);
      QueryClient ann = client(second, ANN);
      assertThat(ann.cancel(endless).state()).isEqualTo(State.CANCELLED);
      ann.await(waiting, status -> {});
      assertThat(open(second, ANN, waiting).head().getLong(0)).isEqualTo(RECORDS);
      client(second, carl).await(charged, status -> {});
      assertThat(open(second, carl, charged).count()).isOne();
      assertThat(client(second, carl).tables().get(0).terms().get(0).budgetLeft())
          .isEqualByComparingTo("9");

      // An id that comes again after its result has left is a new query, with a charge of its own.
      client(second, carl).delete(charged);
      client(second, carl).submit(charged, SUM, Map.of());
      client(second, carl).await(charged, status -> {});
      assertThat(client(second, carl).tables().get(0).terms().get(0).budgetLeft())
          .isEqualByComparingTo("8");
    }
  }

  @Test
  @Tag("slow")
  void aQueryThatHangsOrKillsSparkCostsOnlyItsOwnApplicationItsAnswer() throws Exception {
    enrol("hanger", Rule.RECORDS);
    enrol("glutton", Rule.RECORDS);
    try (Server abused =
        serve("abused", "queries.time=60s", "queries.grace=5s", "spark.driver.memory=700m")) {
      String backtracking = "SELECT '%s' RLIKE '(.*a){40}b'".formatted("a".repeat(60));
      assertThatThrownBy(() -> run(abused, "hanger", backtracking))
          .hasMessageContaining("60 seconds");
      String doubling =
          "SELECT aggregate(array(0%s), 'xx', (text, n) -> text || text)"
              .formatted(", 0".repeat(28));
      UUID glutton = submit(client(abused, "glutton"), doubling);
      UUID innocent = submit(client(abused, ANN), SUM);
      assertThatThrownBy(() -> client(abused, "glutton").await(glutton, status -> {}))
          .hasMessageContaining("died twice");
      client(abused, ANN).await(innocent, status -> {});
      assertThat(open(abused, ANN, innocent).head().getLong(0)).isEqualTo(TOTAL);
      for (String barred : List.of("hanger", "glutton")) {
        assertThatThrownBy(() -> submit(client(abused, barred), "SELECT 1"))
            .isInstanceOf(DeniedException.class)
            .hasMessageContaining("had to restart Spark");
      }
    }
  }

  @Test
  @Tag("slow")
  void resultsInS3AreLimitedInSizeAndNumber() throws Exception {
    try (S3 s3 = S3.start(Files.createTempDirectory(folder, "s3"));
        Server small =
            serve(
                s3.path("results"),
                "s3.endpoint=" + s3.url(),
                "queries.result-size=20KB",
                "queries.scratch-size=2MB",
                "queries.kept=2")) {
      assertThatThrownBy(() -> run(small, ANN, "SELECT sha2(string(id), 512) FROM visits"))
          .hasMessageContaining("20480 bytes");
      assertThatThrownBy(
              () ->
                  run(
                      small,
                      ANN,
                      "SELECT count(DISTINCT md5(concat(a.id, b.id))) FROM visits a, visits b"))
          .hasMessageContaining("shuffles, spills and returns");
      UUID oldest = run(small, ANN, "SELECT 1");
      run(small, ANN, "SELECT 2");
      assertThatThrownBy(() -> run(small, ANN, "SELECT 3"))
          .hasMessageContaining("such as " + oldest);
      assertThat(open(small, ANN, oldest).head().getInt(0)).isOne();
      client(small, ANN).delete(oldest);
      assertThat(open(small, ANN, run(small, ANN, "SELECT 3")).head().getInt(0)).isEqualTo(3);
    }
  }
}
