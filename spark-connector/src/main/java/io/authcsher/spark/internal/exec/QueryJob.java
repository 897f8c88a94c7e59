package io.authcsher.spark.internal.exec;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.codec.Iterators;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.kernel.Kernel;
import io.authcsher.lake.internal.kernel.query.PlannedQuery;
import io.authcsher.lake.internal.kernel.query.QueryTasks;
import io.authcsher.spark.internal.input.InputReads;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.HashPartitioner;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.rdd.ShuffledRDD;
import org.apache.spark.serializer.JavaSerializer;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.TableScan;
import org.apache.spark.sql.types.StructType;
import scala.Tuple2;
import scala.reflect.ClassTag;
import scala.reflect.ClassTag$;

/**
 * The job behind a compiled frame. Retrieving tasks make pieces, and one shuffle brings all pieces
 * of a group to the same merger. It is a relation so that it is planned when an action runs.
 */
final class QueryJob extends BaseRelation implements TableScan {

  /** Says who takes the pieces. */
  enum Taker {
    /** Any action of Spark's takes them, and may store them anywhere. */
    ACTION,
    EXPORT,
    /**
     * The application in the consumer's own process takes them, and could read any record in any
     * case.
     */
    OPEN
  }

  private final SparkSession spark;
  private final Settings settings;
  private final CompiledQuery query;
  private final String application;
  private final Taker taker;

  QueryJob(
      SparkSession spark, Settings settings, CompiledQuery query, String application, Taker taker) {
    this.spark = spark;
    this.settings = settings;
    this.query = query;
    this.application = application;
    this.taker = taker;
  }

  QueryJob takenBy(Taker other) {
    return new QueryJob(spark, settings, query, application, other);
  }

  @Override
  public SQLContext sqlContext() {
    return spark.sqlContext();
  }

  @Override
  public StructType schema() {
    return ResultFrames.SCHEMA;
  }

  @Override
  public RDD<Row> buildScan() {
    if (query.withheld() != null && taker != Taker.OPEN) {
      throw new InvalidInputException(query.withheld());
    }
    List<Stage> stages = new ArrayList<>();
    PlannedQuery planned =
        Kernel.of(settings)
            .recipient(application)
            .plan(
                query.compiled(),
                InputReads.of(query.inputs()),
                () -> {
                  query.inputs().forEach(input -> stages.add(Stage.of(spark, input)));
                  return stages;
                });
    JavaRDD<Map.Entry<Integer, byte[]>> parcels =
        JavaSparkContext.fromSparkContext(spark.sparkContext()).emptyRDD();
    for (int input = 0; input < stages.size(); input++) {
      parcels = parcels.union(stages.get(input).pieces(planned, input));
    }
    QueryTasks tasks = planned.tasks();
    boolean inOrder = taker != Taker.ACTION;
    JavaRDD<Row> rows =
        shuffled(parcels, tasks.parts())
            .mapPartitionsWithIndex(
                (part, pieces) ->
                    Iterators.map(tasks.merge(part, pieces, inOrder), ResultFrames::rowOf),
                false);
    // A repeated task draws new blinds, so all parts must see the same attempts. Open and export
    // collect again if they did not. Any other action gets one task, which Spark repeats whole.
    return (taker == Taker.ACTION ? rows.coalesce(1) : rows).rdd();
  }

  @Override
  public String toString() {
    return "authcsher query for application " + quote(application);
  }

  private JavaRDD<byte[]> shuffled(JavaRDD<Map.Entry<Integer, byte[]>> parcels, int parts) {
    ClassTag<Integer> keys = ClassTag$.MODULE$.apply(Integer.class);
    ClassTag<byte[]> values = ClassTag$.MODULE$.apply(byte[].class);
    JavaPairRDD<Integer, byte[]> pairs =
        parcels.mapToPair(parcel -> new Tuple2<>(parcel.getKey(), parcel.getValue()));
    ShuffledRDD<Integer, byte[], byte[]> shuffle =
        new ShuffledRDD<>(pairs.rdd(), new HashPartitioner(parts), keys, values, values);
    // By default a stream holds on to its last hundred pieces. Kryo would need more --add-opens.
    shuffle.setSerializer(
        new JavaSerializer(new SparkConf(false).set("spark.serializer.objectStreamReset", "1")));
    return JavaPairRDD.fromRDD(shuffle, keys, values).values();
  }
}
