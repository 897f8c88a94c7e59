package io.authcsher.service.consumer;

import static io.authcsher.lake.internal.text.Text.quoteAll;

import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.internal.common.crypto.RandomIds;
import io.authcsher.lake.internal.protocol.asking.DriverMessages;
import io.authcsher.lake.internal.protocol.asking.QueryStatus;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Hands the applications' queries to Spark's driver in turns, stops those that are cancelled or
 * late, and replaces a driver that has died or does not obey. One thread does all of that.
 */
final class Dispatcher implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);
  private static final Duration TICK = Duration.ofMillis(50);
  private static final Duration SWEEP = Duration.ofMinutes(1);
  private static final Duration TRIAL_MARGIN = Duration.ofMinutes(1);
  private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(2);

  private record Turn(Desk desk, SubmittedQuery query) {}

  /** One attempt at a query. It has no time of stopping until the driver is told to stop it. */
  private record Run(
      UUID id, Desk desk, SubmittedQuery query, Instant started, @Nullable Instant stopped) {}

  private final Desks desks;
  private final QueryStore store;
  private final QueryLimits limits;
  private final DriverProcess.Launch launch;
  private final MeterRegistry meters;
  private final InstantSource clock;
  private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
  private final Queue<DriverMessages.Report> reports = new ConcurrentLinkedQueue<>();
  private final Map<UUID, Run> runs = new ConcurrentHashMap<>();
  private final Map<Desk, Long> lastTurns = new HashMap<>();
  private long turns;
  private Instant nextSweep = Instant.MIN;
  private Instant pausedUntil = Instant.MIN;
  private volatile DriverProcess driver;

  /** Returns once Spark has started. */
  Dispatcher(
      Desks desks,
      QueryStore store,
      QueryLimits limits,
      DriverProcess.Launch launch,
      MeterRegistry meters,
      InstantSource clock) {
    this.desks = desks;
    this.store = store;
    this.limits = limits;
    this.launch = launch;
    this.meters = meters;
    this.clock = clock;
    this.driver = new DriverProcess(launch, reports::add);
    if (!driver.awaitStart()) {
      driver.close();
      throw new AuthCsherException(
          "Spark did not start, for the reason above. Check its master and its settings.");
    }
    Gauge.builder("authcsher.queries.running", runs::size).register(meters);
    Gauge.builder(
            "authcsher.queries.waiting", () -> desks.all().stream().mapToLong(Desk::waiting).sum())
        .register(meters);
    var unused =
        thread.scheduleWithFixedDelay(this::tick, 0, TICK.toMillis(), TimeUnit.MILLISECONDS);
  }

  boolean isReady() {
    return driver.isReady();
  }

  /** Queries that have not ended stay in the store, and run again after the next start. */
  @Override
  public void close() {
    thread.shutdown();
    try {
      if (!thread.awaitTermination(limits.grace().toMillis(), TimeUnit.MILLISECONDS)) {
        thread.shutdownNow();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    driver.close();
  }

  private void tick() {
    Instant now = clock.instant();
    if (now.isBefore(pausedUntil)) {
      return;
    }
    try {
      boolean died = driver.hasEnded();
      // A report stays in the queue until the store has taken it, so an outage loses no result.
      for (DriverMessages.Report report; (report = reports.peek()) != null; reports.remove()) {
        take(report);
      }
      if (died) {
        afterDeath(now);
      }
      stopWhatMustEnd(now);
      while (driver.isReady() && startNext(now)) {
        turns++;
      }
      if (now.isAfter(nextSweep)) {
        nextSweep = now.plus(limits.expiry().compareTo(SWEEP) < 0 ? limits.expiry() : SWEEP);
        desks.expire(now);
      }
    } catch (RuntimeException e) {
      LOG.warn("The queue waits, and then tries again.", e);
      pausedUntil = now.plus(PAUSE_AFTER_FAILURE);
    }
  }

  private void take(DriverMessages.Report report) {
    Run run = runs.get(report.run());
    if (run == null) {
      return;
    }
    QueryStatus status = report.status();
    if (!status.hasEnded()) {
      run.desk().show(run.query(), status);
      return;
    }
    boolean kept = false;
    if (report.outage()) {
      run.desk().retry(run.query(), status);
    } else if (status.state() == QueryStatus.State.DONE && status.explanation() == null) {
      kept = run.desk().finish(run.query(), run.id());
    } else {
      run.desk().end(run.query(), status, null);
    }
    runs.remove(run.id());
    meters.counter("authcsher.runs", "state", status.state().toString()).increment();
    if (!kept) {
      store.deleteRun(run.id());
    }
  }

  private void stopWhatMustEnd(Instant now) {
    for (Run run : List.copyOf(runs.values())) {
      if (now.isAfter(run.started().plus(run.query().trial))) {
        run.query().trial = Duration.ZERO;
      }
      if (now.isAfter(run.started().plus(limits.time()))) {
        run.desk()
            .fail(
                run.query(),
                "The query ran for longer than the %s seconds that the service allows. Ask for less at a time."
                    .formatted(limits.time().toSeconds()));
      }
      if (run.stopped() == null && run.desk().hasEnded(run.query())) {
        runs.put(run.id(), new Run(run.id(), run.desk(), run.query(), run.started(), now));
        driver.send(new DriverMessages.Order(run.id(), null));
      } else if (run.stopped() != null && now.isAfter(run.stopped().plus(limits.grace()))) {
        LOG.warn("A query does not stop, so Spark is restarted.");
        run.desk().convict(now);
        restart();
        return;
      }
    }
  }

  /**
   * Finds whom to blame for a death of Spark's. A first one may be nobody's fault, but a query that
   * dies again while it runs alone has caused it.
   */
  private void afterDeath(Instant now) {
    LOG.warn(
        "Spark's driver has died, and is restarted. It ran queries of [{}].",
        quoteAll(runs.values().stream().map(run -> run.desk().application()).distinct().toList()));
    for (Run run : runs.values()) {
      if (run.query().isSuspect()) {
        run.desk()
            .fail(
                run.query(),
                "Spark died twice while it ran the query, most likely for lack of memory. Ask for"
                    + " less at a time.");
        run.desk().convict(now);
      }
    }
    runs.values().stream().map(Run::desk).distinct().forEach(desk -> desk.sawDeath(now));
    runs.values()
        .forEach(
            run -> run.query().trial = Duration.between(run.started(), now).plus(TRIAL_MARGIN));
    pausedUntil = now.plus(PAUSE_AFTER_FAILURE);
    restart();
  }

  /**
   * The queries that were interrupted run again under their charge ids, since no result has left.
   */
  private void restart() {
    driver.close();
    meters.counter("authcsher.driver.restarts").increment();
    List<Run> interrupted = List.copyOf(runs.values());
    runs.clear();
    interrupted.forEach(run -> run.desk().show(run.query(), QueryStatus.QUEUED));
    driver = new DriverProcess(launch, reports::add);
    interrupted.forEach(run -> store.deleteRun(run.id()));
  }

  private boolean startNext(Instant now) {
    if (runs.size() >= limits.total()
        || runs.values().stream().anyMatch(run -> run.query().isSuspect())) {
      return false;
    }
    Turn turn = nextTurn(now).orElse(null);
    if (turn == null || (turn.query().isSuspect() && !runs.isEmpty())) {
      return false;
    }
    if (!turn.desk().start(turn.query())) {
      return true;
    }
    Run run = new Run(RandomIds.next(), turn.desk(), turn.query(), now, null);
    QueryStore.Asked asked = turn.query().asked;
    driver.send(
        new DriverMessages.Order(
            run.id(),
            new DriverMessages.Work(
                asked.application(),
                asked.submission(),
                asked.charge(),
                store.folderOf(run.id()).text())));
    runs.put(run.id(), run);
    lastTurns.put(turn.desk(), turns);
    return true;
  }

  /**
   * It is the turn of the application that runs least, and of those the one that has waited
   * longest.
   */
  private Optional<Turn> nextTurn(Instant now) {
    return desks.all().stream()
        .filter(desk -> runningAt(desk) < limits.running())
        .flatMap(desk -> desk.next(now).map(query -> new Turn(desk, query)).stream())
        .min(
            Comparator.comparing((Turn turn) -> !turn.query().isSuspect())
                .thenComparing(turn -> runningAt(turn.desk()))
                .thenComparing(turn -> lastTurns.getOrDefault(turn.desk(), -1L))
                .thenComparing(turn -> turn.query().asked.time()));
  }

  private long runningAt(Desk desk) {
    return runs.values().stream().filter(run -> run.desk().equals(desk)).count();
  }
}
