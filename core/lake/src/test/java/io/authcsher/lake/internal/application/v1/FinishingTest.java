package io.authcsher.lake.internal.application.v1;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.TestLake;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.protocol.result.ResultRows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Release 0.1.0 wrote the stored steps, for {@code SELECT g, avg(x) a FROM t GROUP BY g HAVING
 * sum(x) > 13 ORDER BY a DESC LIMIT 1 OFFSET 1}.
 */
class FinishingTest {
  private static final Path STORED = Path.of("src/test/resources/finishing-0.1.0.json");

  @Test
  void storedStepsFilterSortAndLimit(@TempDir Path folder) throws IOException {
    ResultRows groups =
        new ResultRows(
            Stream.of("g", "count", "cast", "sum_x")
                .map(name -> new ResultRows.Heading(name, ValueType.LONG, false))
                .toList(),
            LongStream.range(0, 4).mapToObj(g -> new Object[] {g, 3L, 13L, 12 + 3 * g}).toList(),
            Instant.EPOCH,
            Files.readString(STORED));
    List<String> warnings = new ArrayList<>();
    ResultRows answer =
        new TestLake(folder).wiring.opener(null).finishedRows(groups, false, warnings::add);
    assertThat(answer.columns()).extracting(ResultRows.Heading::name).containsExactly("g", "a");
    assertThat(answer.rows()).containsExactly(new Object[] {2L, 6.0});
    assertThat(warnings).isEmpty();
  }

  @Test
  void anUnknownStepIsDamage() throws IOException {
    String changed = Files.readString(STORED).replace("DIVIDE", "LAUNCH");
    assertThatThrownBy(() -> Finishing.read(changed)).hasMessageContaining("damaged");
  }
}
