package io.authcsher.bench;

import io.authcsher.lake.Appender;
import io.authcsher.lake.Encrypted;
import io.authcsher.lake.Field;
import io.authcsher.lake.ValueType;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** Work on few records. An operation is one record. */
@Warmup(iterations = 1, time = 3)
@Measurement(iterations = 2, time = 2)
@SuppressWarnings("NullAway.Init") // JMH calls the setup
public class SmallJobs extends PerValue {
  private static final int MILLION = 1_000_000;
  private static final int PICKS = 1000;
  private static final int APPENDS = 100;

  private ScratchLake lake;
  private String keys;

  @Setup
  public void write() throws IOException {
    lake = new ScratchLake();
    lake.write(MILLION, Map.of("batched", "false", "index", "id"), true);
    keys =
        new Random(1)
            .ints(0, MILLION)
            .distinct()
            .limit(PICKS)
            .mapToObj(Integer::toString)
            .collect(Collectors.joining(","));
  }

  @TearDown
  public void delete() throws IOException {
    lake.close();
  }

  @Benchmark
  @OperationsPerInvocation(PICKS)
  public Encrypted pick() {
    return lake.sum(Map.of("keys", keys, "depth", "0", "precision", "approximate"));
  }

  @Benchmark
  @OperationsPerInvocation(APPENDS)
  public String append() {
    String table = UUID.randomUUID().toString();
    lake.home().producer().create(table, List.of(new Field("x", ValueType.INT)), Map.of());
    Appender appender = lake.home().producer().appender(table);
    IntStream.range(0, APPENDS).forEach(appender::append);
    return table;
  }

  @Benchmark
  @OperationsPerInvocation(APPENDS)
  public int appendAndRewrite() {
    return lake.home().producer().upkeep(append()).rewrite();
  }
}
