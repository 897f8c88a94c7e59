package io.authcsher.lake.internal.home;

import static io.authcsher.lake.internal.text.Text.quote;
import static io.authcsher.lake.internal.text.Text.quoteAll;

import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.authority.Caller;
import io.authcsher.lake.internal.authority.Names;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.scheme.keys.Identity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files of a home folder. Each party has a folder with its own secrets and no others. */
public record HomeLayout(Path folder) {
  public static final String DEFAULT_NAME = "default";

  /** The companion schemes keep their keys, which no authority knows of, in these folders. */
  static final List<String> SCHEME_FOLDERS =
      Stream.of(Companion.values()).map(Companion::toString).toList();

  public Identity identity(Caller party) {
    return new Identity(folderOf(party.role()).resolve(party.name()));
  }

  /** Returns the parties of that role whose keys are here. */
  public List<Caller> parties(Role role) {
    try (Stream<Path> folders = Files.list(folderOf(role))) {
      return folders
          .map(path -> path.getFileName().toString())
          .filter(Names::isValid)
          .sorted()
          .map(name -> new Caller(role, name))
          .filter(party -> identity(party).exists())
          .toList();
    } catch (NoSuchFileException e) {
      return List.of();
    } catch (IOException e) {
      throw new AuthCsherException(
          "Could not read %s (%s). Check its permissions.".formatted(quote(folderOf(role)), e), e);
    }
  }

  public List<Caller> parties() {
    return Arrays.stream(Role.values()).flatMap(role -> parties(role).stream()).toList();
  }

  /**
   * Returns the party with that name. Without a name, it returns the only party of the role, or
   * else the one named default.
   */
  public Caller party(Role role, @Nullable String name) {
    List<Caller> here = parties(role);
    Caller wanted =
        name == null && here.size() == 1
            ? here.get(0)
            : new Caller(role, name == null ? DEFAULT_NAME : name);
    if (!here.contains(wanted)) {
      throw new InvalidInputException(
          "The home %s has the keys of no %s. Use that party's home, or restore it from a backup.%s"
              .formatted(
                  quote(folder),
                  name == null && here.isEmpty() ? role : wanted,
                  here.isEmpty()
                      ? ""
                      : " It has those of "
                          + quoteAll(here.stream().map(Caller::name).toList())
                          + "."));
    }
    return wanted;
  }

  Location lake() {
    return Location.of(folder.resolve("lake"));
  }

  Location seals() {
    return Location.of(folder.resolve("seals"));
  }

  Location state() {
    return Location.of(folder.resolve("authority"));
  }

  private Path folderOf(Role role) {
    return folder.resolve(role + "s");
  }
}
