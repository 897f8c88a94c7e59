package io.authcsher.lake.internal.authority;

import static io.authcsher.lake.TestLake.TABLE;
import static io.authcsher.lake.TestLake.ints;
import static io.authcsher.lake.TestLake.options;
import static io.authcsher.lake.TestLake.record;
import static io.authcsher.lake.TestLake.records;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.Appender;
import io.authcsher.lake.DeniedException;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.Producer;
import io.authcsher.lake.Rule;
import io.authcsher.lake.TestLake;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.crypto.Sha256;
import io.authcsher.lake.internal.common.signing.Signed;
import io.authcsher.lake.internal.common.signing.Signer;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.common.store.TestClock;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.producer.TableWriter;
import io.authcsher.lake.internal.producer.commit.Change;
import io.authcsher.lake.internal.producer.plan.WritePlan;
import io.authcsher.lake.internal.protocol.wire.Keeper;
import io.authcsher.lake.internal.protocol.wire.PassRequest;
import io.authcsher.lake.internal.protocol.wire.Run;
import io.authcsher.lake.internal.protocol.wire.Target;
import io.authcsher.lake.internal.table.file.DigitId;
import io.authcsher.lake.internal.table.file.ShareLayout;
import io.authcsher.lake.internal.table.log.Action;
import io.authcsher.lake.internal.table.log.Commit;
import io.authcsher.lake.internal.table.log.Epoch;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.lake.internal.table.schema.Schema;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GrantsTest {
  static final Duration HOUR = Duration.ofHours(1);
  static final Duration MOMENT = Duration.ofMillis(1);

  final TestClock clock = new TestClock(Instant.now());
  TestLake lake;
  Producer owner;
  Producer other;

  @BeforeEach
  void twoProducersWithoutBlanketGrants(@TempDir Path folder) {
    lake = new TestLake(folder).on(clock);
    owner = lake.home.producer();
    other = lake.home.addProducer("other");
    lake.append(
        ints("a", "b", "site"),
        records(3, i -> record(i, i, 1)),
        "partitionBy=site",
        "bounds.a=0..99");
    other.appender(TABLE, options("clear=site")).append(10, 1, 2);
    owner.grantsOnAllTables().revokeReading("default");
    other.grantsOnAllTables().revokeReading("default");
    owner.grantsOnAllTables().revokeWriting("other");
    owner.grants(TABLE).allowReading("default");
  }

  @Test
  void aMissingGrantNamesItsProducerAndGivesNoPartialAnswer() {
    assertThatThrownBy(() -> lake.sum("a"))
        .isInstanceOf(DeniedException.class)
        .hasMessageContaining("Producer 'other'")
        .hasMessageNotContaining("Producer 'default'");
    assertThat(lake.sum("a", "keyColumn=site", "keys=1")).isEqualTo(3.0);
    other.grants(TABLE).withColumns(List.of("A")).allowReading("default");
    assertThat(lake.sum("a")).isEqualTo(13.0);
    assertThatThrownBy(() -> lake.sum("b")).hasMessageContainingAll("'other'", "'b'");
    other.grants(TABLE).revokeReading("default");
    assertThatThrownBy(() -> lake.sum("a")).isInstanceOf(DeniedException.class);
  }

  @Test
  void aGrantToReadEndsAtItsExpiryForConsumerAndKeeper() {
    other.grants(TABLE).withExpiry(clock.instant().plus(HOUR)).allowReading("default");
    Snapshot table = lake.snapshot();
    Keeper keeper = lake.wiring.localKeeper();
    PassRequest pass =
        request(table.location(), table.files().get(1).layout(table.tableId(), table.schema()), 0);

    clock.advance(HOUR.minus(MOMENT));
    assertThat(lake.sum("a")).isEqualTo(13.0);
    assertThatCode(() -> keeper.pass(pass)).doesNotThrowAnyException();

    clock.advance(MOMENT);
    assertThatThrownBy(() -> lake.sum("a"))
        .isInstanceOf(DeniedException.class)
        .hasMessageContaining("Producer 'other'");
    assertThatThrownBy(() -> keeper.pass(pass)).isInstanceOf(DeniedException.class);
  }

  @Test
  void theAuthorityGivesNoKeysForAnExpiredGrant() {
    owner.grants(TABLE).withExpiry(clock.instant().plus(HOUR)).allowReading("default");
    UUID table = lake.snapshot().tableId();
    Authority authority = lake.registry().authority();

    clock.advance(HOUR.minus(MOMENT));
    assertThat(authority.tableKeys("default", table, 0)).isNotNull();
    clock.advance(MOMENT);
    assertThatThrownBy(() -> authority.tableKeys("default", table, 0))
        .isInstanceOf(DeniedException.class);
  }

  @Test
  void aRememberedGrantEndsAtItsExpiryToo() {
    owner.grants(TABLE).withExpiry(clock.instant().plus(HOUR)).allowReading("default");
    Access access = new Access(Duration.ofDays(1), clock, lake.registry().authority()::grants);

    clock.advance(HOUR.minus(MOMENT));
    assertThat(access.ruleOf("default", "default", "lake/t", List.of())).isEqualTo(Rule.RECORDS);
    clock.advance(MOMENT);
    assertThatThrownBy(() -> access.ruleOf("default", "default", "lake/t", List.of()))
        .isInstanceOf(DeniedException.class);
  }

  @Test
  void aGrantToWriteEndsAtItsExpiry() {
    owner.grants(TABLE).withExpiry(clock.instant().plus(HOUR)).allowWriting("other");
    Appender appender = other.appender(TABLE, options("clear=site"));

    clock.advance(HOUR.minus(MOMENT));
    appender.append(20, 1, 2);
    clock.advance(MOMENT);
    assertThatThrownBy(() -> appender.append(30, 1, 2)).isInstanceOf(DeniedException.class);
    assertThat(lake.snapshot().files()).hasSize(3);
  }

  @Test
  void aGrantThatWouldHaveExpiredIsNotGiven() {
    assertThatThrownBy(
            () -> other.grants(TABLE).withExpiry(clock.instant()).allowReading("default"))
        .hasMessageContaining("expired already");
    other.grants(TABLE).withExpiry(clock.instant().plus(MOMENT)).allowReading("default");
    assertThat(other.grants(TABLE).ruleOf("default")).contains(Rule.RECORDS);
  }

  @Test
  void theKeeperChecksForItselfWhatAConsumerAsksFor() {
    owner.grants(TABLE).withColumns(List.of("a")).allowReading("default");
    Snapshot table = lake.snapshot();
    Keeper keeper = lake.wiring.localKeeper();
    ShareLayout own = table.files().get(0).layout(table.tableId(), table.schema());
    ShareLayout others = table.files().get(1).layout(table.tableId(), table.schema());
    assertThatCode(() -> keeper.pass(request(table.location(), own, 0))).doesNotThrowAnyException();
    assertThatThrownBy(() -> keeper.pass(request(table.location(), own, 1)))
        .isInstanceOf(DeniedException.class)
        .hasMessageContaining("'b'");
    assertThatThrownBy(() -> keeper.pass(request(table.location(), others, 0)))
        .hasMessageContaining("Producer 'other'");
    assertThatThrownBy(() -> keeper.read(table.location(), table.files().get(1).clearName(), 0, 1))
        .hasMessageContaining("Producer 'other'");
    assertThatThrownBy(() -> keeper.read(table.location(), own.name(), 0, 1))
        .isInstanceOf(InvalidInputException.class);

    ShareLayout renamed =
        new ShareLayout(
            own.table(),
            own.file(),
            own.producer(),
            0,
            0,
            own.records(),
            own.geometry(),
            own.digits().stream()
                .map(digit -> new ShareLayout.Digit(digit.id(), "a", digit.bits()))
                .toList());
    assertThatThrownBy(() -> keeper.pass(request(table.location(), renamed, 1)))
        .isInstanceOf(IntegrityException.class);
    owner.grants("open").allowReading("default");
    assertThatThrownBy(() -> keeper.pass(request(lake.wiring.locate("open"), own, 1)))
        .hasMessageContaining("another table");
  }

  @Test
  void aConsumerGetsATablesKeysOnlyUnderAGrant() {
    Authority authority = lake.registry().authority();
    UUID id = lake.snapshot().tableId();
    assertThat(authority.tableKeys("default", id, 0)).isNotNull();
    assertThatThrownBy(() -> authority.tableKeys("other", id, 0))
        .isInstanceOf(DeniedException.class);
    Caller narrow = new Caller(Role.CONSUMER, "narrow");
    lake.wiring
        .config()
        .state()
        .enrol(narrow, Signer.generate("narrow").verifyingKey(), List.of("elsewhere"), null);
    assertThatThrownBy(() -> lake.wiring.config().state().as(narrow).tableKeys("default", id, 0))
        .isInstanceOf(DeniedException.class);
    Snapshot table = lake.snapshot();
    assertThatThrownBy(
            () ->
                lake.wiring
                    .keeperLogic()
                    .admit(
                        lake.registry().enrolment(narrow),
                        request(
                            table.location(), table.files().get(0).layout(id, table.schema()), 0)))
        .hasMessageContaining("not enrolled to work for");
  }

  @Test
  void onlyTheOwnerLetsOthersWrite() {
    assertThatThrownBy(() -> other.appender(TABLE, options("clear=site")))
        .isInstanceOf(DeniedException.class)
        .hasMessageContaining("grant --writer other");
    assertThatThrownBy(() -> other.grants(TABLE).allowWriting("other"))
        .isInstanceOf(DeniedException.class);
    owner.grants(TABLE).allowWriting("other");
    Appender appender = other.appender(TABLE, options("clear=site"));
    appender.append(1, 1, 2);
    owner.grants(TABLE).revokeWriting("other");
    assertThatThrownBy(() -> appender.append(1, 1, 2)).isInstanceOf(DeniedException.class);
    assertThat(other.read(TABLE)).hasSize(2);
  }

  @Test
  void theAuthorityRefusesACommitThatItsSignerMayNotMake() {
    owner.grants(TABLE).allowWriting("other");
    Snapshot table = lake.snapshot();
    Head head = table.head();
    assertThatThrownBy(() -> advance("lake/t", head.tableId(), 2, head.hash(), table.schema()))
        .hasMessageContaining("Only its owner");
    assertThatThrownBy(() -> advance("lake/t", UUID.randomUUID(), 2, head.hash(), null))
        .hasMessageContaining("Only its owner");
    assertThatThrownBy(() -> advance("lake/t", head.tableId(), 2, "fork", null))
        .hasMessageContaining("does not follow");
    assertThatThrownBy(() -> advance("lake/u", head.tableId(), 0, null, table.schema()))
        .hasMessageContaining("id of another table");

    advance("lake/t", head.tableId(), 2, head.hash(), null, table.files().get(0).id());
    assertThatThrownBy(lake::snapshot)
        .isInstanceOf(IntegrityException.class)
        .hasMessageContaining("not its signer's");
  }

  @Test
  void aLimitThatWouldNotHoldIsRefused() {
    other.grantsOnAllTables().allowReading("default");
    assertThatThrownBy(() -> other.grants(TABLE).revokeReading("default"))
        .hasMessageContaining("--all-tables");
    assertThatThrownBy(() -> other.grants(TABLE).withColumns(List.of("a")).allowReading("default"))
        .hasMessageContaining("--all-tables");
    assertThatThrownBy(
            () -> owner.grants(TABLE).withColumns(List.of("typo")).allowReading("default"))
        .hasMessageContaining("no column 'typo'");
    assertThatThrownBy(() -> owner.grants(TABLE).allowReading("nobody"))
        .hasMessageContaining("no application 'nobody'");
    assertThatThrownBy(() -> owner.grants("u").revokeReading("default"))
        .hasMessageContaining("no such grant");
  }

  @Test
  void anExpelledProducersGrantsLapse() {
    other.grants(TABLE).allowReading("default");
    lake.wiring.config().state().expel(new Caller(Role.PRODUCER, "other"));
    assertThatThrownBy(() -> lake.sum("a")).hasMessageContaining("Producer 'other'");
  }

  @Test
  void aGuestStoresInTheClearOnlyWhatItNamed() {
    owner.grants(TABLE).allowWriting("other");
    assertThatThrownBy(() -> other.appender(TABLE))
        .hasMessageContaining("stores 'site' in the clear");
  }

  @Test
  void aGuestCannotPassTheOwnersBatchesOffAsRepeatsOrEndItsHistory() {
    owner.grants(TABLE).allowWriting("other");
    new Wiring(Settings.of(lake.folder).with("producer", "other"))
        .tableWriter()
        .commit(
            WritePlan.within(lake.snapshot(), Action.APPEND),
            Change.NONE.in(new Epoch("stream", Long.MAX_VALUE)));
    TableWriter tables = lake.wiring.tableWriter();
    WritePlan plan = WritePlan.within(lake.snapshot(), Action.APPEND);
    tables.commit(
        plan,
        Change.adding(tables.write(plan, records(1, i -> record(9, 0, 1))))
            .in(new Epoch("stream", 0)));
    assertThat(lake.firstColumn()).contains(9);

    clock.advance(HOUR); // A vacuum deletes only what was written before it.
    other.delete(TABLE, "site", site -> true);
    assertThat(other.upkeep(TABLE).vacuum(Duration.ZERO)).hasSize(1);
    assertThat(lake.firstColumn("versionAsOf=0")).hasSize(3);
  }

  @Test
  void anExpelledApplicationsGrantsAndKeysEnd() {
    Caller application = new Caller(Role.APPLICATION, "default");
    UUID id = lake.snapshot().tableId();
    lake.wiring.config().state().expel(application);
    assertThatThrownBy(() -> lake.registry().authority().tableKeys("default", id, 0))
        .isInstanceOf(DeniedException.class);
    lake.wiring
        .config()
        .state()
        .enrol(application, Signer.generate("default").verifyingKey(), List.of(), null);
    assertThat(lake.registry().applications().keys("default")).isEmpty();
  }

  private void advance(
      String location, UUID id, long version, String parent, Schema schema, UUID... removed) {
    Commit commit =
        new Commit(
            location,
            id,
            version,
            parent,
            0,
            null,
            schema,
            List.of(),
            List.of(removed),
            null,
            null,
            null);
    Caller caller = new Caller(Role.PRODUCER, "other");
    byte[] bytes =
        Signed.sign(
            lake.wiring.config().home().identity(caller).signer(),
            Format.COMMIT.encode(Commit.CODEC, commit));
    lake.wiring
        .stores()
        .at(lake.wiring.locate(TABLE))
        .create(Commit.name(commit.version(), Sha256.hex(bytes)), bytes);
    lake.wiring.registry(caller).authority().advance(bytes);
  }

  private PassRequest request(Location table, ShareLayout file, int column) {
    return new PassRequest(
        table,
        new Target("default", lake.keyInfo().id(), 4, 0),
        List.of(file),
        List.of(new Run(0, 0, 0, 1)),
        List.of(new DigitId(column, 0)),
        0,
        UUID.randomUUID());
  }
}
