package io.authcsher.lake.internal.kernel.query;

import java.util.List;
import java.util.Map;

/** One run of a query, as the driver holds it once it is cleared and planned. */
public final class PlannedQuery {
  /**
   * Holds what compiling a query has settled.
   *
   * @param remainder the encoded plan that the application runs on the opened rows
   * @param released what the application learns, for the producers' logs
   */
  public record Compiled(String text, byte[] remainder, String released, Rules rules) {}

  private final List<InputPlan> inputs;
  private final QueryTasks tasks;

  PlannedQuery(List<InputPlan> inputs, QueryTasks tasks) {
    this.inputs = inputs;
    this.tasks = tasks;
  }

  public QueryTasks tasks() {
    return tasks;
  }

  /**
   * Describes the files of an input that has sums, for {@link QueryTasks#retrieve}. That can be
   * large, so an engine should send it to each process only once.
   */
  public List<Map<Long, String>> filesOf(int input) {
    return ((SumsPlan) inputs.get(input)).files();
  }
}
