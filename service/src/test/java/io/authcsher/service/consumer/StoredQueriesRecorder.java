package io.authcsher.service.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.lake.internal.common.store.LocalStore;
import io.authcsher.lake.internal.protocol.asking.QueryFailure;
import io.authcsher.lake.internal.protocol.asking.QueryStatus;
import io.authcsher.lake.internal.protocol.asking.Submission;
import java.nio.file.Path;
import java.time.Instant;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** The script compatibility/record-v2 runs this. It leaves a query in each state that is stored. */
class StoredQueriesRecorder {
  @Test
  void record() {
    QueryStore store = StoredQueriesTest.storeAt(Path.of(System.getProperty("record"), "service"));
    Desk desk = StoredQueriesTest.deskOf(store);

    UUID run = UUID.randomUUID();
    new LocalStore(store.folderOf(run).path()).createFresh("result.sealed", new byte[3]);
    desk.finish(started(desk, StoredQueriesTest.DONE), run);
    desk.end(
        started(desk, StoredQueriesTest.DENIED),
        QueryStatus.failed(QueryFailure.Kind.DENIED, "The budget is spent."),
        null);
    desk.end(started(desk, StoredQueriesTest.EXPLAINED), QueryStatus.explained("One sum."), null);
    started(desk, StoredQueriesTest.INTERRUPTED);
  }

  private static SubmittedQuery started(Desk desk, Submission submission) {
    desk.submit(submission);
    SubmittedQuery query = desk.next(Instant.now()).orElseThrow();
    assertThat(desk.start(query)).isTrue();
    return query;
  }
}
