package io.authcsher.bench;

import io.authcsher.cli.common.LocalSession;
import io.authcsher.cli.process.ServiceProcess;
import io.authcsher.lake.internal.consumer.retrieve.ScanMeter;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.protocol.wire.Service;
import io.authcsher.spark.twins.TwinTables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerStageCompleted;
import org.apache.spark.sql.SparkSession;
import scala.Option;
import scala.jdk.javaapi.CollectionConverters;

/** A temporary home with its lake on a local disk, keepers on loopback, and Spark on two cores. */
final class Deployment implements AutoCloseable {
  static final int CORES = 2;

  private static final int EXECUTOR_MEGABYTES = 2048;

  private final ScratchLake lake = new ScratchLake();
  private final List<ServiceProcess> keepers = new ArrayList<>();
  private final AtomicLong received = new AtomicLong();
  private final SparkSession spark;

  /** With no keeper of its own, the keeper's work is done in Spark's tasks. */
  Deployment(int keeperCount, boolean separateExecutors) throws IOException {
    for (int at = 0; at < keeperCount; at++) {
      keepers.add(
          ServiceProcess.start(
              Service.KEEPER,
              home(),
              Map.of(
                  "server.address", "127.0.0.1",
                  "server.port", "0",
                  "authcsher.access.log", accessLog(at).toString())));
    }
    Settings settings =
        lake.settings()
            .with(
                "keeper",
                keepers.stream().map(ServiceProcess::url).collect(Collectors.joining(",")));
    SparkSession.Builder builder = LocalSession.builder(settings, Integer.toString(CORES));
    if (separateExecutors) {
      builder
          .master("local-cluster[%s,1,%s]".formatted(CORES, EXECUTOR_MEGABYTES))
          .config("spark.executor.memory", EXECUTOR_MEGABYTES + "m")
          .config("spark.executor.extraClassPath", System.getProperty("java.class.path"));
    }
    this.spark = builder.getOrCreate();
    spark.sparkContext().addSparkListener(new Traffic());
    System.err.printf(
        "Spark's process is %s, and the keepers' are %s.%n", ProcessHandle.current(), keepers());
  }

  Path home() {
    return Path.of(lake.settings().folder());
  }

  TwinTables newTables() {
    return TwinTables.in(spark, home().resolve("parquet"));
  }

  List<ProcessHandle> keepers() {
    return keepers.stream().map(ServiceProcess::handle).toList();
  }

  int requestsTo(int keeper) throws IOException {
    return Files.readAllLines(accessLog(keeper)).size();
  }

  /** Returns the bytes that all tasks so far have received from keepers. */
  long receivedBytes() {
    try {
      spark.sparkContext().listenerBus().waitUntilEmpty();
    } catch (TimeoutException e) {
      throw new IllegalStateException("Spark did not report its tasks in time", e);
    }
    return received.get();
  }

  @Override
  public void close() throws IOException {
    spark.stop();
    keepers.forEach(ServiceProcess::close);
    lake.close();
  }

  private Path accessLog(int keeper) {
    return home().resolve("keeper-" + keeper + ".access");
  }

  private final class Traffic extends SparkListener {
    @Override
    public void onStageCompleted(SparkListenerStageCompleted stage) {
      CollectionConverters.asJava(stage.stageInfo().accumulables()).values().stream()
          .filter(metric -> metric.name().equals(Option.apply(ScanMeter.NAMES.get(1))))
          .forEach(metric -> received.addAndGet((Long) metric.value().get()));
    }
  }
}
