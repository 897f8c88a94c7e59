package io.authcsher.pool.internal.api;

import io.authcsher.lake.internal.common.crypto.RandomIds;
import io.authcsher.lake.internal.home.Place;
import io.authcsher.pool.Pool;
import io.authcsher.pool.PoolKey;
import io.authcsher.pool.PoolLayout;
import io.authcsher.pool.PoolPublicKey;
import io.authcsher.pool.PoolQuery;
import io.authcsher.pool.internal.message.Question;
import io.authcsher.pool.internal.message.Request;
import io.authcsher.pool.internal.record.NumberCode;
import io.authcsher.pool.internal.record.StoredPool;
import io.authcsher.pool.internal.record.TemplateCode;
import io.authcsher.pool.internal.server.Search;
import java.util.List;
import java.util.UUID;

/** Implements {@link Pool} on the store at a place. */
public final class PlacedPool extends Pool {
  private final Place place;

  PlacedPool(Place place) {
    this.place = place;
  }

  public static Place placeOf(Pool pool) {
    return ((PlacedPool) pool).place;
  }

  @Override
  public Pool create(PoolLayout layout) {
    StoredPool.create(place, layout);
    return this;
  }

  @Override
  public PoolLayout layout() {
    return StoredPool.open(place).layout();
  }

  @Override
  public List<UUID> contributeTemplates(PoolPublicKey requester, List<byte[]> templates) {
    StoredPool pool = StoredPool.open(place);
    return pool.add(
        RequesterPublicKey.keysOf(requester),
        templates,
        TemplateCode.of(pool.layout())::record,
        id -> {});
  }

  @Override
  public List<UUID> contributeNumbers(
      PoolPublicKey requester, List<? extends List<? extends Number>> records) {
    StoredPool pool = StoredPool.open(place);
    NumberCode code = NumberCode.of(pool.layout());
    return pool.add(
        RequesterPublicKey.keysOf(requester), records, numbers -> code.record(numbers), id -> {});
  }

  @Override
  public boolean withdraw(UUID record) {
    return StoredPool.open(place).remove(record);
  }

  @Override
  public byte[] ask(PoolKey key, PoolQuery query) {
    StoredPool pool = StoredPool.open(place);
    RequestedQuery asked = (RequestedQuery) query;
    Question question =
        new Question(
            RandomIds.next(),
            pool.id(),
            pool.keyPerPool(),
            pool.layout(),
            asked.kind,
            asked.scenario,
            asked.boundBits);
    return RequesterKey.requesterOf(key).ask(question, asked.template, asked.threshold).toBytes();
  }

  @Override
  public byte[] search(byte[] request) {
    StoredPool pool = StoredPool.open(place);
    List<UUID> records = pool.list();
    try (Search search = new Search(pool, Request.fromBytes(request), records.size())) {
      return search.respond(search.over(records.parallelStream())).toBytes();
    }
  }
}
