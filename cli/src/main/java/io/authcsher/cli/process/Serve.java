package io.authcsher.cli.process;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.cli.common.ExitStatus;
import io.authcsher.cli.common.HomeOption;
import io.authcsher.cli.common.KeyOption;
import io.authcsher.cli.common.Subcommand;
import io.authcsher.dataflow.internal.owner.OwnerKey;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.authority.state.State;
import io.authcsher.lake.internal.common.codec.Options;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.home.Companion;
import io.authcsher.lake.internal.home.Setup;
import io.authcsher.lake.internal.protocol.wire.Service;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "serve",
    description = "Run a party as a service.",
    subcommands = {
      Serve.KeeperRole.class,
      Serve.KeysRole.class,
      Serve.ConsumerRole.class,
      Serve.TrustedRole.class
    })
public final class Serve {
  abstract static class AnyRole extends Subcommand {
    @Option(
        names = "--port",
        paramLabel = "N",
        description =
            "Default: 8470 for a keeper, 8471 for a key authority, 8472 for a trusted module, 8473"
                + " for a consumer. With 0, any free one.")
    private @Nullable Integer port;

    @Option(
        names = "--address",
        paramLabel = "ADDRESS",
        description = "Default: 127.0.0.1. Any other needs TLS.")
    private @Nullable String address;

    @Option(
        names = "--certificate",
        paramLabel = "PEM",
        description = "The certificate chain for TLS.")
    private @Nullable Path certificate;

    @Option(names = "--private-key", paramLabel = "PEM", description = "The certificate's key.")
    private @Nullable Path privateKey;

    @Option(names = "--access-log", paramLabel = "FILE", description = "Default: standard error.")
    private @Nullable Path accessLog;

    @Option(
        names = "--option",
        paramLabel = "KEY=VALUE",
        description = "A Spring Boot setting, such as authcsher.limits.requests.")
    private Map<String, String> options = new LinkedHashMap<>();

    @Mixin final HomeOption home = new HomeOption();

    int serve(Service service, Map<String, String> own) throws InterruptedException {
      if ((certificate == null) != (privateKey == null)) {
        throw new InvalidInputException("Give --certificate and --private-key together.");
      }
      if (service == Service.TRUSTED && accessLog != null) {
        throw new InvalidInputException(
            "A trusted module keeps no access log. Leave --access-log out.");
      }
      Map<String, String> settings = new LinkedHashMap<>(options);
      BiConsumer<String, @Nullable Object> set =
          (name, value) ->
              Optional.ofNullable(value).ifPresent(given -> settings.put(name, given.toString()));
      home.settings()
          .overrides()
          .forEach((name, value) -> settings.put("authcsher." + name, value));
      settings.putAll(own);
      set.accept("server.port", port);
      set.accept("server.address", address);
      set.accept("server.ssl.certificate", certificate);
      set.accept("server.ssl.certificate-private-key", privateKey);
      set.accept("authcsher.access.log", accessLog);
      try (ServiceProcess process = ServiceProcess.start(service, home.folder, settings)) {
        say("The %s is listening on %s", service, process.url());
        return process.waitFor() == 0 ? 0 : ExitStatus.FAILURE;
      }
    }
  }

  @Command(
      name = "keeper",
      description = "Serve the tables under the home's roots, encrypted, to consumers with grants.")
  static final class KeeperRole extends AnyRole implements Callable<Integer> {
    @Option(
        names = "--root",
        paramLabel = "PATH",
        description = "A folder or S3 prefix to serve, in place of the setting 'roots'.")
    private List<String> roots = new ArrayList<>();

    @Override
    public Integer call() throws InterruptedException {
      // Checking the home here reports a wrong one as bad input, and not as a failed start.
      home.wiring().party(Role.KEEPER);
      return serve(
          Service.KEEPER,
          roots.isEmpty()
              ? Map.of()
              : Map.of(
                  "authcsher.roots",
                  Options.join(roots.stream().map(root -> Location.parse(root).text()).toList())));
    }
  }

  @Command(
      name = "keys",
      description = "Run the key authority: enrolments, keys, grants, table heads and retirements.")
  static final class KeysRole extends AnyRole implements Callable<Integer> {
    @Override
    public Integer call() throws InterruptedException {
      State state = home.config().state();
      Setup.requireWrapped(home.config());
      state.keyring().masters();
      return serve(Service.AUTHORITY, Map.of());
    }
  }

  @Command(
      name = "consumer",
      description = "Run the SQL that enrolled applications send, and keep their signed results.")
  static final class ConsumerRole extends AnyRole implements Callable<Integer> {
    @Option(
        names = "--master",
        paramLabel = "URL",
        description = "Spark's master. Default: local[*].")
    private @Nullable String master;

    @Option(
        names = "--conf",
        paramLabel = "KEY=VALUE",
        description = "A setting of Spark's, such as spark.driver.memory=8g.")
    private Map<String, String> spark = new LinkedHashMap<>();

    @Option(
        names = "--results",
        paramLabel = "PATH",
        description =
            "A folder or S3 prefix for queries and results. Default: results/ in the home.")
    private @Nullable String results;

    @Override
    public Integer call() throws InterruptedException {
      // Checking the home here reports a wrong one as bad input, and not as a failed start.
      home.wiring().tableReader();
      Map<String, String> own = new LinkedHashMap<>();
      spark.forEach(
          (name, value) -> {
            if (!name.startsWith("spark.")) {
              throw new InvalidInputException(
                  "%s is no setting of Spark's. Start it with 'spark.', or give it to --option."
                      .formatted(quote(name)));
            }
            own.put("authcsher." + name, value);
          });
      if (master != null) {
        own.put("authcsher.spark.master", master);
      }
      if (results != null) {
        own.put("authcsher.results", Location.parse(results).text());
      }
      return serve(Service.CONSUMER, own);
    }
  }

  @Command(
      name = "trusted",
      description = "Run the owner's trusted module, for 'authcsher dataflow'. It is no enclave.")
  static final class TrustedRole extends AnyRole implements Callable<Integer> {
    @Mixin private final KeyOption key = new KeyOption(Companion.DATAFLOW);

    @Override
    public Integer call() throws InterruptedException {
      Path file = key.in(home);
      // Reading the key here reports a wrong one as bad input, and not as a failed start.
      OwnerKey.load(file);
      return serve(Service.TRUSTED, Map.of("authcsher.dataflow.key", file.toString()));
    }
  }
}
