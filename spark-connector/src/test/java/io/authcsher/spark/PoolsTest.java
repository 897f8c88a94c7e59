package io.authcsher.spark;

import static io.authcsher.spark.LocalSpark.SPARK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.IntegrityException;
import io.authcsher.pool.Pool;
import io.authcsher.pool.PoolAnswer;
import io.authcsher.pool.PoolKey;
import io.authcsher.pool.PoolLayout;
import io.authcsher.pool.PoolQuery;
import io.authcsher.pool.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PoolsTest {
  static final PoolKey KEY = PoolKey.generate();
  static final byte[] PROBE = {0, 0};

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  @Tag("heavy")
  void tasksGiveWhatOneMachineGives(Scenario scenario) {
    Pool pool = Pool.at(folder.toString()).create(PoolLayout.templates(16).withRecordKeys());
    PoolQuery query = PoolQuery.distance(PROBE).withScenario(scenario);
    assertThat(KEY.open(Pools.search(SPARK, folder.toString(), pool.ask(KEY, query))))
        .isEqualTo(new PoolAnswer.Distance(OptionalInt.empty(), Map.of()));
    pool.contributeTemplates(
        KEY.publicKey(pool),
        IntStream.range(0, 10).mapToObj(i -> new byte[] {(byte) i, 7}).toList());
    if (scenario != Scenario.DETECT) {
      pool.contributeTemplates(PoolKey.generate().publicKey(pool), List.of(PROBE));
    }

    PoolAnswer answer = KEY.open(Pools.search(SPARK, folder.toString(), pool.ask(KEY, query)));

    assertThat(((PoolAnswer.Distance) answer).nearest()).hasValue(3);
    assertThat(answer).isEqualTo(KEY.open(pool.search(pool.ask(KEY, query))));
  }

  @Test
  void aTaskNamesADamagedRecord() throws IOException {
    Pool pool = Pool.at(folder.toString()).create(PoolLayout.templates(16));
    UUID id = pool.contributeTemplates(KEY.publicKey(pool), List.of(PROBE)).get(0);
    Files.writeString(folder.resolve("records/" + id + ".record"), "damaged");
    byte[] request = pool.ask(KEY, PoolQuery.distance(PROBE).withScenario(Scenario.DETECT));

    assertThatThrownBy(() -> Pools.search(SPARK, folder.toString(), request))
        .isInstanceOf(IntegrityException.class)
        .hasMessageContaining(id.toString());
  }
}
