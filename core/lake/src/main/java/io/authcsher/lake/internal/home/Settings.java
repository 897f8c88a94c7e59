package io.authcsher.lake.internal.home;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.codec.KnownOption;
import io.authcsher.lake.internal.common.store.S3aSettings;
import java.io.IOException;
import java.io.Reader;
import java.io.Serializable;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;

/**
 * Holds a home's folder, the settings that override its own, and a Spark session's settings for S3.
 * It holds none of the home's keys.
 */
public record Settings(String folder, Map<String, String> overrides, S3aSettings s3a)
    implements Serializable {
  public static final String FILE = "authcsher.properties";
  public static final List<String> NAMES =
      KnownOption.namesOf(KnownSettings.ALL).stream().sorted().toList();

  public Settings {
    overrides = Map.copyOf(overrides);
    requireKnown(overrides.keySet());
  }

  public Settings(String folder, Map<String, String> overrides) {
    this(folder, overrides, S3aSettings.NONE);
  }

  public static Settings of(Path folder) {
    return new Settings(folder.toAbsolutePath().normalize().toString(), Map.of());
  }

  public static Path defaultFolder() {
    String chosen = System.getenv("AUTHCSHER_HOME");
    return chosen == null || chosen.isEmpty()
        ? Path.of(System.getProperty("user.home"), ".authcsher")
        : Path.of(chosen);
  }

  public Settings with(String name, String value) {
    Map<String, String> changed = new HashMap<>(overrides);
    changed.put(name, value);
    return new Settings(folder, changed, s3a);
  }

  public Settings with(S3aSettings session) {
    return new Settings(folder, overrides, session);
  }

  /** Returns the settings that have a value. */
  Map<String, String> load() {
    Path file = Path.of(folder, FILE);
    Properties properties = new Properties();
    try (Reader text = Files.newBufferedReader(file)) {
      properties.load(text);
    } catch (NoSuchFileException e) {
      throw new InvalidInputException(
          "There are no keys in %s. Run 'authcsher init' to make them, or point AUTHCSHER_HOME at a home folder."
              .formatted(quote(folder)));
    } catch (IOException | IllegalArgumentException e) {
      throw new InvalidInputException(
          "Could not read %s (%s). It must be a Java properties file in UTF-8."
              .formatted(quote(file), e));
    }
    requireKnown(properties.stringPropertyNames());
    Map<String, String> settings = new HashMap<>();
    properties
        .stringPropertyNames()
        .forEach(name -> settings.put(name, properties.getProperty(name).strip()));
    return over(settings);
  }

  /** Returns those settings with the overrides in their place. A blank value unsets one. */
  Map<String, String> over(Map<String, String> stored) {
    Map<String, String> settings = new HashMap<>(stored);
    settings.putAll(overrides);
    settings.values().removeIf(String::isBlank);
    return settings;
  }

  /** Adds the overrides to the end of the home's file, where they win over any lines before. */
  public void save() {
    Properties properties = new Properties();
    properties.putAll(overrides);
    Path file = Path.of(folder, FILE);
    try (Writer text =
        Files.newBufferedWriter(
            file, StandardOpenOption.CREATE, StandardOpenOption.APPEND, StandardOpenOption.SYNC)) {
      text.write(Files.size(file) == 0 ? "" : "\n");
      properties.store(text, " The settings are " + String.join(", ", NAMES) + ".");
    } catch (IOException e) {
      throw new AuthCsherException(
          "Could not write %s (%s). Check its permissions.".formatted(quote(file), e), e);
    }
  }

  private static void requireKnown(Set<String> names) {
    for (String name : names) {
      if (!NAMES.contains(name)) {
        throw new InvalidInputException(
            "Unknown setting %s. The settings are %s."
                .formatted(quote(name), String.join(", ", NAMES)));
      }
    }
  }
}
