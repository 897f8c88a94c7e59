package io.authcsher.service.consumer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.DeniedException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.store.LocalStore;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.common.store.Store;
import io.authcsher.lake.internal.common.store.Stores;
import io.authcsher.lake.internal.common.store.Trust;
import io.authcsher.lake.internal.protocol.asking.QueryFailure;
import io.authcsher.lake.internal.protocol.asking.QueryStatus;
import io.authcsher.lake.internal.protocol.asking.Submission;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;

/** Checks what the service keeps of queries, without Spark. A new {@link Desks} is a restart. */
class DesksTest {
  private static final UUID ID = UUID.randomUUID();
  private static final Submission QUERY = new Submission(ID, "SELECT 1", Map.of(), false);

  @TempDir Path folder;
  QueryStore store;
  Instant now = Instant.now();

  @BeforeEach
  void open() {
    store = new QueryStore(new Stores(null, null, new Trust(null)), Location.of(folder));
  }

  @Test
  void anUnmarkedResultIsDroppedAndItsQueryRunsAgainUnderItsCharge() {
    SubmittedQuery before = submit(desk(), QUERY);
    UUID run = export();

    Desk restarted = desk();
    assertThat(next(restarted).asked.charge()).isEqualTo(before.asked.charge()).isNotEqualTo(ID);
    assertThatThrownBy(() -> restarted.resultOf(ID)).hasMessageContaining("no result");
    assertThat(store.folderOf(run).path()).doesNotExist();
  }

  @Test
  void aMarkedResultOutlastsARestartAndIsNeverRunAgain() {
    Desk desk = desk();
    SubmittedQuery query = submit(desk, QUERY);
    UUID run = export();
    assertThat(desk.finish(query, run)).isTrue();

    Desk restarted = desk();
    assertThat(restarted.submit(QUERY)).isEqualTo(QueryStatus.done(3));
    assertThat(restarted.next(now)).isEmpty();
    assertThat(store.bytesOf(restarted.resultOf(ID))).isEqualTo(3);

    restarted.delete(ID);
    assertThat(desk().next(now)).isEmpty();
    assertThat(submit(restarted, QUERY).asked.charge()).isNotEqualTo(query.asked.charge());
  }

  @Test
  void twoServicesOnOneFolderReleaseOneAnswerForOneCharge() {
    Desk first = desk();
    SubmittedQuery query = submit(first, QUERY);
    Desk second = desk();
    assertThat(first.finish(query, export())).isTrue();
    first.delete(ID);
    assertThat(second.finish(next(second), export())).isFalse();
    assertThat(store.bytesOf(second.resultOf(ID))).isZero();
  }

  @Test
  void aResultExpiresAndAWaitingQueryDoesNot() {
    Desks desks = desks(Map.of());
    Desk desk = desks.of("ann");
    desk.finish(submit(desk, QUERY), export());
    SubmittedQuery waiting = submit(desk, another());

    desks.expire(now.plus(Duration.ofHours(24)));
    assertThat(desk.status(ID)).isEqualTo(QueryStatus.done(3));
    desks.expire(now.plus(Duration.ofHours(24)).plusMillis(1));
    assertThatThrownBy(() -> desk.status(ID)).hasMessageContaining("has expired");
    // The record of an end expires by the time of its file, which is a little later.
    desks.expire(now.plus(Duration.ofHours(25)));
    assertThat(new LocalStore(folder).sample(9))
        .containsExactly("queries/" + waiting.asked.charge());
  }

  @Test
  void aFailureMakesRoomForANewQueryButAResultDoesNot() {
    Desk desk = desks(Map.of("authcsher.queries.kept", "1")).of("ann");
    desk.fail(submit(desk, another()), "It is wrong.");
    desk.finish(submit(desk, QUERY), export());
    assertThatThrownBy(() -> desk.submit(another())).hasMessageContaining("such as " + ID);
  }

  @Test
  void anOutageIsTriedFiveMoreTimes() {
    Desk desk = desk();
    SubmittedQuery query = submit(desk, QUERY);
    QueryStatus failure = QueryStatus.failed(QueryFailure.Kind.FAILURE, "The keeper is down.");
    for (int attempt = 0; attempt < 5; attempt++) {
      desk.retry(query, failure);
      assertThat(desk.next(now.plusMillis(14_999))).isEmpty();
      assertThat(desk.next(now.plusSeconds(15))).contains(query);
    }
    desk.retry(query, failure);
    assertThat(desk.status(ID)).isEqualTo(failure);
  }

