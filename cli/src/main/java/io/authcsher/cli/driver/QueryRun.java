package io.authcsher.cli.driver;

import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.DeniedException;
import io.authcsher.lake.internal.authority.Asked;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.home.GrantedTables;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.kernel.query.RunIds;
import io.authcsher.lake.internal.protocol.asking.DriverMessages;
import io.authcsher.lake.internal.protocol.asking.QueryFailure;
import io.authcsher.lake.internal.protocol.asking.QueryStatus;
import io.authcsher.lake.internal.protocol.asking.Submission;
import io.authcsher.spark.Application;
import io.authcsher.spark.AuthCsher;
import io.authcsher.spark.internal.session.Sessions;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes one query past the guard, and then explains it or exports its signed result. */
final class QueryRun {
  private static final Logger LOG = LoggerFactory.getLogger(QueryRun.class);

  private final SparkSession shared;
  private final DriverMessages.Work work;
  private final int nesting;
  private volatile Collection<GrantedTables.Found> tables = List.of();

  QueryRun(SparkSession shared, DriverMessages.Work work, int nesting) {
    this.shared = shared;
    this.work = work;
    this.nesting = nesting;
  }

  QueryStatus run() {
    GrantedTables granted = new GrantedTables(wiring(), work.application());
    if (granted.isEmpty()) {
      throw new DeniedException(
          "The application has a grant for no table, so the service runs nothing for it. Ask a"
              + " producer to run 'authcsher grant'.");
    }
    SqlGuard guard = new SqlGuard(shared, granted, nesting);
    Submission query = work.query();
    Dataset<Row> frame;
    try {
      frame = guard.admit(query.sql());
    } finally {
      tables = guard.tables();
    }
    return Sessions.within(
        guard.session(), () -> new RunIds(query.id(), work.charge()).run(() -> answer(frame)));
  }

  /** Returns what the application may read of a failure of {@link #run}. */
  QueryFailure complaintOf(Throwable failure) {
    return Complaints.of(failure, tables);
  }

  /**
   * Tells the producers of a query without a result, since its failure can depend on their records.
   */
  void logFailure(String why) {
    Submission query = work.query();
    if (query.explain() || tables.isEmpty()) {
      return;
    }
    try {
      Wiring wiring = wiring();
      List<Asked.Use> uses = new GrantedTables(wiring, work.application()).usesOf(tables);
      wiring
          .registry(Role.CONSUMER)
          .queries()
          .refused(
              new Asked(work.charge(), query.id(), work.application(), query.sql(), "", null, uses),
              why);
    } catch (AuthCsherException e) {
      LOG.warn("The failure of request {} was not logged. {}", query.id(), e.getMessage());
    }
  }

  private Wiring wiring() {
    return new Wiring(Sessions.settings(shared));
  }

  private QueryStatus answer(Dataset<Row> frame) {
    Map<String, String> options = new HashMap<>(work.query().options());
    // The grants' rules decide what may leave, since no operator looks at this query.
    options.putAll(Map.of("application", work.application(), "release", "records"));
    if (work.query().explain()) {
      return QueryStatus.explained(
          Complaints.withoutPlaces(AuthCsher.explain(frame, options), tables));
    }
    Application.named(work.application()).export(AuthCsher.compile(frame, options), work.folder());
    return QueryStatus.done(0);
  }
}
