package io.authcsher.cli.process;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.AuthCsherException;
import java.io.IOException;
import java.nio.file.Path;

/** Starts processes that end with this one. */
public final class Children {
  private Children() {}

  /** Returns the path of a program of the running JDK. */
  public static String tool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }

  public static Process start(ProcessBuilder command) {
    try {
      Process process = command.start();
      Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(process)));
      return process;
    } catch (IOException e) {
      throw new AuthCsherException(
          "Could not start %s (%s). Check the Java installation."
              .formatted(quote(command.command().get(0)), e),
          e);
    }
  }

  /** Asks the process to end, and waits until it has finished what it is doing. */
  public static void stop(Process process) {
    process.toHandle().destroy();
    process.onExit().join();
  }
}
