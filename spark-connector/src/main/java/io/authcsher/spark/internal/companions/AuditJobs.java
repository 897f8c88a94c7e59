package io.authcsher.spark.internal.companions;

import io.authcsher.audit.AuditQuery;
import io.authcsher.audit.internal.dataset.DatasetWriter;
import io.authcsher.audit.internal.dataset.Manifest;
import io.authcsher.audit.internal.dataset.ReceiptFile;
import io.authcsher.audit.internal.dataset.Summing;
import io.authcsher.audit.internal.query.StatedQuery;
import io.authcsher.audit.internal.scheme.Cipher;
import io.authcsher.audit.internal.scheme.SecretNumbers;
import io.authcsher.lake.Field;
import io.authcsher.lake.internal.common.codec.Iterators;
import io.authcsher.lake.internal.common.codec.Json;
import io.authcsher.lake.internal.common.codec.Options;
import io.authcsher.lake.internal.home.Companion;
import io.authcsher.lake.internal.home.Place;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.spark.internal.catalyst.SparkTypes;
import io.authcsher.spark.internal.catalyst.Trees;
import io.authcsher.spark.internal.session.Sessions;
import io.authcsher.spark.internal.session.Unanswered;
import java.io.Serializable;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** The tasks of an audit dataset. They carry JSON and a key file's name, and never a key. */
public final class AuditJobs {
  /** One group's sum over some parts. It is shuffled as JSON, which every serializer can take. */
  private record Partial(long records, BigInteger weightSum, byte[] sum) {
    static String write(Summing summing, Summing.Tally<Cipher> tally) {
      return Json.write(
          new Partial(
              tally.records(), tally.weightSum(), summing.scheme().toBytes(tally.product())));
    }

    static Summing.Tally<Cipher> read(Summing summing, String json) {
      Partial partial = Json.read(json, Partial.class);
      return new Summing.Tally<>(
          partial.records, partial.weightSum, summing.scheme().read(partial.sum));
    }
  }

  /** Builds its scheme once in each task. */
  private static final class Job implements Serializable {
    private static final long serialVersionUID = 1;

    private final Settings settings;
    private final String location;
    private final String manifest;
    private final AuditQuery query;
    private transient @Nullable Summing summing;

    Job(Settings settings, String location, Manifest manifest, AuditQuery query) {
      this.settings = settings;
      this.location = location;
      this.manifest = Json.write(manifest.with(List.of()));
      this.query = query;
    }

    Summing summing() {
      if (summing == null) {
        summing =
            new Summing(
                Place.of(settings, location).store(),
                Json.read(manifest, Manifest.class),
                new StatedQuery(query.where(), query.groupBy(), query.weight()));
      }
      return summing;
    }

    Iterator<Tuple2<String, String>> evaluate(Iterator<String> parts) {
      return summing().evaluate(partsOf(parts)).entrySet().stream()
          .map(
              group ->
                  new Tuple2<>(
                      Json.write(group.getKey()), Partial.write(summing(), group.getValue())))
          .iterator();
    }

    String add(String a, String b) {
      return Partial.write(
          summing(), summing().add(Partial.read(summing(), a), Partial.read(summing(), b)));
    }
  }

  private AuditJobs() {}

  public static UUID write(Dataset<Row> records, String name, Options options) {
    Settings settings = Sessions.settings(records.sparkSession());
    Place place = Place.of(settings, name);
    String location = place.location().text();
    Settings portable = Place.portable(settings);
    String keyFile =
        Objects.requireNonNullElse(
            options.text("keyFile"), Companion.AUDIT.defaultKey(settings).toString());
    List<Field> fields = Arrays.stream(records.schema().fields()).map(SparkTypes::toField).toList();
    DatasetWriter writer =
        DatasetWriter.plan(place, SecretNumbers.load(Path.of(keyFile)), fields, options);
    String planned = Json.write(writer.planned());
    String columns = Json.write(fields);
    // A dataset has clear columns, so it takes no protected value that the program has not opened.
    JavaRDD<String> parts =
        Unanswered.run(
                () ->
                    Trees.frameOf(records.queryExecution().analyzed(), records)
                        .queryExecution()
                        .toRdd())
            .toJavaRDD()
            .mapPartitions(
                rows -> {
                  SecretNumbers key = SecretNumbers.load(Path.of(keyFile));
                  List<Field> types = List.of(Json.read(columns, Field[].class));
                  return new DatasetWriter(
                          Place.of(portable, location),
                          key,
                          Json.read(planned, Manifest.class),
                          types)
                          .write(
                              Iterators.stream(rows)
                                  .map(row -> SparkTypes.valuesOf(row, types))
                                  .iterator())
                          .stream()
                          .map(Json::write)
                          .iterator();
                });
    return writer
        .commit(DatasetWriter.writtenFrom(settings), () -> partsOf(parts.collect().iterator()))
        .id();
  }

  public static ReceiptFile sum(SparkSession spark, String name, AuditQuery query) {
    Settings settings = Sessions.settings(spark);
    Place place = Place.of(settings, name);
    Manifest manifest = Manifest.read(place);
    Job job = new Job(Place.portable(settings), place.location().text(), manifest, query);
    Summing summing = job.summing();
    JavaPairRDD<String, String> groups =
        Sessions.spread(spark, manifest.parts().stream().map(Json::write).toList())
            .mapPartitionsToPair(job::evaluate)
            .reduceByKey(job::add);
    Map<List<@Nullable String>, Summing.Tally<Cipher>> totals = new HashMap<>();
    groups
        .take(Summing.MAX_GROUPS + 1)
        .forEach(
            group ->
                totals.put(
                    Arrays.asList(Json.read(group._1(), String[].class)),
                    Partial.read(summing, group._2())));
    return summing.receiptOf(totals);
  }

  private static List<Manifest.Part> partsOf(Iterator<String> texts) {
    return Iterators.stream(texts).map(text -> Json.read(text, Manifest.Part.class)).toList();
  }
}
