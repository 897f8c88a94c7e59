package io.authcsher.service.consumer;

import static io.authcsher.lake.internal.text.Text.quote;
import static java.util.Objects.requireNonNull;

import io.authcsher.lake.DeniedException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.crypto.RandomIds;
import io.authcsher.lake.internal.protocol.asking.QueryFailure;
import io.authcsher.lake.internal.protocol.asking.QueryStatus;
import io.authcsher.lake.internal.protocol.asking.Submission;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;

/**
 * Keeps one application's queries within its limits. An id means nothing at another application's
 * desk. Each change is in the store before the application can see it.
 *
 * <p>The dispatcher looks at every desk, so the desk's lock guards only memory and is never held
 * while the store is used. A query's own lock, which is taken first, orders its writes.
 */
final class Desk {
  private static final Logger LOG = LoggerFactory.getLogger(Desk.class);
  private static final int MAX_REQUESTS = 8;
  private static final int MAX_OUTAGES = 5;
  private static final Duration OUTAGE_PAUSE = Duration.ofSeconds(15);

  /** Slow downloads of one application must not take the places of the others' requests. */
  final Semaphore requests = new Semaphore(MAX_REQUESTS);

  private final String application;
  private final QueryStore store;
  private final QueryLimits limits;
  private final InstantSource clock;
  private final Map<UUID, SubmittedQuery> queries = new LinkedHashMap<>();
  private final Conduct conduct;

  Desk(String application, QueryStore store, QueryLimits limits, InstantSource clock) {
    this.application = application;
    this.store = store;
    this.limits = limits;
    this.clock = clock;
    this.conduct = new Conduct(limits.penalty());
  }

  String application() {
    return application;
  }

  /** Takes a query from before a restart. One that had not ended waits for its turn again. */
  synchronized void restore(QueryStore.Asked asked, QueryStore.@Nullable End end) {
    SubmittedQuery query = new SubmittedQuery(asked);
    query.stored = true;
    if (end != null) {
      query.endWith(end);
    }
    queries.put(asked.submission().id(), query);
  }

  QueryStatus submit(Submission submission) {
    SubmittedQuery query =
        new SubmittedQuery(
            new QueryStore.Asked(RandomIds.next(), application, submission, clock.instant()));
    Optional<SubmittedQuery> displaced;
    synchronized (this) {
      SubmittedQuery known = queries.get(submission.id());
      if (known != null) {
        return statusOfRepeated(known, submission);
      }
      Submission.requireShort(submission.sql(), limits.characters());
      displaced = makeRoom();
      queries.put(submission.id(), query);
    }
    try {
      displaced.ifPresent(this::erase);
      store.add(query.asked);
    } catch (RuntimeException | Error e) {
      remove(query);
      throw e;
    }
    synchronized (this) {
      query.stored = true;
    }
    return QueryStatus.QUEUED;
  }

  synchronized QueryStatus status(UUID id) {
    return find(id).status;
  }

  /** Returns the run whose files are the query's result. */
  synchronized UUID resultOf(UUID id) {
    SubmittedQuery query = find(id);
    UUID run = query.end == null ? null : query.end.run();
    if (run == null) {
      throw new InvalidInputException(
          "Query %s has no result. Its state is '%s'.".formatted(id, query.status.state()));
    }
    InvalidInputException late = query.lateDownload;
    query.lateDownload = null;
    if (late != null) {
      throw late;
    }
    return run;
  }

  /**
   * Notes that a download was cut off. The application takes that for an outage and asks again, and
   * then gets this error.
   */
  synchronized void noteLateDownload(UUID id, InvalidInputException late) {
    lookUp(id).ifPresent(query -> query.lateDownload = late);
  }

  QueryStatus cancel(UUID id) {
    return end(find(id), QueryStatus.CANCELLED, null).status();
  }

  void delete(UUID id) {
    lookUp(id)
        .ifPresent(
            query -> {
              end(query, QueryStatus.CANCELLED, null);
              forget(query);
            });
  }

  /** Returns the query whose turn it is at this desk. */
  synchronized Optional<SubmittedQuery> next(Instant now) {
    return now.isBefore(conduct.barredUntil()) || keepsEnoughBytes()
        ? Optional.empty()
        : queries.values().stream()
            .filter(query -> query.isReady() && !now.isBefore(query.notBefore))
            .findFirst();
  }

  /** Shows the application a status that need not outlast a restart. */
  synchronized void show(SubmittedQuery query, QueryStatus status) {
    if (query.end == null) {
      query.status = status;
    }
  }

  synchronized boolean hasEnded(SubmittedQuery query) {
    return query.end != null;
  }

  /** Returns true if the run's files have become the result. */
  boolean finish(SubmittedQuery query, UUID run) {
    long bytes = store.bytesOf(run);
    long most = Math.min(limits.resultSize().toBytes(), limits.keptSize().toBytes());
    if (bytes > most) {
      fail(
          query,
          "The signed result has more than the %s bytes that the service allows. Ask for fewer rows or groups."
              .formatted(most));
      return false;
    }
    return run.equals(end(query, QueryStatus.done(bytes), run).run());
  }

  /**
   * Queues a query again after an outage. It may have been charged, so it is given up only after
   * several.
   */
  void retry(SubmittedQuery query, QueryStatus failure) {
    synchronized (this) {
      if (++query.outages <= MAX_OUTAGES) {
        query.notBefore = clock.instant().plus(OUTAGE_PAUSE);
        show(query, QueryStatus.QUEUED);
        return;
      }
    }
    end(query, failure, null);
  }

