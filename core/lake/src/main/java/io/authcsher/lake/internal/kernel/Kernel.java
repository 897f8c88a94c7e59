package io.authcsher.lake.internal.kernel;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.application.Opener;
import io.authcsher.lake.internal.authority.ApplicationDirectory;
import io.authcsher.lake.internal.authority.Caller;
import io.authcsher.lake.internal.authority.Lake;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.common.codec.Options;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.common.store.Store;
import io.authcsher.lake.internal.consumer.TableReader;
import io.authcsher.lake.internal.home.Config;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.home.Setup;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.producer.TableWriter;
import io.authcsher.lake.internal.protocol.asking.QueryClient;
import io.authcsher.lake.internal.table.RecordReader;
import io.authcsher.lake.internal.table.log.TableLog;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a query engine's connector may ask of a home: its settings, its tables' names and logs, and
 * the three parties that an engine can act as. The keeper and the key authority's state are out of
 * its reach.
 *
 * <p>A kernel is not serializable. Send {@link Settings}, which holds none of the home's keys, to
 * each task, and make a kernel there. That is cheap, since a process shares its line to the key
 * authority. A method that needs a party which the home lacks throws {@link InvalidInputException}.
 */
public final class Kernel {
  /** The application that a new home has, and that asks when a home has several. */
  public static final String DEFAULT_APPLICATION = Setup.DEFAULT_APPLICATION;

  private final Wiring wiring;

  private Kernel(Wiring wiring) {
    this.wiring = wiring;
  }

  /** Reads the home's settings. Keys are read only once a party is asked for. */
  public static Kernel of(Settings settings) {
    return new Kernel(new Wiring(settings));
  }

  /** Makes keys for every party in a new or empty folder. */
  public static void createHome(Settings settings) {
    Setup.createHome(settings, DEFAULT_APPLICATION, Setup.DEFAULT_DEPTH);
  }

  /** Returns the file of trusted certificates, if one is set. The home need not exist. */
  public static @Nullable String trustFile(Settings settings) {
    return Config.loadIfPresent(settings).trust().file();
  }

  /** Returns true if the text names a table of the home's lake, and not a folder or a prefix. */
  public static boolean isBareName(String table) {
    return Config.isBareName(table);
  }

  public Path homeFolder() {
    return wiring.config().home().folder();
  }

  /** Returns the home's settings, with the session's overrides. */
  public Options settings() {
    return new Options(wiring.config().settings());
  }

  public @Nullable String setting(String name) {
    return wiring.config().get(name);
  }

  /** Resolves a bare name, a folder or an S3 prefix. The table need not exist. */
  public Location locate(String table) {
    return wiring.locate(table);
  }

  /** Returns the lake's names, as any party can read them. */
  public Lake lake() {
    return wiring.lake();
  }

  /** Returns the lake's names for the producer, which can change those of its own tables. */
  public Lake ownLake() {
    return wiring.ownLake();
  }

  public Store storeAt(Location location) {
    return wiring.stores().at(location);
  }

  /** Returns the tables' logs, from the store if the home may read it, or else from the keeper. */
  public TableLog anyLog() {
    return wiring.anyLog();
  }

  public boolean hasProducer() {
    return !namesOf(Role.PRODUCER).isEmpty();
  }

  public String producerName() {
    return wiring.party(Role.PRODUCER).name();
  }

  /** Returns the producer, which plans a write, writes files in tasks, and commits them. */
  public TableWriter producer() {
    return wiring.tableWriter();
  }

  /** Returns the tables' logs as the producer reads them, from the store. */
  public TableLog producerLog() {
    return wiring.producerLog();
  }

  /** Returns the producer's reader of its own records, which checks them against their tags. */
  public RecordReader recordReader() {
    return wiring.recordReader();
  }

  public boolean hasConsumer() {
    return !namesOf(Role.CONSUMER).isEmpty();
  }

  /** Returns the consumer, which plans a scan and runs it in tasks, without learning a value. */
  public TableReader consumer() {
    return wiring.tableReader();
  }

  /** Returns the applications' public keys, with which the consumer computes on ciphertexts. */
  public ApplicationDirectory publicKeys() {
    return wiring.registry(Role.CONSUMER).applications();
  }

  /** Returns the names of the applications whose secret keys the home has. */
  public List<String> applicationNames() {
    return namesOf(Role.APPLICATION);
  }

  /** Checks that the home has that application. Null stands for the only one, or the default. */
  public String applicationName(@Nullable String name) {
    return wiring.config().home().party(Role.APPLICATION, name).name();
  }

  /** Returns an application, which checks a result's seals and then decrypts it. */
  public Opener application(@Nullable String name) {
    return wiring.opener(name);
  }

  /** Returns an application's line to the query service in the setting {@code consumer}. */
  public QueryClient queryClient(@Nullable String name) {
    return wiring.queryClient(name);
  }

  private List<String> namesOf(Role role) {
    return wiring.config().home().parties(role).stream().map(Caller::name).toList();
  }
}
