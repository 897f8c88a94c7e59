package io.authcsher.lake.internal.kernel.client;

import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.Origin;
import io.authcsher.lake.internal.application.Opener;
import io.authcsher.lake.internal.application.VerifiedResult;
import io.authcsher.lake.internal.common.crypto.RandomIds;
import io.authcsher.lake.internal.common.store.Outage;
import io.authcsher.lake.internal.protocol.asking.GrantedTable;
import io.authcsher.lake.internal.protocol.asking.QueryClient;
import io.authcsher.lake.internal.protocol.asking.QueryStatus;
import io.authcsher.lake.internal.protocol.asking.Submission;
import io.authcsher.lake.internal.protocol.result.SignedResult;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An application that asks the consumer's service, and opens what comes back. It is for one thread
 * at a time. Interrupting that thread cancels its query at the service.
 */
public final class RemoteQueries {
  private static final Logger LOG = LoggerFactory.getLogger(RemoteQueries.class);

  /** A watcher is told how a query fares. */
  public interface Watcher {
    void progressed(QueryStatus status);

    /** No reply will come, but the service may keep a result that {@link #resume} can fetch. */
    void leftBehind(UUID request);
  }

  /** The engine's part, which turns a result into an answer. */
  public interface Reader<T> {
    /** Takes a result that is known to answer the query. Its pieces are deleted afterwards. */
    T read(VerifiedResult result);

    /** Stops whatever an interrupted {@link #read} has left running. */
    void stop();
  }

  private final Supplier<Opener> openers;

  private final QueryClient service;

  /** The opener is asked for once a result has come. */
  public RemoteQueries(QueryClient service, Supplier<Opener> openers) {
    this.service = service;
    this.openers = openers;
  }

  /** Returns a query under an id that no earlier result can carry. */
  public static Submission newQuery(String sql, Map<String, String> options) {
    return new Submission(RandomIds.next(), sql, options, false);
  }

  /** The service keeps the result until {@link #forget} is called, or until it expires. */
  public <T> T ask(Submission query, Reader<T> reader, Watcher watcher) {
    try {
      service.submit(query.id(), query.sql(), query.options());
    } catch (AuthCsherException failure) {
      // The service may have taken the query before its reply was lost.
      throw abandoned(query.id(), failure, Outage.explains(failure), reader, watcher);
    }
    return collect(query.id(), query.sql(), reader, watcher);
  }

  /** Takes up a query that was sent earlier. It never starts one, so it spends no budget. */
  public <T> T resume(UUID request, String sql, Reader<T> reader, Watcher watcher) {
    service.status(request); // A wrong address then fails at once, and is not waited out.
    return collect(request, sql, reader, watcher);
  }

  /** Tells the service that an answer has arrived. One that does not hear it lets it expire. */
  public void forget(UUID request) {
    try {
      service.delete(request);
    } catch (AuthCsherException failure) {
      LOG.debug("The service still keeps the result of request {}.", request, failure);
    }
  }

  public List<GrantedTable> tables() {
    return service.tables();
  }

  public String explain(String sql, Map<String, String> options) {
    return service.explain(sql, options);
  }

  private <T> T collect(UUID request, String sql, Reader<T> reader, Watcher watcher) {
    boolean isDone = false;
    try {
      service.awaitPatiently(request, watcher::progressed);
      isDone = true;
      return open(request, sql, reader);
    } catch (RuntimeException failure) {
      boolean isWorthFetching = isDone && !(failure instanceof IntegrityException);
      throw abandoned(
          request, failure, isWorthFetching || Outage.explains(failure), reader, watcher);
    }
  }

  private <T> T open(UUID request, String sql, Reader<T> reader) {
    Opener opener = openers.get();
    Path folder = temporaryFolder();
    try {
      if (!(opener.receive(service.fetchPatiently(request, folder))
          instanceof SignedResult pieces)) {
        throw notTheAnswer();
      }
      try (pieces) {
        VerifiedResult result = new VerifiedResult(opener, pieces);
        Origin origin = result.origin();
        if (!origin.request().equals(request) || !origin.query().equals(sql)) {
          throw notTheAnswer();
        }
        return reader.read(result);
      }
    } finally {
      deleteQuietly(folder);
    }
  }

  /**
   * Returns what to throw for a query that gives no reply, and cancels one that was interrupted.
   */
  private RuntimeException abandoned(
      UUID request,
      RuntimeException failure,
      boolean mayBeKept,
      Reader<?> reader,
      Watcher watcher) {
    if (!Thread.interrupted()) {
      if (mayBeKept) {
        watcher.leftBehind(request);
      }
      return failure;
    }
    reader.stop();
    try {
      if (service.cancel(request).state() == QueryStatus.State.DONE) {
        watcher.leftBehind(request);
      }
      return new AuthCsherException("The query was cancelled.");
    } catch (AuthCsherException unheard) {
      watcher.leftBehind(request);
      return new AuthCsherException(
          "The query could not be cancelled, and may still run. " + unheard.getMessage(), unheard);
    }
  }

  private static IntegrityException notTheAnswer() {
    return new IntegrityException(
        "The service sent the result of another query, or of another run of this one, so nothing"
            + " was decrypted. To resume a query, give its text exactly. Otherwise tell the"
            + " consumer's administrator.");
  }

  private static Path temporaryFolder() {
    try {
      return Files.createTempDirectory("authcsher-result");
    } catch (IOException e) {
      throw new AuthCsherException(
          "Could not make a temporary folder (%s). Free some space, or point java.io.tmpdir elsewhere."
              .formatted(e),
          e);
    }
  }

  private static void deleteQuietly(Path folder) {
    try (Stream<Path> files = Files.walk(folder)) {
      files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
    } catch (IOException | UncheckedIOException failure) {
      LOG.debug("The temporary folder of a result remains.", failure);
    }
  }
}