  void fail(SubmittedQuery query, String message) {
    end(query, QueryStatus.failed(QueryFailure.Kind.INVALID, message), null);
  }

  /** Returns the end that counts, which is the query's first. */
  QueryStore.End end(SubmittedQuery query, QueryStatus status, @Nullable UUID run) {
    synchronized (query.writes) {
      if (!hasEnded(query)) {
        QueryStore.End marked =
            store.mark(query.asked.charge(), new QueryStore.End(status, run, clock.instant()));
        synchronized (this) {
          query.endWith(marked);
        }
      }
      return requireNonNull(query.end);
    }
  }

  /**
   * Notes a death of Spark's. If that bars the application, its queries wait and are not dropped,
   * since it may have been a bystander.
   */
  synchronized void sawDeath(Instant now) {
    if (conduct.sawDeath(now)) {
      bar(now);
    }
  }

  /** Bars an application whose query has surely cost a restart, and drops what it has queued. */
  void convict(Instant now) {
    bar(now);
    for (SubmittedQuery query : those(SubmittedQuery::isReady)) {
      fail(
          query,
          "Another query of the application cost a restart of Spark. Send this one again later.");
    }
  }

  /**
   * Returns false, and ends the query, if it was started too often. It may be what kills the
   * service.
   */
  boolean start(SubmittedQuery query) {
    synchronized (query.writes) {
      if (!hasEnded(query) && !store.countStart(query.asked.charge())) {
        fail(
            query,
            "The query was interrupted too often. Ask for less at a time, or try again later.");
      }
      show(query, QueryStatus.running(0, 0));
      return !hasEnded(query);
    }
  }

  void expire(Instant before) {
    those(query -> query.end != null && query.end.time().isBefore(before)).forEach(this::forget);
  }

  synchronized long waiting() {
    return queries.values().stream().filter(SubmittedQuery::isQueued).count();
  }

  private synchronized void bar(Instant now) {
    conduct.bar(now);
    LOG.warn(
        "Application {} may run no query until {}.", quote(application), conduct.barredUntil());
  }

  private boolean keepsEnoughBytes() {
    return queries.values().stream().mapToLong(query -> query.status.bytes()).sum()
        >= limits.keptSize().toBytes();
  }

  private synchronized List<SubmittedQuery> those(Predicate<SubmittedQuery> test) {
    return queries.values().stream().filter(test).toList();
  }

  private static QueryStatus statusOfRepeated(SubmittedQuery known, Submission submission) {
    if (!known.asked.submission().equals(submission)) {
      throw new InvalidInputException(
          "The id %s is that of another query. Draw a new one.".formatted(submission.id()));
    }
    if (!known.stored) {
      throw new ResponseStatusException(
          HttpStatus.TOO_MANY_REQUESTS, "The query is still being stored. Repeat the request.");
    }
    return known.status;
  }

  /**
   * Returns the query that gave up its place, if one had to. A result may have cost budget, so only
   * its application or its expiry removes it.
   */
  private Optional<SubmittedQuery> makeRoom() {
    Instant barredUntil = conduct.barredUntil();
    if (clock.instant().isBefore(barredUntil)) {
      throw new DeniedException(
          "The service had to restart Spark while a query of application %s ran. Send the next one after %s."
              .formatted(
                  quote(application), barredUntil.truncatedTo(ChronoUnit.SECONDS).plusSeconds(1)));
    }
    Optional<SubmittedQuery> displaced =
        queries.size() < limits.kept()
            ? Optional.empty()
            : those(query -> query.end != null && !query.hasResult()).stream().findFirst();
    List<SubmittedQuery> results = those(SubmittedQuery::hasResult);
    boolean full = (queries.size() >= limits.kept() && displaced.isEmpty()) || keepsEnoughBytes();
    if (full && !results.isEmpty()) {
      throw new InvalidInputException(
          "The service keeps at most %s queries and %s bytes of results for an application. Fetch and delete some, such as %s."
              .formatted(
                  limits.kept(),
                  limits.keptSize().toBytes(),
                  results.get(0).asked.submission().id()));
    }
    if (full || waiting() >= limits.waiting()) {
      throw new ResponseStatusException(
          HttpStatus.TOO_MANY_REQUESTS,
          "The application has too many queries waiting. Repeat the request, or cancel some.");
    }
    displaced.ifPresent(this::remove);
    return displaced;
  }

  private void forget(SubmittedQuery query) {
    // If the store fails half way, the application must not be offered what is left.
    if (remove(query)) {
      erase(query);
    }
  }

  private synchronized boolean remove(SubmittedQuery query) {
    return queries.remove(query.asked.submission().id(), query);
  }

  private void erase(SubmittedQuery ended) {
    store.forget(ended.asked.charge(), requireNonNull(ended.end));
  }

  private synchronized Optional<SubmittedQuery> lookUp(UUID id) {
    return Optional.ofNullable(queries.get(id)).filter(query -> query.stored);
  }

  private SubmittedQuery find(UUID id) {
    SubmittedQuery query = lookUp(id).orElse(null);
    if (query == null) {
      throw new InvalidInputException(
          "The application has no query %s. If it was deleted or has expired, send it again."
              .formatted(id));
    }
    return query;
  }
}
