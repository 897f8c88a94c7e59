package io.authcsher.pool;

import io.authcsher.lake.internal.common.crypto.RandomIds;
import io.authcsher.lake.internal.home.Place;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.pool.internal.message.Question;
import io.authcsher.pool.internal.message.Request;
import io.authcsher.pool.internal.record.NumberCode;
import io.authcsher.pool.internal.record.StoredPool;
import io.authcsher.pool.internal.record.TemplateCode;
import io.authcsher.pool.internal.server.Search;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Records that are each encrypted for one requester, with nothing in them that tells for which.
 * Requests and responses are bytes, to be carried in any way.
 */
public final class Pool {
  final Place place;

  private Pool(Place place) {
    this.place = place;
  }

  /** At a folder, an S3 prefix, or a bare name in the default home's lake. */
  public static Pool at(String location) {
    return at(location, Settings.defaultFolder(), Map.of());
  }

  /**
   * With the settings of a home, if it exists, and overrides for them, such as {@code s3.endpoint}.
   */
  public static Pool at(String location, Path home, Map<String, String> settings) {
    return new Pool(Place.of(home, settings, location));
  }

  /** Starts an empty pool where nothing is stored yet, and returns this. */
  public Pool create(PoolLayout layout) {
    StoredPool.create(place, layout);
    return this;
  }

  /** As the pool was created. */
  public PoolLayout layout() {
    return StoredPool.open(place).layout();
  }

  /** Checks every template before it stores any, and returns the records' ids in order. */
  public List<UUID> contributeTemplates(PoolPublicKey requester, List<byte[]> templates) {
    StoredPool pool = StoredPool.open(place);
    return pool.add(requester.keys, templates, TemplateCode.of(pool.layout())::record, id -> {});
  }

  /**
   * Checks every record before it stores any, and returns their ids in order.
   *
   * @param records each has a number for each column, in the layout's order
   */
  public List<UUID> contributeNumbers(
      PoolPublicKey requester, List<? extends List<? extends Number>> records) {
    StoredPool pool = StoredPool.open(place);
    NumberCode code = NumberCode.of(pool.layout());
    return pool.add(requester.keys, records, numbers -> code.record(numbers), id -> {});
  }

  /** Deletes a record. False if it was not there. */
  public boolean withdraw(UUID record) {
    return StoredPool.open(place).remove(record);
  }

  /** Encrypts a query. No two requests share a key part, so the server cannot link them. */
  public byte[] ask(PoolKey key, PoolQuery query) {
    StoredPool pool = StoredPool.open(place);
    Question question =
        new Question(
            RandomIds.next(),
            pool.id(),
            pool.keyPerPool(),
            pool.layout(),
            query.kind,
            query.scenario,
            query.boundBits);
    return key.requester.ask(question, query.template, query.threshold).toBytes();
  }

  /**
   * The server's work, on all cores and with no secret. {@link PoolKey#open} reads the response,
   * and cannot tell whether this was done honestly.
   */
  public byte[] search(byte[] request) {
    StoredPool pool = StoredPool.open(place);
    List<UUID> records = pool.list();
    try (Search search = new Search(pool, Request.fromBytes(request), records.size())) {
      return search.respond(search.over(records.parallelStream())).toBytes();
    }
  }
}
