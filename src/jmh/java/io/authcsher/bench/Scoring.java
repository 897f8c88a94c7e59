package io.authcsher.bench;

import io.authcsher.lake.Answer;
import io.authcsher.lake.Block;
import io.authcsher.lake.Field;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.WriteMode;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.protocol.formula.Curve;
import io.authcsher.lake.internal.protocol.formula.Forest;
import io.authcsher.lake.internal.protocol.formula.Linear;
import io.authcsher.lake.internal.protocol.formula.SoftStep;
import io.authcsher.lake.internal.protocol.value.Operators;
import io.authcsher.lake.internal.protocol.value.Value;
import io.authcsher.lake.internal.protocol.value.ValueCodec;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * The experiment of Akavia, Goldenberg, Oren and Vald: 16,384 samples of 46 features. An operation
 * is one sample.
 */
@Warmup(iterations = 1, time = 1)
@Measurement(iterations = 2, time = 1)
@SuppressWarnings("NullAway.Init") // JMH calls the setup
public class Scoring extends PerValue {
  private static final int SAMPLES = 16_384;
  private static final List<String> FEATURES =
      IntStream.range(0, 46).mapToObj(i -> "f" + i).toList();
  private static final Forest TREE = new Forest(List.of(fullTree(1)));

  private ScratchLake lake;
  private Operators operators;
  private List<Value> features;

  @Setup
  public void write() throws IOException {
    lake = new ScratchLake();
    lake.home().addKey("default", TREE.depth());
    Random random = new Random(1);
    List<Object[]> records =
        Stream.generate(() -> random.doubles(FEATURES.size(), -1, 1).boxed().toArray())
            .limit(SAMPLES)
            .toList();
    Map<String, String> options = new HashMap<>(Map.of("batched", "false"));
    FEATURES.forEach(
        name -> options.putAll(Map.of("bounds." + name, "-2..2", "nullable." + name, "false")));
    lake.home()
        .producer()
        .write(
            ScratchLake.TABLE,
            FEATURES.stream().map(name -> new Field(name, ValueType.DOUBLE)).toList(),
            WriteMode.APPEND,
            options,
            records);
    operators = new Operators(lake.wiring().registry(Role.CONSUMER).applications());
    features = retrieve();
  }

  @TearDown
  public void delete() throws IOException {
    lake.close();
  }

  @Benchmark
  @OperationsPerInvocation(SAMPLES)
  public List<Value> retrieve() {
    Block block =
        lake.home()
            .consumer()
            .read(
                ScratchLake.TABLE,
                FEATURES,
                Map.of("depth", Integer.toString(TREE.depth()), "precision", "approximate"))
            .toList()
            .get(0);
    return FEATURES.stream().map(name -> ValueCodec.read(block.encrypted(name).toBytes())).toList();
  }

  @Benchmark
  @OperationsPerInvocation(SAMPLES)
  public Value tree() {
    return operators.apply(TREE, features);
  }

  /** Runs from the share files to scores that the application has checked and decrypted. */
  @Benchmark
  @OperationsPerInvocation(SAMPLES)
  public List<Answer> verifiedTree() {
    return lake.wiring().opener("default").open(List.of(operators.apply(TREE, retrieve())));
  }

  @Benchmark
  @OperationsPerInvocation(SAMPLES)
  public Value dot() {
    return operators.apply(
        new Linear(new Random(1).doubles(FEATURES.size()).toArray(), 0), features);
  }

  @Benchmark
  @OperationsPerInvocation(SAMPLES)
  public Value sigmoid() {
    return operators.apply(new Curve.Sigmoid(31), features.subList(0, 1));
  }

  /** Returns a tree of depth 4, whose nodes are numbered as in a heap. */
  private static Forest.Node fullTree(int node) {
    return node >= 16
        ? new Forest.Leaf(node % 2)
        : new Forest.Split(
            3 * node, new SoftStep(node / 32.0, 8), fullTree(2 * node), fullTree(2 * node + 1));
  }
}
