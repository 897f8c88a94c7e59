package io.authcsher.lake.internal.protocol.asking;

import static io.authcsher.lake.internal.common.codec.Codecs.INT;
import static io.authcsher.lake.internal.common.codec.Codecs.LONG;
import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;
import static io.authcsher.lake.internal.common.codec.Codecs.spelled;

import io.authcsher.lake.internal.common.codec.Codec;
import org.jspecify.annotations.Nullable;

/**
 * Says how far a query has come.
 *
 * @param tasks those of Spark's that are known so far. The number grows as the query runs.
 * @param bytes the size of the signed result, once it is done
 * @param explanation the answer to a query that was only to be explained
 */
public record QueryStatus(
    State state,
    int tasksDone,
    int tasks,
    long bytes,
    @Nullable String explanation,
    @Nullable QueryFailure failure) {
  public static final QueryStatus QUEUED = new QueryStatus(State.QUEUED, 0, 0, 0, null, null);
  public static final QueryStatus CANCELLED = new QueryStatus(State.CANCELLED, 0, 0, 0, null, null);

  public enum State {
    QUEUED,
    RUNNING,
    DONE,
    FAILED,
    CANCELLED;

    @Override
    public String toString() {
      return switch (this) {
        case QUEUED -> "queued";
        case RUNNING -> "running";
        case DONE -> "done";
        case FAILED -> "failed";
        case CANCELLED -> "cancelled";
      };
    }
  }

  private static final Codec<State> STATE = spelled(State.class, State::toString);

  public static final Codec<QueryStatus> CODEC =
      Codec.object(
          (status, out) ->
              out.put("state", STATE, status.state)
                  .put("tasksDone", INT, status.tasksDone)
                  .put("tasks", INT, status.tasks)
                  .put("bytes", LONG, status.bytes)
                  .optional("explanation", TEXT, status.explanation)
                  .optional("failure", QueryFailure.CODEC, status.failure),
          in ->
              new QueryStatus(
                  in.get("state", STATE),
                  in.get("tasksDone", INT),
                  in.get("tasks", INT),
                  in.get("bytes", LONG),
                  in.optional("explanation", TEXT),
                  in.optional("failure", QueryFailure.CODEC)));

  public static QueryStatus running(int tasksDone, int tasks) {
    return new QueryStatus(State.RUNNING, tasksDone, tasks, 0, null, null);
  }

  public static QueryStatus done(long bytes) {
    return new QueryStatus(State.DONE, 0, 0, bytes, null, null);
  }

  public static QueryStatus explained(String explanation) {
    return new QueryStatus(State.DONE, 0, 0, 0, explanation, null);
  }

  public static QueryStatus failed(QueryFailure.Kind kind, String message) {
    return new QueryStatus(State.FAILED, 0, 0, 0, null, new QueryFailure(kind, message));
  }

  public boolean hasEnded() {
    return state != State.QUEUED && state != State.RUNNING;
  }
}
