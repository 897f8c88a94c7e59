package io.authcsher.dataflow;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;

/** Compiles Java source with javac. */
final class Sources {
  private Sources() {}

  /** The members are those of a class P, from its second line on. */
  static ClassLoader compile(Path folder, String members) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("P.java"),
            "import io.authcsher.dataflow.Secret; public class P {\n" + members + "\n}");
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(
                    null, null, null, "-g", "-proc:none", "-cp", "target/classes", file.toString()))
        .as(members)
        .isZero();
    return new URLClassLoader(new URL[] {folder.toUri().toURL()}, Sources.class.getClassLoader());
  }
}
