package io.authcsher.spark.internal.answer;

import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * A whole query as one leaf. Spark's cache knows an answer by it, and {@link Answering} replaces
 * it.
 */
final class Question extends BaseRelation {
  private final LocalAsker asker;
  private final LogicalPlan query;
  private final Object identity;

  Question(LocalAsker asker, LogicalPlan query) {
    this.asker = asker;
    this.query = query;
    this.identity = CacheKeys.of(asker, query);
  }

  LocalAsker asker() {
    return asker;
  }

  LogicalPlan query() {
    return query;
  }

  @Override
  public SQLContext sqlContext() {
    return asker.session().sqlContext();
  }

  @Override
  public StructType schema() {
    return query.schema();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Question question && identity.equals(question.identity);
  }

  @Override
  public int hashCode() {
    return identity.hashCode();
  }

  @Override
  public String toString() {
    return "authcsher query";
  }
}
