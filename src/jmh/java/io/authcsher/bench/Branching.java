package io.authcsher.bench;

import io.authcsher.dataflow.Compilation;
import io.authcsher.dataflow.internal.owner.Client;
import io.authcsher.dataflow.internal.program.Ticket;
import io.authcsher.dataflow.internal.server.Arguments;
import io.authcsher.dataflow.internal.server.Outcome;
import io.authcsher.dataflow.internal.server.ProgramFile;
import io.authcsher.dataflow.internal.server.Runner;
import io.authcsher.dataflow.internal.trusted.Checker;
import io.authcsher.dataflow.internal.trusted.Ledger;
import io.authcsher.demos.programs.Checkout;
import io.authcsher.demos.programs.Network;
import io.authcsher.lake.internal.common.crypto.Secret;
import java.util.List;
import java.util.Random;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * One run of a compiled program, by server and trusted module in one process. An operation is one
 * run.
 */
@Warmup(iterations = 2, time = 6)
@Measurement(iterations = 1, time = 3)
@SuppressWarnings("NullAway.Init") // JMH calls the setup
public class Branching extends PerValue {
  private static final int FEATURES = 30;

  @Param({"checkout10", "checkout100", "network"})
  public String program = "";

  private Runner runner;
  private Arguments input;
  private int calls;

  /** JMH prints the field. */
  @State(Scope.Thread)
  @AuxCounters(AuxCounters.Type.EVENTS)
  public static class Counts {
    public int trustedCalls;
  }

  @Setup
  public void compile() {
    Random random = new Random(1);
    Secret key = Secret.generate();
    boolean network = program.equals("network");
    ProgramFile file =
        new io.authcsher.dataflow.internal.compiler.Compiler(
                ClassLoader.getSystemClassLoader(), io.authcsher.dataflow.Secret.class)
            .compile(
                key,
                (network ? Network.class : Checkout.class).getName(),
                network ? "scores" : "total",
                Compilation.DEFAULT_SCALE)
            .program();
    Client client = new Client(key, file);
    Arguments stored =
        network
            ? client.store(
                List.of(
                    random.doubles(Network.HIDDEN * (FEATURES + 1L), -1, 1).toArray(),
                    random.doubles(Network.CLASSES * (Network.HIDDEN + 1L), -1, 1).toArray()))
            : null;
    // A cart comes to between the thresholds, which takes the most calls.
    int count = network ? FEATURES : Integer.parseInt(program.replace("checkout", ""));
    input =
        client.encrypt(
            List.of(
                random
                    .doubles(count, network ? -1 : 300.0 / count, network ? 1 : 400.0 / count)
                    .toArray()),
            stored,
            1,
            Ticket.Position.alone());
    Checker module = new Checker(key, new Forgetful());
    runner =
        new Runner(
            file,
            file.load(),
            stored,
            (data, batch) -> {
              calls++;
              return module.answer(data, batch);
            });
  }

  @Benchmark
  public List<Outcome> run(Counts counts) {
    calls = 0;
    List<Outcome> outcomes = runner.run(List.of(input));
    counts.trustedCalls = calls;
    return outcomes;
  }

  /** Lets one input run again and again, so that encrypting it is not measured. */
  private static final class Forgetful implements Ledger {
    @Override
    public boolean add(String entry) {
      return true;
    }

    @Override
    public boolean contains(String entry) {
      return false;
    }
  }
}
