package io.authcsher.lake;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * Leaves a home as a rejection does that cannot reach the authority. The script
 * compatibility/record runs this.
 */
class InterruptedVerdictRecorder {
  @Test
  void record() throws IOException {
    Path folder = Path.of(System.getProperty("record"));
    TestLake lake = new TestLake(folder, Home.open(folder));
    Consumer consumer =
        lake.consumer(
            CheatingKeeper.forging(lake, (request, wire) -> wire.get(0).addToSlot(0, 0.1)));
    Encrypted forged =
        consumer.sum(
            consumer
                .read("vacuumed", List.of("age"), Map.of())
                .map(block -> block.encrypted("age")));
    Path retirements =
        Files.createSymbolicLink(
            folder.resolve("authority/retirements"), folder.resolve("unmounted"));
    assertThatThrownBy(() -> lake.open(forged)).hasMessageContaining("Could not write");
    Files.delete(retirements);
  }
}