  @Test
  void aThirdDeathOfSparkBarsAnApplicationAndEachBarIsTwiceAsLong() {
    Desk desk = desk();
    submit(desk, QUERY);
    desk.sawDeath(now);
    desk.sawDeath(now);
    assertThat(desk.next(now)).isPresent();
    desk.sawDeath(now);
    assertThatThrownBy(() -> desk.submit(another())).isInstanceOf(DeniedException.class);
    assertThat(desk.next(now.plusSeconds(599))).isEmpty();
    assertThat(desk.next(now.plusSeconds(601))).isPresent();
    desk.sawDeath(now.plusSeconds(1000));
    assertThat(desk.next(now.plusSeconds(2199))).isEmpty();
    assertThat(desk.next(now.plusSeconds(2201))).isPresent();
    desk.convict(now.plusSeconds(3000));
    assertThat(desk.status(ID).state()).isEqualTo(QueryStatus.State.FAILED);
  }

  @Test
  void aBarredApplicationMaySubmitAgainWhenItsPenaltyEnds() {
    Desk desk = desk();
    desk.convict(now);
    now = now.plusMillis(599_999);
    assertThatThrownBy(() -> desk.submit(QUERY)).isInstanceOf(DeniedException.class);
    now = now.plusMillis(1);
    assertThat(desk.submit(QUERY)).isEqualTo(QueryStatus.QUEUED);
  }

  @Test
  void aQueryThatKeepsKillingTheServiceIsGivenUp() {
    desk().submit(QUERY);
    for (int start = 0; start <= 12; start++) {
      Desk restarted = desk();
      assertThat(restarted.start(next(restarted))).isEqualTo(start < 12);
    }
    assertThat(desk().status(ID).state()).isEqualTo(QueryStatus.State.FAILED);
    desk().delete(ID);
    assertThat(new LocalStore(folder).sample(1)).isEmpty();
  }

  @Test
  void aDamagedEndFailsItsQueryAndNoOther() {
    new LocalStore(folder).createFresh("ends/" + submit(desk(), QUERY).asked.charge(), new byte[1]);
    assertThat(desk().status(ID).state()).isEqualTo(QueryStatus.State.FAILED);
    assertThat(desk().submit(another())).isEqualTo(QueryStatus.QUEUED);
  }

  @Test
  void waitingQueriesDoNotStartWhileTooMuchIsKept() {
    Desk desk = desks(Map.of("authcsher.queries.kept-size", "3B")).of("ann");
    SubmittedQuery first = submit(desk, QUERY);
    desk.submit(another());
    desk.finish(first, export());
    assertThat(desk.next(now)).isEmpty();
    desk.delete(ID);
    assertThat(desk.next(now)).isPresent();
  }

  @Test
  void aDeskAnswersOthersWhileItWaitsForTheStore() {
    List<String> calls = new ArrayList<>();
    Desk desk =
        watchedDesk(
            Map.of("authcsher.queries.kept", "2"),
            (waiting, call) -> {
              calls.add(call);
              assertThat(CompletableFuture.supplyAsync(waiting::waiting))
                  .succeedsWithin(Duration.ofSeconds(30));
            });
    desk.cancel(submit(desk, another()).asked.submission().id());
    SubmittedQuery query = submit(desk, QUERY);
    assertThat(desk.start(query)).isTrue();
    assertThat(desk.finish(query, export())).isTrue();
    desk.submit(another());
    desk.convict(now);
    desk.delete(ID);
    desk.expire(Instant.MAX);
    assertThat(calls).contains("createFresh", "create", "walk", "delete");
    assertThat(store.all()).isEmpty();
  }

  @Test
  void aQueryIsNeitherShownNorRunUntilItIsStored() {
    Desk desk =
        watchedDesk(
            Map.of("authcsher.queries.waiting", "1"),
            (storing, call) -> {
              assertThat(storing.next(now)).isEmpty();
              assertThatThrownBy(() -> storing.status(ID)).hasMessageContaining("no query");
              assertThatThrownBy(() -> storing.submit(QUERY)).hasMessageContaining("being stored");
              assertThatThrownBy(() -> storing.submit(another())).hasMessageContaining("too many");
            });
    assertThat(desk.submit(QUERY)).isEqualTo(QueryStatus.QUEUED);
    assertThat(store.all())
        .extracting(QueryStore.Asked::charge)
        .containsExactly(next(desk).asked.charge());
  }

