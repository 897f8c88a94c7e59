package io.authcsher.pool;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Implements the static methods of this package's interfaces. It is found by {@link
 * java.util.ServiceLoader}, so that the pool's code can use this package's types without this
 * package depending on that code. Programs neither call nor implement it.
 */
public interface PoolProvider {
  Path defaultHome();

  Pool poolAt(String location, Path home, Map<String, String> settings);

  PoolKey generateKey();

  PoolKey loadKey(Path file);

  PoolPublicKey readPublicKey(byte[] bytes);

  PoolQuery distance(byte[] template);

  PoolQuery match(byte[] template, int threshold);

  PoolQuery sum();

  /** Throws unless one record has room for a number of each column. */
  void requireRoomFor(List<PoolLayout.Column> columns);
}
