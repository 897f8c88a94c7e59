package io.authcsher.pool;

import io.authcsher.lake.AuthCsherException;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** Finds the provider that this jar holds. */
final class LoadedProvider {
  // Spark changes a thread's class loader, so the search uses the one that loaded this package.
  private static final @Nullable PoolProvider PROVIDER =
      ServiceLoader.load(PoolProvider.class, PoolProvider.class.getClassLoader())
          .findFirst()
          .orElse(null);

  private LoadedProvider() {}

  static PoolProvider get() {
    if (PROVIDER == null) {
      throw new AuthCsherException(
          "The file META-INF/services/io.authcsher.pool.PoolProvider is missing. Keep it when you"
              + " pack authcsher into a jar of your own.");
    }
    return PROVIDER;
  }
}
