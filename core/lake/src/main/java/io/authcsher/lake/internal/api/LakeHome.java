package io.authcsher.lake.internal.api;

import io.authcsher.lake.Application;
import io.authcsher.lake.Consumer;
import io.authcsher.lake.Home;
import io.authcsher.lake.Producer;
import io.authcsher.lake.internal.authority.Caller;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.common.codec.Iterators;
import io.authcsher.lake.internal.common.store.Clock;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.home.Setup;
import io.authcsher.lake.internal.home.Wiring;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds the parties of one home folder. */
final class LakeHome extends Home {
  private final Settings settings;
  private final Wiring wiring;

  LakeHome(Settings settings, Clock clock) {
    this.settings = settings;
    this.wiring = new Wiring(settings, clock);
  }

  @Override
  public Home with(String setting, String value) {
    return new LakeHome(settings.with(setting, value), wiring.clock());
  }

  @Override
  public Application addKey(String application, int depth) {
    Setup.addKey(wiring.config(), application, depth);
    return application(application);
  }

  @Override
  public Producer addProducer(String name) {
    Setup.addParty(wiring.config(), new Caller(Role.PRODUCER, name));
    return with("producer", name).producer();
  }

  @Override
  public Stream<@Nullable Object[]> readAsKeeper(String table) {
    return Iterators.stream(
        wiring.oneSidedReader().read(wiring.anyLog().read(wiring.locate(table))));
  }

  @Override
  public Application addBootstrappingKey(String application) {
    Setup.addBootstrappingKey(wiring.config(), application);
    return application(application);
  }

  @Override
  public Producer producer() {
    return new LakeProducer(wiring);
  }

  @Override
  public Consumer consumer() {
    return new LakeConsumer(wiring, wiring.tableReader());
  }

  @Override
  public Application application(String name) {
    return new LakeApplication(wiring.opener(name));
  }
}
