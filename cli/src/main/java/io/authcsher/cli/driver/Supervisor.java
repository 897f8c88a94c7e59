package io.authcsher.cli.driver;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.internal.common.store.Outage;
import io.authcsher.lake.internal.protocol.asking.DriverMessages;
import io.authcsher.lake.internal.protocol.asking.QueryFailure;
import io.authcsher.lake.internal.protocol.asking.QueryStatus;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a query in a thread and a job group of its own, reports on it, and stops it on demand. */
final class Supervisor {
  private static final Logger LOG = LoggerFactory.getLogger(Supervisor.class);
  private static final long POLL_MILLIS = 200;
  private static final long STACK_BYTES = 16 << 20;

  private final UUID id;
  private final DriverMessages.Work work;
  private final SparkContext context;
  private final long scratchBytes;
  private final Consumer<DriverMessages.Report> reports;
  private final Tasks tasks;
  private final QueryRun run;
  private final FutureTask<QueryStatus> outcome;
  private final Thread thread;
  private volatile boolean stopped;

  Supervisor(
      SparkSession spark,
      DriverMessages.Setup setup,
      UUID id,
      DriverMessages.Work work,
      Consumer<DriverMessages.Report> reports) {
    this.id = id;
    this.work = work;
    this.context = spark.sparkContext();
    this.scratchBytes = setup.scratchBytes();
    this.reports = reports;
    this.tasks = new Tasks(id.toString());
    this.run = new QueryRun(spark, work, setup.nesting());
    this.outcome = new FutureTask<>(this::runInGroup);
    this.thread = new Thread(null, outcome, "query-" + id, STACK_BYTES);
  }

  /** The service kills this process if a query that was told to stop does not report its end. */
  void stop() {
    stopped = true;
  }

  /** Sends the last report once neither the query's thread nor any of its tasks runs. */
  void supervise() throws InterruptedException {
    context.addSparkListener(tasks);
    try {
      thread.start();
      QueryStatus shown = tasks.progress();
      for (; thread.isAlive(); thread.join(POLL_MILLIS)) {
        if (stopped || tasks.bytesWritten() > scratchBytes) {
          context.cancelJobGroupAndFutureJobs(id.toString());
          thread.interrupt();
        } else if (!shown.equals(tasks.progress())) {
          shown = tasks.progress();
          reports.accept(new DriverMessages.Report(id, shown, false));
        }
      }
      // A failed job can leave tasks behind, which hold their cores for as long as they run.
      context.cancelJobGroupAndFutureJobs(id.toString());
      while (!hasHeardEverything() || tasks.anyRuns()) {
        Thread.sleep(POLL_MILLIS);
      }
      end();
    } finally {
      context.removeSparkListener(tasks);
    }
  }

  private QueryStatus runInGroup() {
    context.setJobGroup(id.toString(), "request " + work.query().id(), true);
    context.setLocalProperty("spark.scheduler.pool", "application-" + work.application());
    return run.run();
  }

  private boolean hasHeardEverything() {
    try {
      context.listenerBus().waitUntilEmpty(POLL_MILLIS);
      return true;
    } catch (TimeoutException busy) {
      return false;
    }
  }

  private void end() throws InterruptedException {
    if (stopped) {
      // The service is waiting for this, and must not wait for the key authority too.
      reports.accept(new DriverMessages.Report(id, QueryStatus.CANCELLED, false));
      run.logFailure("It was cancelled, or ran out of time.");
      return;
    }
    DriverMessages.Report report = lastReport();
    QueryFailure failure = report.status().failure();
    // A denial is logged where it is decided.
    if (failure != null && failure.kind() != QueryFailure.Kind.DENIED && !report.outage()) {
      run.logFailure(failure.message());
    }
    reports.accept(report);
  }

  private DriverMessages.Report lastReport() throws InterruptedException {
    if (tasks.bytesWritten() > scratchBytes) {
      return failed(
          new QueryFailure(
              QueryFailure.Kind.INVALID,
              "The query shuffles, spills and returns more than the %s bytes that the service allows. Ask for less at a time."
                  .formatted(scratchBytes)),
          false);
    }
    try {
      return new DriverMessages.Report(id, outcome.get(), false);
    } catch (ExecutionException failure) {
      QueryFailure complaint = run.complaintOf(failure);
      if (complaint.kind() == QueryFailure.Kind.FAILURE
          || complaint.kind() == QueryFailure.Kind.INTEGRITY) {
        LOG.warn(
            "Query {} of application {} failed: {}",
            work.query().id(),
            quote(work.application()),
            Complaints.forLog(failure));
      }
      return failed(complaint, Outage.explains(failure));
    }
  }

  private DriverMessages.Report failed(QueryFailure failure, boolean outage) {
    return new DriverMessages.Report(
        id, QueryStatus.failed(failure.kind(), failure.message()), outage);
  }
}
