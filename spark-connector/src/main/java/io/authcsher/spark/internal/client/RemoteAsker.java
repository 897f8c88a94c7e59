package io.authcsher.spark.internal.client;

import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.Origin;
import io.authcsher.lake.internal.application.Opener;
import io.authcsher.lake.internal.common.crypto.RandomIds;
import io.authcsher.lake.internal.common.store.Outage;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.kernel.Kernel;
import io.authcsher.lake.internal.protocol.asking.GrantedTable;
import io.authcsher.lake.internal.protocol.asking.QueryClient;
import io.authcsher.lake.internal.protocol.asking.QueryStatus;
import io.authcsher.lake.internal.protocol.asking.Submission;
import io.authcsher.lake.internal.protocol.seal.Contents;
import io.authcsher.lake.internal.protocol.seal.SignedResult;
import io.authcsher.spark.internal.compile.remainder.SparkAnswer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An application that asks the consumer's service, and opens what comes back. It is for one thread
 * at a time. Interrupting that thread cancels its query at the service.
 */
public final class RemoteAsker implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(RemoteAsker.class);

  /** A watcher is told how a query fares. */
  public interface Watcher {
    void progressed(QueryStatus status);

    /** No reply will come, but the service may keep a result that {@link #resume} can fetch. */
    void leftBehind(UUID request);
  }

  private final Kernel kernel;
  private final @Nullable String application;
  private final QueryClient service;
  private final LocalSpark spark = new LocalSpark();

  /** Acts as the home's only application if no name is given. */
  public RemoteAsker(Settings home, @Nullable String application) {
    this.kernel = Kernel.of(home);
    this.application = application;
    this.service = kernel.queryClient(application);
  }

  /** Returns a query under an id that no earlier result can carry. */
  public static Submission newQuery(String sql, Map<String, String> options) {
    return new Submission(RandomIds.next(), sql, options, false);
  }

  /** The service keeps the result until {@link #forget} is called, or until it expires. */
  public Reply ask(Submission query, ErrorColumns bounds, Watcher watcher) {
    try {
      service.submit(query.id(), query.sql(), query.options());
    } catch (AuthCsherException failure) {
      // The service may have taken the query before its reply was lost.
      throw abandoned(query.id(), failure, Outage.explains(failure), watcher);
    }
    return collect(query.id(), query.sql(), bounds, watcher);
  }

  /** Takes up a query that was sent earlier. It never starts one, so it spends no budget. */
  public Reply resume(UUID request, String sql, ErrorColumns bounds, Watcher watcher) {
    service.status(request); // A wrong address then fails at once, and is not waited out.
    return collect(request, sql, bounds, watcher);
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

  @Override
  public void close() {
    spark.close();
  }

  private Reply collect(UUID request, String sql, ErrorColumns bounds, Watcher watcher) {
    boolean isDone = false;
    try {
      service.awaitPatiently(request, watcher::progressed);
      isDone = true;
      return open(request, sql, bounds);
    } catch (RuntimeException failure) {
      boolean isWorthFetching = isDone && !(failure instanceof IntegrityException);
      throw abandoned(request, failure, isWorthFetching || Outage.explains(failure), watcher);
    }
  }

  private Reply open(UUID request, String sql, ErrorColumns bounds) {
    Opener opener = kernel.application(application);
    Path folder = temporaryFolder();
    try {
      if (!(opener.receive(service.fetchPatiently(request, folder))
          instanceof SignedResult pieces)) {
        throw notTheAnswer();
      }
      try (pieces) {
        Contents contents = opener.verify(pieces);
        Origin origin = contents.head().origin();
        if (!origin.request().equals(request) || !origin.query().equals(sql)) {
          throw notTheAnswer();
        }
        return contents.isQuery()
            ? Reply.of(
                origin,
                SparkAnswer.open(spark, false, contents, opener, bounds.areShownFor(origin)))
            : Reply.ofClear(origin, opener.rowsOf(contents));
      }
    } finally {
      FileUtils.deleteQuietly(folder.toFile());
    }
  }

  /**
   * Returns what to throw for a query that gives no reply, and cancels one that was interrupted.
   */
  private RuntimeException abandoned(
      UUID request, RuntimeException failure, boolean mayBeKept, Watcher watcher) {
    if (!Thread.interrupted()) {
      if (mayBeKept) {
        watcher.leftBehind(request);
      }
      return failure;
    }
    spark.close();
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
}
