package io.authcsher.bench;

import io.authcsher.lake.Encrypted;
import java.io.IOException;
import java.util.Map;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** Measures what {@link Retrieval} does, for records that each have tags of their own. */
@Warmup(iterations = 3, time = 10)
@Measurement(iterations = 3, time = 4)
@SuppressWarnings("NullAway.Init") // JMH calls the setup
public class Unbatched extends PerValue {
  private static final int RECORDS = 1 << 20;

  private ScratchLake lake;

  @Setup
  public void write() throws IOException {
    lake = new ScratchLake();
    long expected = lake.write(RECORDS, Map.of("batched", "false"), false);
    lake.check(sum(), expected);
  }

  @TearDown
  public void delete() throws IOException {
    lake.close();
  }

  @Benchmark
  @OperationsPerInvocation(RECORDS)
  public Encrypted sum() {
    return lake.sum(Map.of("view", "sums", "depth", "0", "precision", "approximate"));
  }
}
