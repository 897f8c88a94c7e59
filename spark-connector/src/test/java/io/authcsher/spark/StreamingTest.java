package io.authcsher.spark;

import static io.authcsher.spark.LocalSpark.SPARK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("heavy")
class StreamingTest {
  @TempDir Path folder;

  void runStream() throws Exception {
    SPARK
        .readStream()
        .schema("site string, x int")
        .csv(folder.resolve("in").toString())
        .writeStream()
        .format("authcsher")
        .option("partitionBy", "site")
        .option("bounds.x", "0..100")
        .option("checkpointLocation", folder.resolve("checkpoint").toString())
        .trigger(Trigger.AvailableNow())
        .start("stream")
        .awaitTermination();
  }

  @Test
  void aBatchThatIsRunAgainAfterACrashLandsOnce() throws Exception {
    Path in = Files.createDirectory(folder.resolve("in"));
    for (int batch = 0; batch < 2; batch++) {
      Files.writeString(in.resolve(batch + ".csv"), "a," + batch + "\nb,\n");
      runStream();
      // This is the state if the driver dies after the table's commit and before its own.
      Files.delete(folder.resolve("checkpoint/commits/" + batch));
      Files.delete(folder.resolve("checkpoint/commits/." + batch + ".crc"));
      runStream();
    }
    assertThat(LocalSpark.clear("stream").collectAsList())
        .containsExactlyInAnyOrder(
            RowFactory.create("a", 0),
            RowFactory.create("a", 1),
            RowFactory.create("b", null),
            RowFactory.create("b", null));
    assertThat(LocalSpark.HOME.resolve("lake/stream/data/default").toFile().list()).hasSize(4);
  }

  @Test
  void aContinuousTriggerIsRefused() {
    assertThatThrownBy(
            () ->
                SPARK
                    .readStream()
                    .format("rate")
                    .option("numPartitions", 1)
                    .load()
                    .select("value")
                    .writeStream()
                    .format("authcsher")
                    .option("checkpointLocation", folder.toString())
                    .trigger(Trigger.Continuous(500))
                    .start("continuous")
                    .awaitTermination(60_000))
        .hasStackTraceContaining("A continuous trigger cannot write exactly once");
  }
}
