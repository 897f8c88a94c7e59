package io.authcsher.lake.internal.kernel;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.application.Opener;
import io.authcsher.lake.internal.authority.Caller;
import io.authcsher.lake.internal.authority.Lake;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.common.codec.Options;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.common.store.Store;
import io.authcsher.lake.internal.home.Config;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.home.Setup;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.kernel.client.RemoteQueries;
import io.authcsher.lake.internal.kernel.columns.Calculator;
import io.authcsher.lake.internal.kernel.query.Recipient;
import io.authcsher.lake.internal.kernel.write.OwnTable;
import io.authcsher.lake.internal.producer.plan.TableFolder;
import io.authcsher.lake.internal.table.log.AsOf;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.lake.internal.table.log.TableLog;
import io.authcsher.lake.internal.table.log.Versions;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The starting point of a query engine's connector. It gives a home's settings, its tables' names
 * and versions, and the ways to write, ask and open. The keeper, the key authority's state and
 * every party's keys are out of its reach.
 *
 * <p>A kernel is not serializable. Send {@link Settings}, which holds none of the home's keys, to
 * each task, and make a kernel there. That is cheap, since a process shares its line to the key
 * authority. A method that needs a party which the home lacks throws {@link InvalidInputException}.
 */
public final class Kernel {
  /** The application that a new home has, and that asks when a home has several. */
  public static final String DEFAULT_APPLICATION = Setup.DEFAULT_APPLICATION;

  private final Settings settings;
  private final Wiring wiring;

  private Kernel(Settings settings) {
    this.settings = settings;
    this.wiring = new Wiring(settings);
  }

  /** Reads the home's settings. Keys are read only once a party is asked for. */
  public static Kernel of(Settings settings) {
    return new Kernel(settings);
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

  /** Returns true if the settings say that the engine's tasks may see what the application does. */
  public boolean applicationOwnsExecutors() {
    return settings().choice("executors", List.of("consumer", "application")).equals("application");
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

  /** Returns true if the key authority knows a table there. */
  public boolean exists(Location table) {
    return lake().registry().head(table).isPresent();
  }

  /**
   * Throws if a location without a table holds the log of one that was moved, which must not pass
   * for empty. Only a producer can tell.
   */
  public void requireNoOtherTable(Location location) {
    if (hasProducer()) {
      new TableFolder(lake().registry(), storeAt(location), location).requireNoOtherTable();
    }
  }

  /**
   * Returns a version of a table. A home without a consumer reads the log itself, since a producer
   * needs a table's columns in order to change it.
   */
  public Snapshot snapshot(Location table, AsOf when) {
    return (namesOf(Role.CONSUMER).isEmpty() ? wiring.anyLog() : wiring.tableReader().log())
        .read(table, when);
  }

  /**
   * Returns a version of a table with only the files that the home's producer can read in the
   * clear.
   */
  public Snapshot ownPart(Location table, AsOf when) {
    return wiring.recordReader().ownPart(wiring.producerLog().read(table, when));
  }

  /** Throws if a vacuum has since deleted files of that version. */
  public void requireWhole(Snapshot version) {
    TableLog log = wiring.anyLog();
    log.requireWhole(version, log.registry().requireHead(version.location()));
  }

  /** Returns the commits that a table retains, newest first. */
  public List<Versions.Step> history(Location table) {
    return new Versions(wiring.anyLog(), table).latest(Integer.MAX_VALUE);
  }

  public boolean hasProducer() {
    return !namesOf(Role.PRODUCER).isEmpty();
  }

  public String producerName() {
    return wiring.party(Role.PRODUCER).name();
  }

  /** Returns a table for the home's producer to write or change. */
  public OwnTable ownTable(Location table) {
    return new OwnTable(settings, wiring.tableWriter(), table);
  }

  /** Returns an application that the home's consumer works for. Null stands for the only one. */
  public Recipient recipient(@Nullable String name) {
    return new Recipient(settings, wiring.tableReader(), name);
  }

  /** Returns the consumer's means to compute on encrypted cells, which needs only public keys. */
  public Calculator calculator() {
    return new Calculator(wiring.registry(Role.CONSUMER).applications());
  }

  /** Deletes the seals that the scans of one run of a job have stored. */
  public void deleteSeals(long run) {
    wiring.tableReader().seals().deleteRun(run);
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
  public RemoteQueries remoteQueries(@Nullable String name) {
    return new RemoteQueries(wiring.queryClient(name), () -> application(name));
  }

  private List<String> namesOf(Role role) {
    return wiring.config().home().parties(role).stream().map(Caller::name).toList();
  }
}
