package io.authcsher.cli.driver;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.asking.DriverMessages;
import io.authcsher.lake.internal.asking.GrantedTables;
import io.authcsher.lake.internal.asking.QueryFailure;
import io.authcsher.lake.internal.asking.QueryStatus;
import io.authcsher.lake.internal.asking.Submission;
import io.authcsher.lake.internal.authority.Asked;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.spark.Application;
import io.authcsher.spark.AuthCsher;
import io.authcsher.spark.internal.Request;
import io.authcsher.spark.internal.Sessions;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Takes one query past the guard, and then explains it or exports its sealed result. */
final class QueryRun {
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
    Wiring wiring = new Wiring(Sessions.settings(shared));
    GrantedTables granted = new GrantedTables(wiring, work.application());
    SqlGuard guard = new SqlGuard(shared, granted, nesting);
    Submission query = work.query();
    Dataset<Row> frame;
    try {
      frame = guard.admit(query.sql());
    } catch (InvalidInputException refusal) {
      if (!query.explain() && !guard.tables().isEmpty()) {
        Asked asked =
            new Asked(
                work.charge(),
                query.id(),
                work.application(),
                query.sql(),
                "",
                null,
                granted.usesOf(guard.tables()));
        wiring
            .registry(Role.CONSUMER)
            .queries()
            .refused(asked, String.valueOf(refusal.getMessage()));
      }
      throw refusal;
    } finally {
      tables = guard.tables();
    }
    return Sessions.within(
        guard.session(), () -> new Request(query.id(), work.charge()).run(() -> answer(frame)));
  }

  /** Returns what the application may read of a failure of {@link #run}. */
  QueryFailure complaintOf(Throwable failure) {
    return Complaints.of(failure, tables);
  }

  private QueryStatus answer(Dataset<Row> frame) {
    Map<String, String> options = new HashMap<>(work.query().options());
    // The grants' rules decide what may leave, since no operator looks at this query.
    options.putAll(Map.of("application", work.application(), "release", "records"));
    if (work.query().explain()) {
      return QueryStatus.explained(
          Complaints.withoutPlaces(AuthCsher.explain(frame, options), tables));
    }
    Application.named(work.application()).export(AuthCsher.seal(frame, options), work.folder());
    return QueryStatus.done(0);
  }
}
