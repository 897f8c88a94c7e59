package io.authcsher.spark;

import static io.authcsher.spark.LocalSpark.SPARK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.InvalidInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Pins what typical queries disclose. A golden file has a query, its option release, a blank line,
 * and then the explanation or the refusal.
 */
class DisclosureTest {
  @BeforeAll
  static void store() {
    Queries.store(
        "staff",
        SPARK.sql(
            """
            SELECT * FROM VALUES (1, 'red', 40, 52000.00, -1.5, 34, 'clerk'), (2, 'blue', 20, 48000.00, NULL, 61, 'chief')
              AS t(id, team, hours, salary, bonus, age, job)
            """),
        Map.of(
            "clear",
            "id,team,hours",
            "categories.job",
            "clerk,chief",
            "buckets.age",
            "18,60",
            "bounds.salary",
            "0..99999"));
  }

  @Test
  void aCompiledFrameIsNotExplainedAsClear() {
    Dataset<Row> compiled = AuthCsher.sql(SPARK, "SELECT sum(salary) FROM staff", Queries.DEFAULT);
    assertThatThrownBy(() -> AuthCsher.explain(compiled))
        .hasMessageContaining("before it is compiled");
  }

  static List<Path> goldenFiles() throws IOException {
    try (Stream<Path> files = Files.list(Path.of("src/test/resources/disclosure"))) {
      return files.sorted().toList();
    }
  }

  @ParameterizedTest
  @MethodSource("goldenFiles")
  void isAsPinned(Path golden) throws IOException {
    List<String> lines = Files.readAllLines(golden);
    String told;
    try {
      String release = lines.get(1).substring("release=".length());
      told = AuthCsher.explain(SPARK, lines.get(0), Map.of("release", release));
    } catch (InvalidInputException refusal) {
      told = "Refused: " + refusal.getMessage();
    }
    Path today =
        Files.createDirectories(Path.of("target/disclosure")).resolve(golden.getFileName());
    Files.write(today, List.of(lines.get(0), lines.get(1), "", told));
    assertThat(today)
        .as("if the change is meant, copy it over the golden file")
        .hasSameTextualContentAs(golden);
  }
}
