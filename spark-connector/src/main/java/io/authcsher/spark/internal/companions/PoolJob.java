package io.authcsher.spark.internal.companions;

import io.authcsher.lake.internal.home.Place;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.pool.internal.message.Request;
import io.authcsher.pool.internal.record.Padding;
import io.authcsher.pool.internal.record.StoredPool;
import io.authcsher.pool.internal.server.Search;
import io.authcsher.spark.internal.session.Sessions;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;

/** A search as tasks. It broadcasts and shuffles only bytes, which every serializer can take. */
public record PoolJob(
    UUID id, Settings settings, String location, Broadcast<byte[]> request, int records)
    implements Serializable {
  private static final SharedResource<Search> SEARCHES = new SharedResource<>(Search::close);

  public static byte[] search(SparkSession spark, String name, byte[] request) {
    Settings settings = Sessions.settings(spark);
    Place place = Place.of(settings, name);
    List<String> records = StoredPool.open(place).list().stream().map(UUID::toString).toList();
    JavaRDD<String> ids = Sessions.spread(spark, records);
    PoolJob job =
        new PoolJob(
            UUID.randomUUID(),
            Place.portable(settings),
            place.location().text(),
            JavaSparkContext.fromSparkContext(spark.sparkContext()).broadcast(request),
            records.size());
    try {
      // The driver builds the search first, so that a bad request fails before any task starts.
      return job.with(
          search -> search.respond(new ArrayList<>(List.of(job.totalOf(ids)))).toBytes());
    } finally {
      job.request.destroy();
    }
  }

  /** The tree is deep, so that few of the gates that merge results fall to the driver. */
  private byte[][] totalOf(JavaRDD<String> ids) {
    return ids.glom()
        .map(some -> partial(search -> search.over(some.stream().map(UUID::fromString))))
        .treeReduce(
            (first, second) ->
                partial(search -> search.add(new ArrayList<>(List.of(first)), List.of(second))),
            Padding.bitLength(ids.getNumPartitions()));
  }

  private byte[][] partial(Function<Search, List<byte[]>> step) {
    return with(step).toArray(byte[][]::new);
  }

  private <T> T with(Function<Search, T> step) {
    return SEARCHES.use(
        id,
        () ->
            new Search(
                StoredPool.open(Place.of(settings, location)),
                Request.fromBytes(request.value()),
                records),
        step);
  }
}
