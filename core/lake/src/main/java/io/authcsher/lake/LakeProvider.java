package io.authcsher.lake;

import java.nio.file.Path;

/**
 * Implements the static methods of {@link Home} and {@link Encrypted}. It is found by {@link
 * java.util.ServiceLoader}, so that the lake's code can use this package's types without this
 * package depending on that code. Programs neither call nor implement it.
 */
public interface LakeProvider {
  Path defaultHome();

  Home initHome(Path folder);

  Home openHome(Path folder);

  Encrypted readEncrypted(byte[] bytes);
}
