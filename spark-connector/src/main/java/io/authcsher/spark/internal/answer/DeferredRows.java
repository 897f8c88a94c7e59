package io.authcsher.spark.internal.answer;

import io.authcsher.spark.internal.catalyst.Trees;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.Dependency;
import org.apache.spark.OneToOneDependency;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import scala.collection.Iterator;
import scala.reflect.ClassTag;
import scala.reflect.ClassTag$;

/**
 * Rows that the driver obtains when a job first asks for their partitions, which is before any of
 * its tasks starts.
 */
final class DeferredRows extends RDD<InternalRow> implements DependenciesOfScala212 {
  private static final long serialVersionUID = 1;
  private static final ClassTag<InternalRow> ROWS = ClassTag$.MODULE$.apply(InternalRow.class);

  private final transient Supplier<RDD<InternalRow>> rows;

  /** The supplier must give the same rows each time. */
  DeferredRows(SparkSession session, Supplier<RDD<InternalRow>> rows) {
    // The other constructor takes a Seq. This parent is replaced by getDependencies.
    super(session.sparkContext().emptyRDD(ROWS), ROWS);
    this.rows = rows;
  }

  @Override
  public Partition[] getPartitions() {
    return rows.get().partitions();
  }

  @Override
  public scala.collection.immutable.Seq<Dependency<?>> getDependencies() {
    return Trees.seqOf(List.<Dependency<?>>of(new OneToOneDependency<>(rows.get())));
  }

  @Override
  public Iterator<InternalRow> compute(Partition part, TaskContext task) {
    return firstParent(ROWS).iterator(part, task);
  }
}
