package io.authcsher.demos;

import static java.util.Objects.requireNonNull;

import io.authcsher.cli.common.Subcommand;
import io.authcsher.cli.input.InputOptions;
import io.authcsher.cli.process.ServiceProcess;
import io.authcsher.dataflow.Compilation;
import io.authcsher.dataflow.DataflowClient;
import io.authcsher.dataflow.DataflowKey;
import io.authcsher.dataflow.DataflowServer;
import io.authcsher.dataflow.TrustedModule;
import io.authcsher.dataflow.internal.server.Arguments;
import io.authcsher.demos.programs.Checkout;
import io.authcsher.demos.programs.Network;
import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.internal.home.Companion;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.protocol.wire.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.io.file.PathUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/**
 * Runs the two applications of Fischer, Fuhry, Kerschbaum and Bodden, with a trusted module in a
 * process of its own.
 */
abstract class DataflowExample extends Subcommand implements Callable<Integer> {
  abstract void show(DataflowKey key, TrustedModule module);

  @Override
  public Integer call() throws IOException {
    Path folder = Files.createTempDirectory("authcsher-example");
    try {
      DataflowKey key = DataflowKey.generate();
      key.save(Companion.DATAFLOW.defaultKey(Settings.of(folder)));
      try (ServiceProcess module =
          ServiceProcess.start(Service.TRUSTED, folder, Map.of("server.port", "0"))) {
        show(key, TrustedModule.at(module.url(), null));
      }
      return 0;
    } finally {
      PathUtils.deleteDirectory(folder);
    }
  }

  byte[] compile(DataflowKey key, Class<?> holder, String method) {
    Compilation compiled = Compilation.of(key, holder, method);
    say(
        "1. Compiled %s.%s from its class file. It reveals the branches at %s.",
        holder.getSimpleName(), method, String.join(" and ", compiled.revealedBranches()));
    return compiled.program();
  }

  static List<Object> run(DataflowClient client, DataflowServer server, List<double[]> rows) {
    List<byte[]> inputs = rows.stream().map(row -> client.encrypt((Object) row)).toList();
    List<byte[]> results = server.run(inputs);
    return IntStream.range(0, rows.size())
        .mapToObj(at -> client.open(DataflowClient.idOf(inputs.get(at)), results.get(at)))
        .toList();
  }

  @Command(
      name = "checkout",
      description = "Apply protected discounts to encrypted shopping carts.")
  static final class Carts extends DataflowExample {
    @Override
    void show(DataflowKey key, TrustedModule module) {
      byte[] program = compile(key, Checkout.class, "total");
      DataflowClient client = DataflowClient.of(key, program);
      DataflowServer server = new DataflowServer(program, null, module);
      List<double[]> carts =
          List.of(
              new double[] {19.99, 80.01},
              new double[] {199.5, 100.5},
              new double[] {400, 349.9, 250.1});
      say(
          "2. A server that sees no price, threshold or rate totals three carts, and the client"
              + " verifies each:");
      Iterator<Object> totals = run(client, server, carts).iterator();
      carts.forEach(
          cart ->
              say(
                  "   %-22s costs %7.2f; in the clear %7.2f",
                  Arrays.toString(cart), (Double) totals.next(), Checkout.total(cart)));

      say("3. The server puts in a price from another cart:");
      Arguments cart = Arguments.read(client.encrypt((Object) carts.get(0)));
      byte[] foreign = Arguments.read(client.encrypt((Object) carts.get(1))).ciphertexts().get(0);
      try {
        server.run(
            List.of(
                new Arguments(cart.header(), List.of(foreign, cart.ciphertexts().get(1)))
                    .toBytes()));
      } catch (IntegrityException refusal) {
        say("   %s", String.valueOf(refusal.getMessage()));
        return;
      }
      throw new AuthCsherException("The changed cart was accepted. Report this as a bug.");
    }
  }

  @Command(
      name = "network",
      description = "Classify encrypted samples with a neural network whose weights are encrypted.")
  static final class Classifier extends DataflowExample {
    @Mixin private final SampleFile file = new SampleFile();

    @Mixin private final InputOptions input = new InputOptions();

    @Override
    void show(DataflowKey key, TrustedModule module) {
      Samples samples = file.read(input, err()).orElseGet(() -> Samples.generated(300, 30));
      byte[] program = compile(key, Network.class, "scores");
      List<double[]> features = samples.normalised();
      Map<Boolean, List<Integer>> byUse =
          IntStream.range(0, features.size())
              .boxed()
              .collect(Collectors.partitioningBy(at -> at % 10 < 3));
      List<Integer> tested = requireNonNull(byUse.get(true));
      Training trained = Training.of(features, samples.labels(), requireNonNull(byUse.get(false)));
      byte[] weights = DataflowClient.of(key, program).store(trained.first(), trained.second());
      say(
          "2. Trained %d weights on 70%% of the samples, and encrypted them once.",
          trained.first().length + trained.second().length);

      List<Object> scores =
          run(
              DataflowClient.of(key, program).withStored(weights),
              new DataflowServer(program, weights, module),
              tested.stream().map(features::get).toList());
      int agreeing = 0;
      int right = 0;
      for (int at = 0; at < tested.size(); at++) {
        double[] opened = (double[]) scores.get(at);
        double[] plain =
            Network.scores(features.get(tested.get(at)), trained.first(), trained.second());
        agreeing += (opened[1] > opened[0]) == (plain[1] > plain[0]) ? 1 : 0;
        right += (opened[1] > opened[0]) == (samples.labels().get(tested.get(at)) == 1) ? 1 : 0;
      }
      say(
          "3. The verified scores agree with the plain network on %d of %d test samples, and %d are"
              + " classified rightly.",
          agreeing, tested.size(), right);
    }
  }
}
