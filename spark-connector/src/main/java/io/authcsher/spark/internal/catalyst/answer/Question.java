package io.authcsher.spark.internal.catalyst.answer;

import io.authcsher.spark.internal.Sessions;
import io.authcsher.spark.internal.catalyst.TableLeaf;
import io.authcsher.spark.internal.catalyst.Trees;
import java.util.List;
import java.util.Optional;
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
  private final Asker asker;
  private final LogicalPlan query;
  private final List<Object> identity;

  Question(Asker asker, LogicalPlan query) {
    this.asker = asker;
    this.query = query;
    // The sessions of a server share one cache, and may act for different applications.
    this.identity =
        List.of(
            TableLeaf.identityOf(Trees.withoutCtes(query)),
            Sessions.settings(asker.session()).folder(),
            Optional.ofNullable(asker.application()));
  }

  Asker asker() {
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
