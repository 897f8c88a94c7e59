package io.authcsher.spark.internal.exec;

import static io.authcsher.lake.internal.codec.Text.quote;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.Origin;
import io.authcsher.lake.internal.codec.Iterators;
import io.authcsher.lake.internal.consumer.Fragment;
import io.authcsher.lake.internal.consumer.release.Merger;
import io.authcsher.lake.internal.consumer.release.Outbox;
import io.authcsher.lake.internal.format.DataFile;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.piece.Piece;
import io.authcsher.spark.internal.Origins;
import io.authcsher.spark.internal.TableReads;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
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
 * The job behind a sealed frame. Retrieving tasks make pieces, and one shuffle brings all pieces of
 * a group to the same merger. It is a relation so that it is planned when an action runs.
 */
final class QueryJob extends BaseRelation implements TableScan {
  // The driver holds one part at a time, in a few copies.
  private static final double PART_BYTES = 32 << 20;
  private static final int MAX_PARTS = 4096;

  /** Who takes the pieces. */
  enum Taker {
    /** Any action of Spark's, which may store them anywhere. */
    ACTION,
    EXPORT,
    /** The application in the consumer's own process, which could read any record in any case. */
    OPEN
  }

  private final SparkSession spark;
  private final Settings settings;
  private final CompiledQuery query;
  private final List<TableReads.Read> reads;
  private final String application;
  private final Taker taker;

  QueryJob(
      SparkSession spark,
      Settings settings,
      CompiledQuery query,
      List<TableReads.Read> reads,
      String application,
      Taker taker) {
    this.spark = spark;
    this.settings = settings;
    this.query = query;
    this.reads = reads;
    this.application = application;
    this.taker = taker;
  }

  QueryJob takenBy(Taker other) {
    return new QueryJob(spark, settings, query, reads, application, other);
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
    if (query.withheld() != null && taker != Taker.OPEN) {
      throw new InvalidInputException(query.withheld());
    }
    List<Stage> stages =
        query.inputs().stream()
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
        new Piece.Head(
                application,
                originOf(stages),
                parts,
                stages.stream().map(Stage::listing).toList(),
                query.plan())
            .toBytes();
    Settings home = settings;
    JavaRDD<Row> rows =
        shuffled(parcels, parts)
            .mapPartitionsWithIndex(
                (part, pieces) ->
                    Iterators.map(
                        Merger.merge(
                            new Wiring(home).tableReader().keys().signer(),
                            (Piece.Head) Piece.read(head),
                            part,
                            pieces),
                        SealedFrames::rowOf),
                false);
    // A repeated task has new masks, so all parts must see the same attempts. Open and export
    // collect again if they did not. Any other action gets one task, which Spark repeats whole.
    return (taker == Taker.ACTION ? rows.coalesce(1) : rows).rdd();
  }

  private Origin originOf(List<Stage> stages) {
    Set<UUID> scanned =
        reads.stream()
            .flatMap(read -> read.files().stream())
            .map(DataFile::id)
            .collect(Collectors.toSet());
    List<TableReads.Read> all = new ArrayList<>(reads);
    for (int at = 0; at < stages.size(); at++) {
      if (stages.get(at) instanceof FragmentStage stage
          && query.inputs().get(at) instanceof Input.Protected input) {
        for (int side = 0; side < stage.sides().size(); side++) {
          Fragment.Side read = stage.sides().get(side);
          all.add(
              new TableReads.Read(
                  read.table(),
                  read.files().stream().filter(file -> scanned.contains(file.id())).toList(),
                  input.columnsOf(side)));
        }
      }
    }
    return Origins.ofRun(new Wiring(settings).tableReader(), application, query.text(), all);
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
