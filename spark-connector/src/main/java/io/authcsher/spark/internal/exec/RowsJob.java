package io.authcsher.spark.internal.exec;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.kernel.Kernel;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.TableScan;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * The job behind a compiled frame of column functions, or of clear columns alone. The driver
 * collects and signs the rows, as it does for an export. It is a relation so that it runs when an
 * action needs it.
 */
final class RowsJob extends BaseRelation implements TableScan {
  private static final int PIECES_PER_TASK = 8;

  private final Dataset<Row> job;
  private final Settings settings;
  private final @Nullable String application;

  /** Without a name, the result is for the only application. */
  RowsJob(Dataset<Row> job, Settings settings, @Nullable String application) {
    this.job = job;
    this.settings = settings;
    this.application = application;
  }

  Dataset<Row> rows() {
    return job;
  }

  @Override
  public SQLContext sqlContext() {
    return job.sparkSession().sqlContext();
  }

  @Override
  public StructType schema() {
    return ResultFrames.SCHEMA;
  }

  @Override
  public RDD<Row> buildScan() {
    JavaSparkContext context = JavaSparkContext.fromSparkContext(job.sparkSession().sparkContext());
    // A broadcast can spill to the driver's disk, and is not part of any task's message.
    List<Broadcast<byte[]>> pieces = new ArrayList<>();
    RowResults.sign(
        job,
        Kernel.of(settings).recipient(application),
        signed ->
            IntStream.range(0, signed.size())
                .forEach(index -> pieces.add(context.broadcast(signed.pieces().apply(index)))));
    int tasks = pieces.size() / PIECES_PER_TASK + 1;
    return context
        .parallelize(IntStream.range(0, pieces.size()).boxed().toList(), tasks)
        .map(index -> ResultFrames.rowOf(pieces.get(index).value()))
        .rdd();
  }

  @Override
  public String toString() {
    return "authcsher job" + (application == null ? "" : " for application " + quote(application));
  }
}
