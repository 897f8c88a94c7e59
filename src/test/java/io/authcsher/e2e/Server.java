package io.authcsher.e2e;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.awaitility.core.ConditionTimeoutException;

/** A process that listens on loopback, at the port that it prints. */
record Server(Process process, String url) implements AutoCloseable {
  private static final Pattern ADDRESS =
      Pattern.compile("(?:listening on|Running on|Started .*Connector).*127\\.0\\.0\\.1:(\\d+)");

  static Server start(ProcessBuilder command, Path log) throws IOException, InterruptedException {
    Process process = command.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      Waiting.until(() -> !process.isAlive() || ADDRESS.matcher(Files.readString(log)).find());
    } catch (ConditionTimeoutException hangs) {
      process.destroyForcibly().waitFor();
    }
    Matcher address = ADDRESS.matcher(Files.readString(log));
    if (!process.isAlive() || !address.find()) {
      throw new AssertionError("The server did not start:\n" + Files.readString(log));
    }
    return new Server(process, "http://127.0.0.1:" + address.group(1));
  }

  /** Starts Moto, which stands in for AWS KMS. */
  static Server kms(Path log) throws IOException, InterruptedException {
    ProcessBuilder command =
        new ProcessBuilder("python3", "-m", "moto.server", "-H", "127.0.0.1", "-p", "0");
    command
        .environment()
        .put("PYTHONPATH", Checkout.ROOT.resolve("src/test/target/moto").toString());
    return start(command, log);
  }

  void kill() {
    process.destroyForcibly().onExit().join();
  }

  @Override
  public void close() {
    process.destroy();
    process.onExit().join();
  }
}
