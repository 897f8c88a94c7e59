package io.authcsher.lake;

import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** Finds the provider that this jar holds. */
final class LoadedProvider {
  // Spark changes a thread's class loader, so the search uses the one that loaded this package.
  private static final @Nullable LakeProvider PROVIDER =
      ServiceLoader.load(LakeProvider.class, LakeProvider.class.getClassLoader())
          .findFirst()
          .orElse(null);

  private LoadedProvider() {}

  static LakeProvider get() {
    if (PROVIDER == null) {
      throw new AuthCsherException(
          "The file META-INF/services/io.authcsher.lake.LakeProvider is missing. Keep it when you"
              + " pack authcsher into a jar of your own.");
    }
    return PROVIDER;
  }
}
