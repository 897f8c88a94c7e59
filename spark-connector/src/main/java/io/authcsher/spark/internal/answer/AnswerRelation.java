package io.authcsher.spark.internal.answer;

import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.RejectedException;
import io.authcsher.spark.internal.compile.QueryCompiler;
import io.authcsher.spark.internal.compile.cut.CutQuery;
import io.authcsher.spark.internal.read.OpenedSource;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.TableScan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * The verified rows of a query. Planning and EXPLAIN run nothing, and the first job that needs a
 * row opens all of them.
 */
public final class AnswerRelation extends BaseRelation implements TableScan, OpenedSource {
  private final LocalAsker asker;
  private final Dataset<Row> query;
  private final CutQuery cut;
  private @Nullable RDD<InternalRow> rows;
  private @Nullable RejectedException rejection;

  AnswerRelation(LocalAsker asker, Dataset<Row> query, CutQuery cut) {
    this.asker = asker;
    this.query = query;
    this.cut = cut;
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
  public boolean needConversion() {
    return false;
  }

  @Override
  @SuppressWarnings("unchecked") // A relation that needs no conversion gives Spark's internal rows.
  public RDD<Row> buildScan() {
    return (RDD<Row>) (RDD<?>) new DeferredRows(asker.session(), this::rows);
  }

  /** EXPLAIN prints this. */
  @Override
  public String toString() {
    return "authcsher answer, opened in this Spark once its seals are accepted\n%s\n"
        .formatted(QueryCompiler.printed(cut.disclosure().lines()));
  }

  /**
   * Keeps a rejection and throws it again, since a second attempt would only report the suspended
   * grant.
   */
  private Dataset<Row> open() {
    if (rejection == null) {
      try {
        return asker.open(query, cut);
      } catch (RejectedException e) {
        rejection = e;
      }
    }
    throw rejection;
  }

  /** Spark plans a query again while it runs it, which must not repeat the retrieval. */
  private synchronized RDD<InternalRow> rows() {
    if (rows == null) {
      Dataset<Row> opened = open();
      if (!DataType.equalsStructurally(opened.schema(), schema(), true)) {
        throw new AuthCsherException(
            "The answer has the columns %s, where Spark expects %s. Open the query with AuthCsher.sql, and report this."
                .formatted(opened.schema().simpleString(), schema().simpleString()));
      }
      rows = opened.queryExecution().toRdd();
    }
    return rows;
  }
}