  @Test
  void aQueryThatTheStoreRefusesGivesUpItsPlace() {
    Desk desk =
        watchedDesk(
            Map.of(),
            (storing, call) -> {
              throw new AuthCsherException("The disk is full.");
            });
    assertThatThrownBy(() -> desk.submit(QUERY)).hasMessage("The disk is full.");
    assertThat(desk.waiting()).isZero();
  }

  @Test
  void aDownloadEndsAtItsDeadlineHoweverSteadilyItIsRead() throws IOException {
    UUID run = UUID.randomUUID();
    ByteArrayOutputStream reader = new ByteArrayOutputStream();
    // This reader takes a second for each thousand bytes.
    InstantSource clock = () -> Instant.ofEpochMilli(reader.size());
    Desk desk = desk();
    submit(desk, QUERY);
    SubmittedQuery query = desk.next(now).orElseThrow();
    assertThat(desk.start(query)).isTrue();
    new LocalStore(store.folderOf(run).path()).createFresh("result.sealed", new byte[1 << 20]);
    desk.finish(query, run);
    Download hurried =
        new Download(
            reader,
            Duration.ofSeconds(100),
            clock,
            late -> desk.noteLateDownload(QUERY.id(), late));
    assertThatThrownBy(() -> store.send(run, hurried))
        .hasMessageContaining("longer than the 100 seconds");
    assertThatThrownBy(() -> desk.resultOf(QUERY.id())).hasMessageContaining("download-time");
    assertThat(desk.resultOf(QUERY.id())).isEqualTo(run);
    assertThat(reader.size()).isBetween(100_000, 110_000);

    reader.reset();
    store.send(run, new Download(reader, limits(Map.of()).downloadTime(), clock, late -> {}));
    ZipInputStream archive = new ZipInputStream(new ByteArrayInputStream(reader.toByteArray()));
    assertThat(archive.getNextEntry().getName()).isEqualTo("result.sealed");
    assertThat(archive.readAllBytes()).hasSize(1 << 20);
  }

  @Test
  void aMisspeltOrSenselessLimitIsAnError() {
    for (String name : new String[] {"authcsher.queries.runing", "authcsher.queries.running"}) {
      assertThatThrownBy(() -> limits(Map.of(name, "0")))
          .isInstanceOf(InvalidInputException.class)
          .hasMessageContaining("authcsher.queries");
    }
  }

  private Desk desk() {
    return desks(Map.of()).of("ann");
  }

  private Desks desks(Map<String, Object> settings) {
    return new Desks(store, limits(settings), () -> now);
  }

  /** Returns a desk that runs the watcher before each call of its store. */
  private Desk watchedDesk(Map<String, Object> settings, BiConsumer<Desk, String> watcher) {
    AtomicReference<Desk> desk = new AtomicReference<>();
    Store watched =
        (Store)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Store.class},
                (proxy, method, arguments) -> {
                  watcher.accept(desk.get(), method.getName());
                  return method.invoke(new LocalStore(folder), arguments);
                });
    desk.set(
        new Desk("ann", new QueryStore(watched, Location.of(folder)), limits(settings), () -> now));
    return desk.get();
  }

  private UUID export() {
    UUID run = UUID.randomUUID();
    new LocalStore(store.folderOf(run).path()).createFresh("result.sealed", new byte[3]);
    return run;
  }

  private static Submission another() {
    return new Submission(UUID.randomUUID(), "SELECT 2", Map.of(), false);
  }

  private SubmittedQuery submit(Desk desk, Submission query) {
    desk.submit(query);
    return next(desk);
  }

  private SubmittedQuery next(Desk desk) {
    return desk.next(now).orElseThrow();
  }

  private static QueryLimits limits(Map<String, Object> settings) {
    StandardEnvironment environment = new StandardEnvironment();
    environment.getPropertySources().addFirst(new MapPropertySource("given", settings));
    return QueryLimits.of(environment);
  }
}
