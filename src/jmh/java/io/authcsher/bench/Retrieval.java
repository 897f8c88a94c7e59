package io.authcsher.bench;

import io.authcsher.lake.Block;
import io.authcsher.lake.Consumer;
import io.authcsher.lake.Encrypted;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/** Keeper and consumer in one process: from the share file to a stored seal and ciphertexts. */
@Warmup(iterations = 3, time = 8)
@Measurement(iterations = 3, time = 4)
@SuppressWarnings("NullAway.Init") // JMH calls the setup
public class Retrieval extends PerValue {
  @Param({"avx512-ifma", "avx512", "avx2"})
  public String engine = "fastest";

  private ScratchLake lake;
  private Consumer consumer;

  @Setup
  public void write() throws IOException {
    lake = new ScratchLake();
    lake.useEngine(engine);
    consumer = lake.home().consumer();
    long expected = lake.write(VALUES, Map.of(), false);
    lake.check(sum(), expected);
  }

  @TearDown
  public void delete() throws IOException {
    lake.close();
  }

  @Benchmark
  @OperationsPerInvocation(VALUES)
  public Encrypted sum() {
    return consumer.sum(read("sums").map(block -> block.encrypted("x")));
  }

  /** Every row becomes a ciphertext of its own, as in the baseline. */
  @Benchmark
  @OperationsPerInvocation(VALUES)
  @Warmup(iterations = 1, time = 8)
  @Measurement(iterations = 1, time = 4)
  public void blocks(Blackhole sink) {
    read("blocks").forEach(sink::consume);
  }

  private Stream<Block> read(String view) {
    return consumer.read(
        ScratchLake.TABLE,
        List.of("x"),
        Map.of("view", view, "depth", "0", "precision", "approximate"));
  }
}
