package io.authcsher.cli.access;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.cli.common.FormatOption;
import io.authcsher.cli.common.HomeOption;
import io.authcsher.cli.common.Subcommand;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.authority.Authority;
import io.authcsher.lake.internal.authority.Caller;
import io.authcsher.lake.internal.authority.KeyInfo;
import io.authcsher.lake.internal.authority.Party;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.home.Backup;
import io.authcsher.lake.internal.home.Config;
import io.authcsher.lake.internal.home.Rotation;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.scheme.keys.Passphrase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "keys",
    description = "Enrol and expel parties, and rotate, back up and restore keys.",
    subcommands = {
      Keys.Enrol.class,
      Keys.Expel.class,
      Keys.ListParties.class,
      Keys.Rotate.class,
      Keys.Rewrap.class,
      Keys.Save.class,
      Keys.Restore.class
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class Keys {
  abstract static class InHome extends Subcommand {
    @Mixin final HomeOption home = new HomeOption();
  }

  abstract static class OnParty extends InHome {
    @Parameters(
        index = "0",
        paramLabel = "ROLE",
        description = "producer, keeper, consumer or application.")
    private Role role;

    @Parameters(index = "1", paramLabel = "NAME")
    private String name;

    Caller party() {
      return new Caller(role, name);
    }
  }

  abstract static class OnBackup extends InHome {
    @Parameters(paramLabel = "FILE")
    Path file;

    @Option(
        names = "--passphrase-file",
        required = true,
        paramLabel = "FILE",
        description = "Holds the passphrase of the backup.")
    Path passphrase;
  }

  @Command(
      name = "enrol",
      aliases = "enroll",
      description =
          "In the authority's home: admit a party, with the words that its 'init' printed.")
  static final class Enrol extends OnParty implements Runnable {
    @Parameters(index = "2", paramLabel = "KEY")
    private String key;

    @Option(
        names = "--applications",
        split = ",",
        paramLabel = "NAME",
        description = "Those that a consumer may work for. Default: all.")
    private List<String> applications = new ArrayList<>();

    @Option(
        names = "--subject",
        paramLabel = "TEXT",
        description = "What an OIDC issuer calls a consumer.")
    private @Nullable String subject;

    @Override
    public void run() {
      home.config()
          .state()
          .enrol(
              party(),
              key.matches("\\p{XDigit}{64}") ? HexFormat.of().parseHex(key) : new byte[0],
              applications,
              subject);
      err()
          .printf(
              "Enrolled %s.%s%n",
              party(),
              party().role() == Role.APPLICATION
                  ? " It gets a key with: authcsher init --application " + party().name()
                  : "");
    }
  }

  @Command(
      name = "expel",
      description =
          "In the authority's home: shut a party out. It can be enrolled again under a new key.")
  static final class Expel extends OnParty implements Runnable {
    @Override
    public void run() {
      home.config().state().expel(party());
      err()
          .printf(
              "Expelled %s. It keeps any keys that it has fetched, until producers rotate them.%n",
              party());
    }
  }

  @Command(name = "list", description = "List the enrolled parties, with applications' keys.")
  static final class ListParties extends InHome implements Callable<Integer> {
    @Mixin private final FormatOption format = new FormatOption();

    @Override
    public Integer call() throws IOException {
      Authority authority = home.wiring().anyAuthority();
      format.output.print(
          out(),
          List.of("role", "name", "key", "notes"),
          Arrays.stream(Role.values())
              .flatMap(role -> authority.parties(role).stream())
              .map(
                  party ->
                      new Object[] {
                        party.caller().role().toString(),
                        party.caller().name(),
                        party.expelled()
                            ? "expelled"
                            : HexFormat.of().formatHex(party.currentKeys().get(0)),
                        notesOn(party, authority)
                      })
              .toList());
      return 0;
    }

    private static String notesOn(Party party, Authority authority) {
      if (party.caller().role() != Role.APPLICATION || party.expelled()) {
        return party.applications().isEmpty()
            ? ""
            : "works for " + String.join(", ", party.applications());
      }
      return authority.applicationKeys(party.caller().name()).stream()
          .filter(key -> key.status() != KeyInfo.Status.SUPERSEDED)
          .map(
              key ->
                  "depth "
                      + key.depth()
                      + (key.issued() ? " from the authority" : "")
                      + (key.status() == KeyInfo.Status.RETIRED ? " (retired)" : ""))
          .collect(Collectors.joining(", "));
    }
  }

  @Command(name = "rotate", description = "In a party's home: replace all of its keys.")
  static final class Rotate extends InHome implements Runnable {
    @Parameters(
        index = "0",
        paramLabel = "ROLE",
        description = "producer, keeper, consumer or application.")
    private Role role;

    @Parameters(
        index = "1",
        arity = "0..1",
        paramLabel = "NAME",
        description = "Default: the home's own.")
    private @Nullable String name;

    @Override
    public void run() {
      Caller party =
          name == null ? home.wiring().party(role) : home.config().home().party(role, name);
      Rotation.rotate(home.config(), party);
      err()
          .printf(
              "The %s has new keys. Replace any copies of its home.%s%n",
              party,
              role == Role.PRODUCER
                  ? " Move each table's files to them with 'authcsher rekey', and back the"
                      + " authority up."
                  : "");
    }
  }

  @Command(
      name = "rewrap",
      description = "In the authority's home: put its keys under another passphrase or KMS key.")
  static final class Rewrap extends InHome implements Runnable {
    @Option(
        names = "--passphrase-file",
        paramLabel = "FILE",
        description = "The file with the new passphrase.")
    private @Nullable Path passphrase;

    @Option(
        names = "--kms-key",
        paramLabel = "ID",
        description = "The new KMS key, as an id or an ARN.")
    private @Nullable String kmsKey;

    @Override
    public void run() {
      if ((passphrase == null) == (kmsKey == null)) {
        throw new InvalidInputException("Give either --passphrase-file or --kms-key.");
      }
      Map<String, String> changed =
          Map.of(
              "passphrase.file",
              passphrase == null ? "" : passphrase.toAbsolutePath().toString(),
              "kms.key",
              Objects.requireNonNullElse(kmsKey, ""));
      Map<String, String> all = new HashMap<>(home.settings().overrides());
      all.putAll(changed);
      home.config()
          .state()
          .keyring()
          .rewrap(
              Config.load(new Settings(home.settings().folder(), all)).protection(),
              new Settings(home.settings().folder(), changed)::save);
      err()
          .println(
              "The keys are rewrapped, and the home's settings say so. Restart the key authority's"
                  + " replicas.");
    }
  }

  @Command(
      name = "backup",
      description =
          "Save a home's keys and settings, and any authority's state, in one encrypted file."
              + " Tables are not in it.")
  static final class Save extends OnBackup implements Runnable {
    @Override
    public void run() {
      Backup.write(home.config(), file, Passphrase.read(passphrase));
      err().printf("Saved the keys in %s. Keep its passphrase elsewhere.%n", quote(file));
    }
  }

  @Command(
      name = "restore",
      description = "Make a home from a backup. Settings from --set replace the saved ones.")
  static final class Restore extends OnBackup implements Runnable {
    @Override
    public void run() {
      Backup.restore(home.settings(), file, Passphrase.read(passphrase));
      err()
          .printf(
              "Restored the keys to %s. A restored authority knows nothing of what happened after"
                  + " the backup.%n",
              quote(home.folder));
    }
  }
}
