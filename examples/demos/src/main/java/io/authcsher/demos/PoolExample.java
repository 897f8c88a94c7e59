package io.authcsher.demos;

import io.authcsher.cli.common.LocalSession;
import io.authcsher.cli.common.Subcommand;
import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.pool.ForeignRecordsException;
import io.authcsher.pool.Pool;
import io.authcsher.pool.PoolAnswer;
import io.authcsher.pool.PoolKey;
import io.authcsher.pool.PoolLayout;
import io.authcsher.pool.PoolQuery;
import io.authcsher.pool.Scenario;
import io.authcsher.spark.Pools;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Command;

/** Runs the two uses of Checri et al., on generated data, with the search in Spark. */
abstract class PoolExample extends Subcommand implements Callable<Integer> {
  private static final String POOL = "pool";

  final Random random = new Random(1);

  interface Server {
    PoolAnswer answer(PoolKey key, PoolQuery query);
  }

  abstract void run(Pool pool, Server server);

  @Override
  public Integer call() throws IOException {
    Path folder = Files.createTempDirectory("authcsher-example");
    try (SparkSession spark = LocalSession.start(Settings.of(folder))) {
      Pool pool = Pool.at(POOL, folder, Map.of());
      run(pool, (key, query) -> key.open(Pools.search(spark, POOL, pool.ask(key, query))));
      return 0;
    } finally {
      PathUtils.deleteDirectory(folder);
    }
  }

  static void requirePlain(PoolAnswer answer, PoolAnswer plain) {
    if (!answer.equals(plain)) {
      throw new AuthCsherException("An answer differs from the plain one. Report this as a bug.");
    }
  }

  @Command(
      name = "hospitals",
      description = "Pool indicators for two referral hospitals, which each get their own sums.")
  static final class Hospitals extends PoolExample {
    private static final int CONTRIBUTORS = 20;

    @Override
    void run(Pool pool, Server server) {
      pool.create(
          PoolLayout.numbers(
              List.of(
                  PoolLayout.Column.of("patients", 0, 63),
                  PoolLayout.Column.of("improved", 0, 63))));
      PoolKey north = PoolKey.generate();
      PoolKey south = PoolKey.generate();
      PoolAnswer.Sum forNorth = contribute(pool, north);
      PoolAnswer.Sum forSouth = contribute(pool, south);
      say(
          "1. %d hospitals each sent one indicator for North's study, and one for South's.",
          CONTRIBUTORS);
      say("2. North asks for the plain sum of the pool:");
      try {
        server.answer(north, PoolQuery.sum().withScenario(Scenario.DETECT));
        throw new AuthCsherException("Foreign records went unnoticed. Report this as a bug.");
      } catch (ForeignRecordsException detected) {
        say("   %s", String.valueOf(detected.getMessage()));
      }
      say("3. North asks for every record, and keeps those with a padding of zeros:");
      show(server.answer(north, PoolQuery.sum().withScenario(Scenario.KEY_PER_REQUEST)), forNorth);
      say("4. South asks for one compact answer, which shows no hospital's own numbers:");
      show(server.answer(south, PoolQuery.sum()), forSouth);
      say("Every answer equals the plain one, and the server never knew whose a record was.");
    }

    private PoolAnswer.Sum contribute(Pool pool, PoolKey study) {
      List<List<Integer>> indicators =
          random
              .ints(CONTRIBUTORS, 1, 64)
              .mapToObj(patients -> List.of(patients, patients * 2 / 3))
              .toList();
      pool.contributeNumbers(study.publicKey(pool), indicators);
      IntFunction<BigDecimal> sum =
          column -> BigDecimal.valueOf(indicators.stream().mapToInt(row -> row.get(column)).sum());
      return new PoolAnswer.Sum(
          CONTRIBUTORS, Map.of("patients", sum.apply(0), "improved", sum.apply(1)));
    }

    private void show(PoolAnswer answer, PoolAnswer.Sum plain) {
      requirePlain(answer, plain);
      PoolAnswer.Sum sum = (PoolAnswer.Sum) answer;
      say("   %d hospitals: %s", sum.count(), sum.sums());
    }
  }

  @Command(
      name = "doors",
      description = "Match biometric templates at a door, in a pool that all doors share.")
  static final class Doors extends PoolExample {
    private static final int BITS = 1024;
    private static final int THRESHOLD = 300;
    private static final int PER_DOOR = 20;

    @Override
    void run(Pool pool, Server server) {
      pool.create(PoolLayout.templates(BITS));
      PoolKey vault = PoolKey.generate();
      List<byte[]> atVault = Stream.generate(this::person).limit(PER_DOOR).toList();
      List<byte[]> atLobby = Stream.generate(this::person).limit(PER_DOOR).toList();
      pool.contributeTemplates(vault.publicKey(pool), atVault);
      pool.contributeTemplates(PoolKey.generate().publicKey(pool), atLobby);
      say(
          "1. %d people enrolled a template of %d bits at the vault, and %d at the lobby.",
          PER_DOOR, BITS, PER_DOOR);
      say("2. The vault scans three people, and gets one encrypted bit for each:");
      for (Map.Entry<String, byte[]> visitor :
          List.of(
              Map.entry("someone enrolled at the vault", atVault.get(0)),
              Map.entry("someone enrolled at the lobby", atLobby.get(0)),
              Map.entry("a stranger", person()))) {
        PoolAnswer answer =
            server.answer(vault, PoolQuery.match(scanOf(visitor.getValue()), THRESHOLD));
        requirePlain(answer, new PoolAnswer.Match(atVault.contains(visitor.getValue()), List.of()));
        say(
            "   %-30s %s",
            visitor.getKey(), ((PoolAnswer.Match) answer).matched() ? "opens" : "stays shut");
      }
      say("The server learned neither who stood at the door, nor which records are that door's.");
    }

    private byte[] person() {
      byte[] template = new byte[BITS / Byte.SIZE];
      random.nextBytes(template);
      return template;
    }

    /** A sensor gets about a tenth of the bits wrong. */
    private byte[] scanOf(byte[] template) {
      byte[] scan = template.clone();
      random
          .ints(BITS / 10, 0, BITS)
          .forEach(bit -> scan[bit / Byte.SIZE] ^= (byte) (1 << (bit % Byte.SIZE)));
      return scan;
    }
  }
}
