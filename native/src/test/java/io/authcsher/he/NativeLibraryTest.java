package io.authcsher.he;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.jna.Native;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NativeLibraryTest {
  /** A notebook or a Spark Connect server gives each session a class loader of its own. */
  @Test
  void manyClassLoadersEachGetAWorkingLibrary(@TempDir Path folder) throws Exception {
    Path jar = folder.resolve("native.jar");
    ToolProvider.findFirst("jar")
        .orElseThrow()
        .run(System.out, System.err, "-c0f", jar.toString(), "-C", "target/classes", ".");
    URL[] path = {
      jar.toUri().toURL(), Native.class.getProtectionDomain().getCodeSource().getLocation()
    };
    NativeLibrary.load();
    List<URLClassLoader> loaders = new ArrayList<>();
    for (int session = 0; session < 24; session++) {
      URLClassLoader loader = new URLClassLoader(path, ClassLoader.getPlatformClassLoader());
      loaders.add(loader);
      Class<?> contexts = loader.loadClass(Context.class.getName());
      Object context = contexts.getMethod("of", int.class, int.class).invoke(null, 14, 2);
      assertThat(
              loader
                  .loadClass(SecretKey.class.getName())
                  .getMethod("generate", contexts)
                  .invoke(null, context))
          .isNotNull();
    }
    for (URLClassLoader loader : loaders) {
      loader.close();
    }
  }
}
