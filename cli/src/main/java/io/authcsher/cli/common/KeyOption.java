package io.authcsher.cli.common;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.internal.home.Companion;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Says where the key of a companion scheme is. */
public final class KeyOption {
  private final Companion scheme;

  @Option(
      names = "--key",
      paramLabel = "FILE",
      description =
          "The secret key. Default: default.key in the home's audit, dataflow or pool folder.")
  private @Nullable Path file;

  public KeyOption(Companion scheme) {
    this.scheme = scheme;
  }

  public Path in(HomeOption home) {
    return file == null ? scheme.defaultKey(home.settings()) : file.toAbsolutePath();
  }

  public void createIfAbsent(HomeOption home, Consumer<Path> maker, PrintWriter notices) {
    if (!Files.exists(in(home))) {
      maker.accept(in(home));
      notices.printf("Made the key %s. Back it up: losing it loses the data.%n", quote(in(home)));
    }
  }
}
