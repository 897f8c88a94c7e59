package io.authcsher.lake.internal.protocol.asking;

import static java.util.Objects.requireNonNullElse;

import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.crypto.RandomIds;
import io.authcsher.lake.internal.common.store.Clock;
import io.authcsher.lake.internal.common.store.Store;
import io.authcsher.lake.internal.protocol.wire.Replicas;
import io.authcsher.lake.internal.protocol.wire.Routes;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An application's line to the consumer's service. Several threads may share it. */
public final class QueryClient {
  private static final int MAX_REPLY_BYTES = 64 << 20;
  private static final long FIRST_PAUSE_MILLIS = 25;
  private static final long MAX_PAUSE_MILLIS = 500;

  private final Replicas service;

  public QueryClient(Replicas service) {
    this.service = service;
  }

  /**
   * Sends a query, and returns at once. Sending the same query under the same id again starts
   * nothing.
   */
  public QueryStatus submit(UUID id, String sql, Map<String, String> options) {
    return send(new Submission(id, sql, options, false));
  }

  public QueryStatus status(UUID id) {
    return call(routeOf(id), null, QueryStatus.CODEC);
  }

  /**
   * Waits until the query is done, and throws its failure if it is not. An interrupt ends the wait,
   * but not the query.
   */
  public QueryStatus await(UUID id, Consumer<QueryStatus> progress) {
    QueryStatus status = status(id);
    for (long pause = FIRST_PAUSE_MILLIS;
        !status.hasEnded();
        pause = Math.min(2 * pause, MAX_PAUSE_MILLIS)) {
      progress.accept(status);
      Clock.SYSTEM.sleep(Duration.ofMillis(pause));
      status = status(id);
    }
    if (status.state() != QueryStatus.State.DONE) {
      throw status.failure() != null
          ? status.failure().toException()
          : new AuthCsherException("The query was cancelled.");
    }
    return status;
  }

  /** Does what {@link #await} does, and also waits out a restart of the service. */
  public QueryStatus awaitPatiently(UUID id, Consumer<QueryStatus> progress) {
    Patience patience = new Patience(Clock.SYSTEM);
    return patience.with(() -> await(id, progress.andThen(status -> patience.renew())));
  }

  /** A query that has ended stays as it is. */
  public QueryStatus cancel(UUID id) {
    return call(routeOf(id) + Routes.CANCEL, new byte[0], QueryStatus.CODEC);
  }

  /** Copies the signed result into an empty folder, and returns that for an opener to receive. */
  public Store fetch(UUID id, Path folder) {
    return service
        .read(routeOf(id) + Routes.RESULT, reply -> ResultArchive.unpack(reply, folder))
        .orElseThrow(QueryClient::malformed);
  }

  /** Does what {@link #fetch} does, and also waits out a restart of the service. */
  public Store fetchPatiently(UUID id, Path folder) {
    return new Patience(Clock.SYSTEM).with(() -> fetch(id, folder));
  }

  /** Cancels the query if it runs, and forgets it and its result. An unknown id is no error. */
  public void delete(UUID id) {
    service.delete(routeOf(id));
  }

  public List<GrantedTable> tables() {
    return call(Routes.TABLES, null, GrantedTable.LIST);
  }

  /** Returns what the query would disclose and cost. Nothing is run or charged. */
  public String explain(String sql, Map<String, String> options) {
    UUID id = RandomIds.next();
    send(new Submission(id, sql, options, true));
    try {
      return requireNonNullElse(await(id, status -> {}).explanation(), "");
    } finally {
      delete(id);
    }
  }

  private QueryStatus send(Submission query) {
    return call(Routes.QUERIES, Submission.CODEC.toBytes(query), QueryStatus.CODEC);
  }

  private <T> T call(String route, byte @Nullable [] body, Codec<T> codec) {
    byte[] reply = service.fetch(route, body, MAX_REPLY_BYTES).orElseThrow(QueryClient::malformed);
    try {
      return codec.fromBytes(reply);
    } catch (RuntimeException unreadable) {
      throw malformed();
    }
  }

  private static String routeOf(UUID id) {
    return Routes.QUERIES + "/" + id;
  }

  static IntegrityException malformed() {
    return new IntegrityException(
        "The reply of the consumer's service is malformed. Check the setting 'consumer', and use"
            + " the same release on both sides.");
  }
}
