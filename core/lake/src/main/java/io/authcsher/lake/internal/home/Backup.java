package io.authcsher.lake.internal.home;

import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;
import static io.authcsher.lake.internal.common.codec.Codecs.map;
import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.authority.state.Keyring;
import io.authcsher.lake.internal.authority.state.State;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.store.LocalStore;
import io.authcsher.lake.internal.common.store.Store;
import io.authcsher.lake.internal.scheme.keys.KeyFiles;
import io.authcsher.lake.internal.scheme.keys.Passphrase;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * All the keys that a home holds, with its settings and any key authority's state, but no tables.
 */
public final class Backup {
  private static final String SETTINGS = "settings";
  private static final String MASTERS = "masters";
  private static final String STATE = "state/";
  private static final String PARTIES = "parties/";
  private static final int MAX_KEY_FILE_BYTES = 64 << 20;

  // A home may be restored anywhere, so its folder is stored empty.
  private static final Codec<Settings> SETTINGS_CODEC =
      Codec.object(
          (settings, out) ->
              out.put("folder", TEXT, "").put("overrides", map(TEXT), settings.overrides()),
          in -> new Settings("", in.get("overrides", map(TEXT))));

  private Backup() {}

  /** Master keys go in unwrapped, so that the backup outlives a lost KMS key. */
  public static void write(Config config, Path file, Passphrase passphrase) {
    Path unfinished =
        file.resolveSibling(file.getFileName() + LocalStore.UNFINISHED + UUID.randomUUID());
    try {
      try (FileChannel out =
          FileChannel.open(
              unfinished,
              Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE),
              PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")))) {
        Archive.write(Channels.newOutputStream(out), passphrase, sink -> export(config, sink));
        out.force(true);
        Files.move(unfinished, file);
      } finally {
        Files.deleteIfExists(unfinished);
      }
    } catch (FileAlreadyExistsException e) {
      throw new InvalidInputException(
          "%s exists, and backups are never overwritten. Choose another name."
              .formatted(quote(file)));
    } catch (IOException | UncheckedIOException e) {
      throw new AuthCsherException(
          "Could not write %s (%s). Check the path and the free space.".formatted(quote(file), e),
          e);
    }
  }

  /**
   * Restores a backup into a home without keys. Settings that are given override those in the
   * backup.
   */
  public static void restore(Settings target, Path file, Passphrase passphrase) {
    Map<String, byte[]> described = new HashMap<>();
    read(
        file,
        passphrase,
        (name, bytes) -> {
          if (name.equals(SETTINGS) || name.equals(MASTERS)) {
            described.put(name, bytes);
          }
        });
    Settings settings =
        new Settings(
            target.folder(),
            target.over(
                Format.BACKUP
                    .readJson(described.getOrDefault(SETTINGS, new byte[0]), SETTINGS_CODEC)
                    .overrides()));
    Config config = new Config(new HomeLayout(Path.of(target.folder())), settings.overrides());
    Setup.claim(config.home().folder());
    Runnable fill =
        () ->
            read(
                file,
                passphrase,
                (name, bytes) -> {
                  if (name.startsWith(STATE)) {
                    config.stateStore().createFresh(name.substring(STATE.length()), bytes);
                  } else if (name.startsWith(PARTIES)) {
                    KeyFiles.create(
                        config.home().folder().resolve(name.substring(PARTIES.length())), bytes);
                  }
                });
    if (described.containsKey(MASTERS)) {
      State.create(
          config.stateStore(),
          config.protection(),
          Format.BACKUP.readJson(described.get(MASTERS), Keyring.MASTERS),
          fill);
    } else {
      fill.run();
    }
    settings.save();
  }

  private static void export(Config config, BiConsumer<String, byte[]> sink) {
    sink.accept(SETTINGS, SETTINGS_CODEC.toBytes(new Settings("", config.settings())));
    if (config.holdsAuthority()) {
      config.state().export((name, bytes) -> sink.accept(STATE + name, bytes));
      sink.accept(MASTERS, Keyring.MASTERS.toBytes(config.state().keyring().masters()));
    }
    Store home = new LocalStore(config.home().folder());
    Stream<String> parties =
        config.home().parties().stream()
            .map(
                party ->
                    config
                        .home()
                        .folder()
                        .relativize(config.home().identity(party).folder())
                        .toString());
    for (String folder : Stream.concat(parties, HomeLayout.SCHEME_FOLDERS.stream()).toList()) {
      home.list(folder)
          .forEach(
              name ->
                  home.read(folder + "/" + name, 0, MAX_KEY_FILE_BYTES)
                      .ifPresent(bytes -> sink.accept(PARTIES + folder + "/" + name, bytes)));
    }
  }

  private static void read(Path file, Passphrase passphrase, BiConsumer<String, byte[]> sink) {
    try (InputStream in = Files.newInputStream(file)) {
      Archive.read(in, passphrase::stretch, sink);
    } catch (IOException e) {
      throw new InvalidInputException(
          "Could not read %s (%s). Check the path.".formatted(quote(file), e));
    }
  }
}
