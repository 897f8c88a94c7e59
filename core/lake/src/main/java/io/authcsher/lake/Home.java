package io.authcsher.lake;

import java.nio.file.Path;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A folder with keys and settings, and the way to each party that it has the keys of. */
public abstract class Home {
  /** Programs get instances from the library, and do not extend this class. */
  protected Home() {}

  /**
   * Makes keys for every party in a new or empty folder, with one application named {@code
   * default}. Losing the keys loses the data.
   */
  public static Home init(Path folder) {
    return LoadedProvider.get().initHome(folder);
  }

  /** Opens the folder in {@code AUTHCSHER_HOME}, or else {@code ~/.authcsher}. */
  public static Home open() {
    return open(LoadedProvider.get().defaultHome());
  }

  /** Opens a home, and makes no key. A missing or damaged home fails once a party is asked for. */
  public static Home open(Path folder) {
    return LoadedProvider.get().openHome(folder);
  }

  /** Returns this home with one of its settings overridden. */
  public abstract Home with(String setting, String value);

  /** Gives a new or existing application a key for that many multiplications in a row. */
  public abstract Application addKey(String application, int depth);

  /**
   * Enrols another producer, with keys of its own. The setting {@code producer} chooses among them.
   */
  public abstract Producer addProducer(String name);

  /**
   * Reads the records of a one-sided table with the keeper's keys alone, and so does not check them
   * against their tags.
   */
  public abstract Stream<@Nullable Object[]> readAsKeeper(String table);

  /**
   * Gives an application a key for the read option {@code bootstrap}. That takes minutes, and 6 GB
   * on disk and in memory.
   */
  public abstract Application addBootstrappingKey(String application);

  /**
   * Returns the producer that the setting {@code producer} names, or else the only one, or else
   * {@code default}.
   */
  public abstract Producer producer();

  /**
   * Returns the consumer. It reads through the keeper in the setting {@code keeper}, or else
   * through one in this process.
   */
  public abstract Consumer consumer();

  /**
   * Returns an application, and throws an {@link InvalidInputException} unless this home has its
   * keys.
   */
  public abstract Application application(String name);
}
