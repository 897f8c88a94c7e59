package io.authcsher.spark.internal.client;

import io.authcsher.lake.Origin;
import io.authcsher.lake.internal.application.VerifiedResult;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.kernel.Kernel;
import io.authcsher.lake.internal.kernel.client.RemoteQueries;
import io.authcsher.lake.internal.protocol.asking.Submission;
import io.authcsher.spark.internal.compile.remainder.SparkAnswer;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * An application that asks the consumer's service, and finishes its answers in a local Spark. It is
 * for one thread at a time. Interrupting that thread cancels its query at the service.
 */
public final class RemoteAsker implements AutoCloseable {
  private final RemoteQueries service;
  private final LocalSpark spark = new LocalSpark();

  /** Acts as the home's only application if no name is given. */
  public RemoteAsker(Settings home, @Nullable String application) {
    this.service = Kernel.of(home).remoteQueries(application);
  }

  /** Returns the service, for the calls that give no rows. */
  public RemoteQueries service() {
    return service;
  }

  /** Sends a query, and waits for its answer. */
  public Reply ask(Submission query, ErrorColumns bounds, RemoteQueries.Watcher watcher) {
    return service.ask(query, new Replies(spark, bounds), watcher);
  }

  /** Waits for the answer to a query that was sent earlier. */
  public Reply resume(
      UUID request, String sql, ErrorColumns bounds, RemoteQueries.Watcher watcher) {
    return service.resume(request, sql, new Replies(spark, bounds), watcher);
  }

  @Override
  public void close() {
    spark.close();
  }

  private record Replies(LocalSpark spark, ErrorColumns bounds)
      implements RemoteQueries.Reader<Reply> {
    @Override
    public Reply read(VerifiedResult result) {
      Origin origin = result.origin();
      return result.isQuery()
          ? Reply.of(origin, SparkAnswer.open(spark, false, result, bounds.areShownFor(origin)))
          : Reply.ofClear(origin, result.rows());
    }

    @Override
    public void stop() {
      spark.close();
    }
  }
}
