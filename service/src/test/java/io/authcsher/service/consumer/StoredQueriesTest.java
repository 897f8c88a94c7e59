package io.authcsher.service.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.common.store.Stores;
import io.authcsher.lake.internal.common.store.Trust;
import io.authcsher.lake.internal.protocol.asking.QueryFailure;
import io.authcsher.lake.internal.protocol.asking.QueryStatus;
import io.authcsher.lake.internal.protocol.asking.Submission;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.util.FileSystemUtils;

/** Starts a service's desk on the folder that {@link StoredQueriesRecorder} left. */
class StoredQueriesTest {
  static final Submission DONE = submission(1, false);
  static final Submission DENIED = submission(2, false);
  static final Submission EXPLAINED = submission(3, true);
  static final Submission INTERRUPTED = submission(4, false);

  @Test
  void eachQueryGoesOnWhereItWas(@TempDir Path folder) throws IOException {
    FileSystemUtils.copyRecursively(Path.of("../compatibility/v2/service"), folder);
    QueryStore store = storeAt(folder);
    Desk desk = deskOf(store);

    assertThat(desk.status(DONE.id())).isEqualTo(QueryStatus.done(3));
    assertThat(store.bytesOf(desk.resultOf(DONE.id()))).isEqualTo(3);
    assertThat(desk.status(DENIED.id()))
        .isEqualTo(QueryStatus.failed(QueryFailure.Kind.DENIED, "The budget is spent."));
    assertThat(desk.status(EXPLAINED.id())).isEqualTo(QueryStatus.explained("One sum."));
    SubmittedQuery resumed = desk.next(Instant.now()).orElseThrow();
    assertThat(resumed.asked.submission()).isEqualTo(INTERRUPTED);
    assertThat(folder.resolve("queries/" + resumed.asked.charge())).exists();
  }

  static QueryStore storeAt(Path folder) {
    return new QueryStore(new Stores(null, null, new Trust(null)), Location.of(folder));
  }

  static Desk deskOf(QueryStore store) {
    return new Desks(store, QueryLimits.of(new StandardEnvironment()), InstantSource.system())
        .of("ann");
  }

  private static Submission submission(int number, boolean explain) {
    return new Submission(
        new UUID(0, number),
        "SELECT " + number,
        Map.of("epsilon", "0.5", "personRecords", "2"),
        explain);
  }
}
