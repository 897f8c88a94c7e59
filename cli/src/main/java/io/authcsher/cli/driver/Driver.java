package io.authcsher.cli.driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.authcsher.cli.common.LocalSession;
import io.authcsher.lake.internal.common.codec.Json;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.protocol.asking.DriverMessages;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerApplicationEnd;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.ShutdownHookManager;

/**
 * Runs Spark for the consumer's service, in a process of its own. It obeys the {@link
 * DriverMessages} on its standard input, and ends when that does.
 */
public final class Driver {
  private static final int SECONDS_TO_EXIT = 5;

  private static final Map<String, String> DEFAULTS =
      Map.of(
          // The extensions would answer queries in this process, which is the application's part.
          "spark.sql.extensions", "",
          "spark.scheduler.mode", "FAIR",
          "spark.driver.maxResultSize", "1g",
          // A task that overflows its stack must fail its own query, and not the executor.
          "spark.executor.killOnFatalError.depth", "0",
          // No query adds code, so a class loader for each session would only cost time.
          "spark.sql.artifact.isolation.enabled", "false",
          // Spark would keep the plans of a thousand queries, with their literals.
          "spark.sql.ui.retainedExecutions", "1");

  private final PrintStream out;
  private final DriverMessages.Setup setup;
  private final SparkSession spark;
  private final Map<UUID, Supervisor> running = new ConcurrentHashMap<>();

  private Driver(PrintStream out, DriverMessages.Setup setup) {
    this.out = out;
    this.setup = setup;
    this.spark = start(setup);
  }

  public static void main(String[] arguments) throws IOException {
    PrintStream out = new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8);
    System.setOut(System.err);
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    try {
      Driver driver = new Driver(out, Json.read(in.readLine(), DriverMessages.Setup.class));
      out.println(DriverMessages.READY);
      in.lines().forEach(line -> driver.obey(Json.read(line, DriverMessages.Order.class)));
    } catch (Exception e) { // Scala throws checked exceptions undeclared.
      System.err.println("Spark's driver failed: " + e);
    } finally {
      exit();
    }
  }

  private static SparkSession start(DriverMessages.Setup setup) {
    SparkSession.Builder builder =
        LocalSession.builder(new Settings(setup.home(), setup.overrides()), "*");
    DEFAULTS.forEach(builder::config);
    if (!setup.spark().getOrDefault("spark.master", "local").matches("local(\\[.*])?")) {
      builder.config("spark.sql.shuffle.partitions", 200);
    }
    setup.spark().forEach(builder::config);
    SparkSession spark = builder.getOrCreate();
    spark
        .sparkContext()
        .addSparkListener(
            new SparkListener() {
              @Override
              public void onApplicationEnd(SparkListenerApplicationEnd end) {
                new Thread(Driver::exit).start();
              }
            });
    return spark;
  }

  private void obey(DriverMessages.Order order) {
    if (order.work() != null) {
      Supervisor supervisor = new Supervisor(spark, setup, order.run(), order.work(), this::report);
      running.put(order.run(), supervisor);
      new Thread(() -> follow(order.run(), supervisor), "supervisor-" + order.run()).start();
    } else {
      Optional.ofNullable(running.get(order.run())).ifPresent(Supervisor::stop);
    }
  }

  private void follow(UUID run, Supervisor supervisor) {
    try {
      supervisor.supervise();
    } catch (InterruptedException | RuntimeException e) {
      if (!isStopping()) {
        System.err.println("Spark's driver lost track of a query: " + Complaints.forLog(e));
      }
      exit();
    } finally {
      running.remove(run);
    }
  }

  /** Reports nothing while Spark is stopping, since the service runs an interrupted query again. */
  private void report(DriverMessages.Report report) {
    if (!isStopping()) {
      out.println(Json.write(report));
    }
  }

  private boolean isStopping() {
    return spark.sparkContext().isStopped() || ShutdownHookManager.inShutdown();
  }

  /** Spark's shutdown hooks delete its files, but a task that never stops can hold them up. */
  private static void exit() {
    CompletableFuture.delayedExecutor(SECONDS_TO_EXIT, TimeUnit.SECONDS, Runnable::run)
        .execute(() -> Runtime.getRuntime().halt(1));
    System.exit(1);
  }
}
