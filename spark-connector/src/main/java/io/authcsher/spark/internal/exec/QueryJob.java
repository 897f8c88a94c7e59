package io.authcsher.spark.internal.exec;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.Origin;
import io.authcsher.lake.internal.consumer.Permission;
import io.authcsher.lake.internal.consumer.TableReader;
import io.authcsher.lake.internal.consumer.release.Outbox;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.kernel.Kernel;
import io.authcsher.lake.internal.protocol.piece.Piece;
import io.authcsher.query.split.Census;
import io.authcsher.spark.internal.input.Input;
import io.authcsher.spark.internal.input.InputReads;
import io.authcsher.spark.internal.read.TableReads;
import io.authcsher.spark.internal.rules.Clearance;
import io.authcsher.spark.internal.rules.Origins;
import io.authcsher.spark.internal.rules.RuleNotes;
import java.util.ArrayList;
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
  // The driver holds one part at a time, in a few copies.
  private static final double PART_BYTES = 32 << 20;
  private static final int MAX_PARTS = 4096;

  /** Who takes the pieces. */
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
    TableReader consumer = Kernel.of(settings).consumer();
    Permission permission = consumer.permission(application);
    List<TableReads.Read> planned = InputReads.of(query.inputs());
    Clearance foreseen = clearance(permission, planned);
    List<Stage> stages = new ArrayList<>();
    foreseen.check(() -> stages.addAll(stages(consumer, permission)));
    List<TableReads.Read> reads = readsOf(stages);
    // A survey may have found that some files, and so some producers, have no selected record.
    Clearance clearance = reads.equals(planned) ? foreseen : clearance(permission, reads);
    Origin origin = Origins.ofRun(consumer, clearance, query.text(), reads, notesOn(stages));
    clearance.requireAffordable();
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
                origin,
                parts,
                stages.stream().map(Stage::listing).toList(),
                query.plan())
            .toBytes();
    JavaRDD<Row> rows =
        shuffled(parcels, parts)
            .mapPartitionsWithIndex(
                new MergeTask(settings, head, stages, clearance.asked(), taker != Taker.ACTION),
                false);
    // A repeated task has new masks, so all parts must see the same attempts. Open and export
    // collect again if they did not. Any other action gets one task, which Spark repeats whole.
    return (taker == Taker.ACTION ? rows.coalesce(1) : rows).rdd();
  }

  private List<Stage> stages(TableReader consumer, Permission permission) {
    int shares =
        query.inputs().stream()
            .mapToInt(input -> input instanceof Input.Protected sums ? sums.noised().size() : 0)
            .sum();
    return query.inputs().stream()
        .<Stage>map(
            input ->
                input instanceof Input.Protected fragment
                    ? FragmentStage.of(spark, settings, consumer, permission, fragment, shares)
                    : new ClearStage(input.rows()))
        .toList();
  }

  /** A rule may have been given or changed since the query was compiled. */
  private Clearance clearance(Permission permission, List<TableReads.Read> reads) {
    Clearance clearance =
        Clearance.of(permission, query.text(), reads, query.released(), query.rules().epsilon());
    if (!clearance.asked().uses().stream().allMatch(query.rules()::covers)) {
      throw clearance.refused(
          permission.forbidden(
              clearance.asked().uses(),
              "The query was compiled under another rule. Ask it again."));
    }
    return clearance;
  }

  private List<TableReads.Read> readsOf(List<Stage> stages) {
    List<TableReads.Read> reads = new ArrayList<>();
    for (int at = 0; at < stages.size(); at++) {
      Input input = query.inputs().get(at);
      reads.addAll(
          stages.get(at) instanceof FragmentStage stage
              ? InputReads.withSides((Input.Protected) input, stage.sides())
              : InputReads.of(input));
    }
    return reads;
  }

  private List<String> notesOn(List<Stage> stages) {
    List<String> notes = new ArrayList<>(query.rules().notes());
    for (int at = 0; at < stages.size(); at++) {
      if (query.inputs().get(at) instanceof Input.Protected input) {
        for (Census.Statistic statistic : input.noised()) {
          notes.add(RuleNotes.onNoise(statistic, stages.get(at).listing()));
        }
      }
    }
    return notes.stream().distinct().toList();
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
