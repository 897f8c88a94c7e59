package io.authcsher.service.consumer;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.internal.common.codec.Json;
import io.authcsher.lake.internal.protocol.asking.DriverMessages;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.util.FileSystemUtils;

/**
 * Spark's driver, in a JVM of its own. A query that exhausts its memory or never stops then costs a
 * restart of that JVM, while the service goes on answering.
 */
final class DriverProcess implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(DriverProcess.class);
  private static final Duration TIME_TO_EXIT = Duration.ofSeconds(5);
  private static final List<String> OPENED_TO_SPARK =
      List.of(
          "java.lang",
          "java.lang.invoke",
          "java.nio",
          "java.net",
          "java.util",
          "sun.nio.ch",
          "sun.util.calendar");

  /** The class path holds the command line's jar, which names Spark's. */
  record Launch(String classPath, DriverMessages.Setup setup) {}

  private final Path scratch;
  private final Process process;
  private final Writer input;
  private final Thread reader;
  private final CompletableFuture<Boolean> started = new CompletableFuture<>();

  // A driver that has stopped reading must not hold up the thread that would kill it.
  private final ExecutorService writer = Executors.newSingleThreadExecutor();

  DriverProcess(Launch launch, Consumer<DriverMessages.Report> reports) {
    try {
      this.scratch = Files.createTempDirectory("authcsher-driver");
      this.process =
          new ProcessBuilder(command(launch, scratch))
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
    } catch (IOException e) {
      throw new AuthCsherException(
          "Could not start Spark's driver (%s). Check the Java installation and java.io.tmpdir."
              .formatted(e),
          e);
    }
    this.input = process.outputWriter(UTF_8);
    this.reader = new Thread(() -> read(reports), "driver-reports");
    reader.start();
    write(launch.setup());
  }

  /** Returns false if it ended before Spark had started. */
  boolean awaitStart() {
    return started.join();
  }

  boolean isReady() {
    return started.getNow(false) && !hasEnded();
  }

  /** Every report of a driver that has ended has been passed on. */
  boolean hasEnded() {
    return !reader.isAlive();
  }

  void send(DriverMessages.Order order) {
    write(order);
  }

  /** Lets Spark give up its executors, if it still can. */
  @Override
  public void close() {
    process.toHandle().destroy();
    process
        .onExit()
        .completeOnTimeout(process, TIME_TO_EXIT.toMillis(), TimeUnit.MILLISECONDS)
        .join();
    process.destroyForcibly().onExit().join();
    writer.shutdownNow();
    FileSystemUtils.deleteRecursively(scratch.toFile());
  }

  private void write(Object message) {
    writer.execute(
        () -> {
          try {
            input.write(Json.write(message) + "\n");
            input.flush();
          } catch (IOException ended) {
            // The reader sees the end too, and the dispatcher learns of it there.
          }
        });
  }

  private void read(Consumer<DriverMessages.Report> reports) {
    try (Stream<String> lines = process.inputReader(UTF_8).lines()) {
      lines.forEach(
          line -> {
            if (line.equals(DriverMessages.READY)) {
              started.complete(true);
            } else if (line.startsWith("{")) {
              reports.accept(Json.read(line, DriverMessages.Report.class));
            } else {
              LOG.warn("The JVM of Spark's driver says: {}", line);
            }
          });
    } catch (RuntimeException brokenOff) {
      LOG.warn("The output of Spark's driver broke off.");
    } finally {
      started.complete(false);
    }
  }

  private static List<String> command(Launch launch, Path scratch) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    OPENED_TO_SPARK.forEach(name -> command.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
    command.addAll(List.of("-XX:+ExitOnOutOfMemoryError", "-Djava.io.tmpdir=" + scratch));
    Optional.ofNullable(System.getProperty("jna.tmpdir"))
        .ifPresent(folder -> command.add("-Djna.tmpdir=" + folder));
    Optional.ofNullable(launch.setup().spark().get("spark.driver.memory"))
        .ifPresent(size -> command.add("-Xmx" + size));
    Stream.of(
            launch
                .setup()
                .spark()
                .getOrDefault("spark.driver.extraJavaOptions", "")
                .split("\\s+", -1))
        .filter(option -> !option.isEmpty())
        .forEach(command::add);
    command.addAll(List.of("-cp", launch.classPath(), DriverMessages.MAIN_CLASS));
    return command;
  }
}
