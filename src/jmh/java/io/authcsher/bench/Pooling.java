package io.authcsher.bench;

import io.authcsher.pool.Pool;
import io.authcsher.pool.PoolKey;
import io.authcsher.pool.PoolLayout;
import io.authcsher.pool.PoolQuery;
import io.authcsher.pool.Scenario;
import io.authcsher.pool.internal.record.Padding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.file.PathUtils;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Searches of 100 templates of 1024 bits in a folder, half of them foreign. An operation is one
 * search.
 */
@Warmup(iterations = 2, time = 2)
@Measurement(iterations = 3, time = 2)
public class Pooling extends PerValue {
  static final int RECORDS = 100;

  private static final byte[] TEMPLATE = new byte[128];

  @State(Scope.Benchmark)
  @SuppressWarnings("NullAway.Init") // JMH calls the setup
  public abstract static class Asked {
    private Path folder;
    Pool pool;
    byte[] request;

    abstract PoolQuery query();

    abstract PoolLayout layout();

    @Setup
    public void fill() throws IOException {
      folder = Files.createTempDirectory("authcsher-bench");
      pool = Pool.at("pool", folder, Map.of()).create(layout());
      PoolKey key = PoolKey.generate();
      for (PoolKey requester : List.of(key, PoolKey.generate())) {
        pool.contributeTemplates(
            requester.publicKey(pool), Collections.nCopies(RECORDS / 2, TEMPLATE));
      }
      request = pool.ask(key, query());
    }

    @TearDown
    public void delete() throws IOException {
      PathUtils.deleteDirectory(folder);
    }
  }

  public static class Listed extends Asked {
    @Param({"KEY_PER_RECORD", "KEY_PER_REQUEST"})
    public Scenario scenario = Scenario.KEY_PER_REQUEST;

    @Override
    PoolQuery query() {
      return PoolQuery.distance(TEMPLATE).withScenario(scenario);
    }

    @Override
    PoolLayout layout() {
      return new PoolLayout(
          Byte.SIZE * TEMPLATE.length, List.of(), scenario == Scenario.KEY_PER_RECORD);
    }
  }

  public static class Compact extends Asked {
    @Param({"16", "32", "47", "64"})
    public int paddingBits;

    @Override
    PoolQuery query() {
      return PoolQuery.match(TEMPLATE, 300)
          .withFalseAcceptanceBits(paddingBits - Padding.bitLength(RECORDS - 1));
    }

    @Override
    PoolLayout layout() {
      return PoolLayout.templates(Byte.SIZE * TEMPLATE.length);
    }
  }

  @Benchmark
  public byte[] distances(Listed asked) {
    return asked.pool.search(asked.request);
  }

  @Benchmark
  @Warmup(iterations = 1, time = 1)
  @Measurement(iterations = 1, time = 1)
  public byte[] match(Compact asked) {
    return asked.pool.search(asked.request);
  }
}
