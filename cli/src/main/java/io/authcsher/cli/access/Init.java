package io.authcsher.cli.access;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.cli.common.HomeOption;
import io.authcsher.cli.common.Subcommand;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.authority.Caller;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.home.HomeLayout;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.home.Setup;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "init",
    description =
        "Make a home folder with keys for every party or for one, or add a producer or an"
            + " application's key to a home.",
    footer = {
      "%nExamples:",
      "  authcsher init",
      "  authcsher init --application research --depth 5",
      "  authcsher init --role keeper --set authority=https://keys.example:8471"
    })
public final class Init extends Subcommand implements Runnable {
  @Mixin private final HomeOption home = new HomeOption();

  @Option(
      names = "--application",
      paramLabel = "NAME",
      description = "The application that gets a key. Default: default.")
  private @Nullable String application;

  @Option(
      names = "--depth",
      paramLabel = "N",
      description =
          "How many multiplications in a row the key allows. Default: 3, and in an application's"
              + " own home also a key of 12.")
  private @Nullable Integer chosenDepth;

  @Option(
      names = "--producer",
      paramLabel = "NAME",
      description = "Another producer to enrol in an existing home.")
  private @Nullable String producer;

  @Option(
      names = "--bootstrap",
      description = "Add a key that can bootstrap to an existing home. It takes 6 GB.")
  private boolean bootstrap;

  @Option(
      names = "--role",
      paramLabel = "ROLE",
      description =
          "Make a home for one party alone: authority, producer, keeper, consumer or application."
              + " It keeps the settings from --set.")
  private @Nullable String role;

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "What that party is called. Default: default.")
  private @Nullable String partyName;

  @Override
  public void run() {
    if (chosenDepth != null && (role != null || producer != null || bootstrap)) {
      throw new InvalidInputException(
          "--depth is for an application's ordinary key. Give it with --application, or alone.");
    }
    int depth = Objects.requireNonNullElse(chosenDepth, Setup.DEFAULT_DEPTH);
    if (role != null || partyName != null) {
      if (role == null || producer != null || application != null || bootstrap) {
        throw new InvalidInputException(
            "A home for one party takes --role, --name and --set. Add an application's keys once it"
                + " is enrolled.");
      }
      makeOwnHome(role);
    } else if (producer != null) {
      if (application != null || bootstrap) {
        throw new InvalidInputException("Give --producer alone. Add keys in another command.");
      }
      home.open().addProducer(producer);
      err()
          .printf(
              "Producer %s has its keys. Write as it with --set producer=%s.%n",
              quote(producer), producer);
    } else if (bootstrap) {
      String name = application != null ? application : Setup.DEFAULT_APPLICATION;
      home.open().addBootstrappingKey(name);
      err().printf("Application %s has a new key that can bootstrap.%n", quote(name));
    } else if (application != null && Files.exists(home.folder.resolve(Settings.FILE))) {
      // A consumer in another home cannot make a deeper key when a query needs one, so it is made
      // now.
      boolean apart = chosenDepth == null && !home.wiring().config().holdsAuthority();
      for (int each : apart ? List.of(depth, Setup.DEEP_QUERY_DEPTH) : List.of(depth)) {
        home.open().addKey(application, each);
        err().printf("Application %s has a new key of depth %s.%n", quote(application), each);
      }
    } else {
      Setup.createHome(
          home.settings(), application != null ? application : Setup.DEFAULT_APPLICATION, depth);
      err()
          .printf(
              "Made keys for every party in %s. Back that folder up: losing the keys loses the"
                  + " data.%n",
              quote(home.folder));
    }
  }

  private void makeOwnHome(String role) {
    if (role.equalsIgnoreCase("authority")) {
      Setup.createAuthority(home.settings());
      err()
          .println(
              "Made a key authority. Start it with 'authcsher serve keys', and run 'authcsher keys"
                  + " backup' as it grows: losing its keys loses the data.");
      return;
    }
    Caller party =
        new Caller(
            Arrays.stream(Role.values())
                .filter(known -> known.name().equalsIgnoreCase(role))
                .findFirst()
                .orElseThrow(
                    () ->
                        new InvalidInputException(
                            "--role must be authority, producer, keeper, consumer or"
                                + " application.")),
            Objects.requireNonNullElse(partyName, HomeLayout.DEFAULT_NAME));
    byte[] key = Setup.createParty(home.settings(), party);
    err()
        .println(
            "Made a signing key. Have the key authority's administrator run 'authcsher keys enrol'"
                + " with these words, which are no secret:");
    say("%s %s %s", party.role(), party.name(), HexFormat.of().formatHex(key));
  }
}
