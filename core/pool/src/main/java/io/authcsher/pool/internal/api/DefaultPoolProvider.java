package io.authcsher.pool.internal.api;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.home.Place;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.pool.Pool;
import io.authcsher.pool.PoolKey;
import io.authcsher.pool.PoolLayout;
import io.authcsher.pool.PoolProvider;
import io.authcsher.pool.PoolPublicKey;
import io.authcsher.pool.PoolQuery;
import io.authcsher.pool.internal.message.Question;
import io.authcsher.pool.internal.record.NumberCode;
import io.authcsher.pool.internal.record.Padding;
import io.authcsher.pool.internal.record.PublicKeys;
import io.authcsher.pool.internal.requester.Requester;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Makes the pools, keys and queries that the public classes hand out. */
public final class DefaultPoolProvider implements PoolProvider {
  private static final int MAX_COLUMNS = 100;

  @Override
  public Path defaultHome() {
    return Settings.defaultFolder();
  }

  @Override
  public Pool poolAt(String location, Path home, Map<String, String> settings) {
    return new PlacedPool(Place.of(home, settings, location));
  }

  @Override
  public PoolKey generateKey() {
    return new RequesterKey(Requester.generate());
  }

  @Override
  public PoolKey loadKey(Path file) {
    return new RequesterKey(Requester.load(file));
  }

  @Override
  public PoolPublicKey readPublicKey(byte[] bytes) {
    return new RequesterPublicKey(PublicKeys.fromBytes(bytes));
  }

  @Override
  public PoolQuery distance(byte[] template) {
    return new RequestedQuery(Question.Kind.DISTANCE, template, 0);
  }

  @Override
  public PoolQuery match(byte[] template, int threshold) {
    if (threshold < 0 || threshold >= Byte.SIZE * (long) template.length) {
      throw new InvalidInputException(
          "The threshold is out of range. Give one from 0 to below the template's number of bits.");
    }
    return new RequestedQuery(Question.Kind.MATCH, template, threshold);
  }

  @Override
  public PoolQuery sum() {
    return new RequestedQuery(Question.Kind.SUM, new byte[0], 0);
  }

  @Override
  public void requireRoomFor(List<PoolLayout.Column> columns) {
    if (columns.size() > MAX_COLUMNS || new NumberCode(columns).size(0) > Padding.FIRST) {
      throw new InvalidInputException(
          "A record has room for %s columns, of under %s bits in all. Narrow the ranges, or use two pools."
              .formatted(MAX_COLUMNS, Padding.FIRST));
    }
  }
}
