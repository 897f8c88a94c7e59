package io.authcsher.query.split;

import io.authcsher.query.lower.Folder;
import io.authcsher.query.plan.Query;
import io.authcsher.query.plan.Relation;

/** Decides, before any work, who computes each part of a query and who learns what. */
public final class Splitter {
  private Splitter() {}

  /**
   * Splits a query that reads a {@link Relation.Scan}.
   *
   * @throws io.authcsher.query.plan.Refusal naming the part that cannot run, and a way around it
   */
  public static Split split(Query query, Folder folder) {
    Pipeline pipeline = Pipeline.of(query.rows());
    Relation.Aggregate aggregate = pipeline.aggregate();
    return aggregate == null
        ? new RecordSplit(pipeline, folder).split(query)
        : new GroupSplit(pipeline, aggregate, folder).split(query);
  }
}
