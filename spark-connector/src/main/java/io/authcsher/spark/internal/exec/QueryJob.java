package io.authcsher.spark.internal.exec;

import static io.authcsher.lake.internal.codec.Text.quote;

import io.authcsher.lake.internal.codec.Iterators;
import io.authcsher.lake.internal.consumer.release.Merger;
import io.authcsher.lake.internal.consumer.release.Outbox;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.piece.Piece;
import java.util.List;
import org.apache.spark.HashPartitioner;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.rdd.ShuffledRDD;
import org.apache.spark.serializer.JavaSerializer;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.TableScan;
import org.apache.spark.sql.types.StructType;
import scala.Tuple2;
import scala.reflect.ClassTag;
import scala.reflect.ClassTag$;

/**
 * The job behind a sealed frame. Retrieving tasks make pieces, and one shuffle brings all pieces of
 * a group to the same merger. It is a relation so that it is planned when an action runs.
 */
final class QueryJob extends BaseRelation implements TableScan {
  // The driver holds one part at a time, in a few copies.
  private static final double PART_BYTES = 32 << 20;
  private static final int MAX_PARTS = 4096;

  private final SparkSession spark;
  private final Settings settings;
  private final byte[] plan;
  private final List<Input> inputs;
  private final String application;

  QueryJob(
      SparkSession spark, Settings settings, byte[] plan, List<Input> inputs, String application) {
    this.spark = spark;
    this.settings = settings;
    this.plan = plan;
    this.inputs = inputs;
    this.application = application;
  }

  @Override
  public SQLContext sqlContext() {
    return spark.sqlContext();
  }

  @Override
  public StructType schema() {
    return SealedFrames.SCHEMA;
  }

  @Override
  public RDD<Row> buildScan() {
    List<Stage> stages =
        inputs.stream()
            .<Stage>map(
                input ->
                    input instanceof Input.Protected fragment
                        ? FragmentStage.of(spark, settings, fragment, application)
                        : new ClearStage(((Input.Clear) input).rows()))
            .toList();
    int parts =
        (int)
            Math.min(
                MAX_PARTS, 1 + stages.stream().mapToDouble(Stage::mostBytes).sum() / PART_BYTES);
    JavaRDD<Outbox.Parcel> parcels =
        JavaSparkContext.fromSparkContext(spark.sparkContext()).emptyRDD();
    for (int input = 0; input < stages.size(); input++) {
      parcels = parcels.union(stages.get(input).parcels(input, parts));
    }
    byte[] head =
        new Piece.Head(application, parts, stages.stream().map(Stage::listing).toList(), plan)
            .toBytes();
    return shuffled(parcels, parts)
        .mapPartitionsWithIndex(
            (part, pieces) ->
                Iterators.map(
                    Merger.merge((Piece.Head) Piece.read(head), part, pieces),
                    piece -> RowFactory.create(RowFactory.create("encrypted result", piece))),
            false)
        .rdd();
  }

  @Override
  public String toString() {
    return "authcsher query for application " + quote(application);
  }

  private JavaRDD<byte[]> shuffled(JavaRDD<Outbox.Parcel> parcels, int parts) {
    ClassTag<Integer> keys = ClassTag$.MODULE$.apply(Integer.class);
    ClassTag<byte[]> values = ClassTag$.MODULE$.apply(byte[].class);
    JavaPairRDD<Integer, byte[]> pairs =
        parcels.mapToPair(parcel -> new Tuple2<>(parcel.part(), parcel.piece()));
    ShuffledRDD<Integer, byte[], byte[]> shuffle =
        new ShuffledRDD<>(pairs.rdd(), new HashPartitioner(parts), keys, values, values);
    // By default a stream holds on to its last hundred pieces. Kryo would need more --add-opens.
    shuffle.setSerializer(
        new JavaSerializer(new SparkConf(false).set("spark.serializer.objectStreamReset", "1")));
    return JavaPairRDD.fromRDD(shuffle, keys, values).values();
  }
}
