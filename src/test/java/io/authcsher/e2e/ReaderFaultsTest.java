package io.authcsher.e2e;

import static io.authcsher.spark.functions.he_sum;
import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.authcsher.lake.Consumer;
import io.authcsher.lake.Encrypted;
import io.authcsher.lake.internal.common.crypto.Secret;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.protocol.wire.Service;
import io.authcsher.lake.internal.scheme.keys.Generation;
import io.authcsher.lake.internal.scheme.keys.TableKeys;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A standalone cluster whose two workers have different loopback addresses, since Spark speculates
 * only across hosts.
 */
@Tag("heavy")
class ReaderFaultsTest {
  private static final int RECORDS = 1 << 17;
  private static final long SUM = 4L * RECORDS * (RECORDS - 1) / 2;
  private static final long MID_STREAM = 3_000_000;

  static Deployment lake;
  static FaultProxy proxy;
  static SparkSession spark;
  static final List<Process> workers = new ArrayList<>();
  static final Queue<SparkListenerTaskEnd> ended = new ConcurrentLinkedQueue<>();

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    lake = new Deployment(folder);
    proxy = lake.own(new FaultProxy(lake.keeper.url()));
    IntStream.range(0, 4).forEach(file -> lake.write("t", RECORDS));
    Files.createDirectories(Path.of(System.getenv("SPARK_HOME"), "jars"));
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    String master = "spark://127.0.0.1:" + port;
    daemon("127.0.0.1", "master.Master", "--port", port);
    for (String host : List.of("127.0.0.1", "127.0.0.2")) {
      workers.add(
          daemon(
              host,
              "worker.Worker",
              "--cores",
              1,
              "--memory",
              "1g",
              "--work-dir",
              folder.resolve("work-" + host),
              master));
    }
    spark =
        lake.own(
            Checkout.clusterSession(master, folder)
                .config("spark.eventLog.enabled", true)
                .config("spark.eventLog.compress", false)
                .config(
                    "spark.eventLog.dir",
                    Files.createDirectory(folder.resolve("events")).toString())
                .config("spark.speculation", true)
                .config("spark.speculation.quantile", 0.5)
                .config("spark.speculation.efficiency.enabled", false)
                .config("spark.default.parallelism", 2)
                .config("spark.authcsher.home", folder.resolve("consumer").toString())
                .getOrCreate());
    spark
        .sparkContext()
        .addSparkListener(
            new SparkListener() {
              @Override
              public void onTaskEnd(SparkListenerTaskEnd end) {
                ended.add(end);
              }
            });
  }

  @AfterAll
  static void stop() throws Exception {
    lake.close();
  }

  @BeforeEach
  void readThroughTheProxy() throws Exception {
    spark.conf().set("spark.authcsher.keeper", proxy.url());
    proxy.gate = (request, replied) -> true;
    spark.sparkContext().listenerBus().waitUntilEmpty();
    ended.clear();
  }

  static Process daemon(String host, String main, Object... arguments) throws IOException {
    ProcessBuilder command =
        Checkout.java(
            Stream.concat(
                    Stream.of(
                        Checkout.SHORT_LIVED,
                        "-Dspark.master.rest.enabled=false",
                        "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
                        "-cp",
                        Checkout.classPath(false),
                        "org.apache.spark.deploy." + main,
                        "--host",
                        host,
                        "--webui-port",
                        0),
                    Stream.of(arguments))
                .toArray());
    command.environment().put("SPARK_LOCAL_IP", host);
    Process process =
        command
            .redirectErrorStream(true)
            .redirectOutput(Files.createTempFile(lake.folder, "spark", ".log").toFile())
            .start();
    lake.own(new Server(process, host));
    return process;
  }

  /** The job runs as the consumer alone, and the application opens its result from another home. */
  static long sum() throws Exception {
    Row total =
        spark
            .read()
            .format("authcsher")
            .option("precision", "exact")
            .load("t")
            .agg(he_sum(col("a")))
            .first();
    spark.sparkContext().listenerBus().waitUntilEmpty();
    return lake.home("application")
        .application("application")
        .open(Encrypted.fromBytes(total.getStruct(0).getAs("encrypted")))
        .value()
        .longValue();
  }

  /** Runs the fault in the middle of the first pass, whose connection then breaks. */
  static AtomicBoolean once(FaultProxy at, Callable<?> fault) {
    AtomicBoolean happened = new AtomicBoolean();
    at.gate =
        (request, replied) -> {
          if (replied < MID_STREAM || happened.getAndSet(true)) {
            return true;
          }
          assertThatCode(fault::call).doesNotThrowAnyException();
          return false;
        };
    return happened;
  }

  @Test
  void aKeeperKilledMidStreamIsReplacedByItsReplica() throws Exception {
    Server doomed = lake.serve(Service.KEEPER, "keeper");
    FaultProxy before = lake.own(new FaultProxy(doomed.url()));
    AtomicBoolean killed = once(before, () -> doomed.process().destroyForcibly().waitFor());
    spark.conf().set("spark.authcsher.keeper", before.url() + "," + lake.keeper.url());
    // An executor starts at a random replica, so a job of few passes may miss this one.
    for (int job = 0; job < 4 && !killed.get(); job++) {
      assertThat(sum()).isEqualTo(SUM);
    }
    assertThat(killed).isTrue();
    assertThat(ended).noneMatch(task -> task.taskInfo().failed());
  }

  @Test
  void aKeeperThatIsToldToStopFinishesItsPassesFirst() throws Exception {
    Server leaving = lake.serve(Service.KEEPER, "keeper");
    FaultProxy before = lake.own(new FaultProxy(leaving.url()));
    lake.write("one-pass", 1 << 18);
    before.gate =
        (request, replied) -> {
          if (replied > MID_STREAM) {
            leaving.process().destroy();
          }
          return true;
        };
    Consumer consumer = lake.home("consumer").with("keeper", before.url()).consumer();
    Encrypted count =
        consumer.count(
            consumer
                .read("one-pass", List.of("a"), Map.of("precision", "approximate"))
                .map(block -> block.encrypted("a")));
    assertThat(lake.home("application").application("application").open(count).value())
        .isEqualTo(1L << 18);
    assertThat(leaving.process().waitFor()).isEqualTo(128 + 15);
  }

  @Test
  void lostExecutorsCostOnlyTime() throws Exception {
    once(
        proxy,
        () ->
            workers.stream()
                .flatMap(Process::children)
                .map(ProcessHandle::destroyForcibly)
                .toList());
    assertThat(sum()).isEqualTo(SUM);
    assertThat(ended).anyMatch(task -> task.reason().toString().startsWith("ExecutorLostFailure"));
  }

  @Test
  @Tag("slow")
  void aSpeculativeAttemptOvertakesAStalledOne() throws Exception {
    CountDownLatch finished = new CountDownLatch(1);
    once(proxy, () -> finished.await(4, TimeUnit.MINUTES));
    assertThat(sum()).isEqualTo(SUM);
    finished.countDown();
    assertThat(ended)
        .anyMatch(task -> task.taskInfo().speculative() && task.taskInfo().successful());
  }

  @Test
  void noKeyOrValueReachesALogAPlanOrAMessage() throws Exception {
    List<String> values = List.of("73195284617", "91827364554");
    Path csv = Files.writeString(Files.createTempFile("values", ".csv"), String.join("\n", values));
    StringBuilder seen = new StringBuilder();
    spark.conf().set("spark.authcsher.home", lake.folder.resolve("producer").toString());
    try {
      Dataset<Row> plain = spark.read().schema("a long").csv(csv.toString());
      plain.write().format("authcsher").save("secret");
      StringWriter trace = new StringWriter();
      catchThrowable(
              () -> plain.write().format("authcsher").option("bounds.a", "0..9").save("refused"))
          .printStackTrace(new PrintWriter(trace));
      seen.append(trace);
    } finally {
      spark.conf().set("spark.authcsher.home", lake.folder.resolve("consumer").toString());
      Files.delete(csv);
    }
    Dataset<Row> job =
        spark
            .read()
            .format("authcsher")
            .option("view", "blocks")
            .load("secret")
            .agg(he_sum(col("a")));
    seen.append(job.collectAsList().size()).append(job.queryExecution());
    spark.sparkContext().listenerBus().waitUntilEmpty();
    try (Stream<Path> files = Files.walk(lake.folder)) {
      for (Path log :
          files
              .filter(Files::isRegularFile)
              .filter(file -> file.toString().matches(".*(\\.log|/stderr|/stdout|/events/.*)"))
              .toList()) {
        seen.append(Files.readString(log, StandardCharsets.ISO_8859_1));
      }
    }

    Wiring producer = lake.wiring("producer");
    Generation roots = producer.producerKeys().current();
    TableKeys table =
        roots.forTable(producer.producerLog().read(producer.locate("secret")).tableId());
    List<Secret> keys =
        new ArrayList<>(
            List.of(roots.mask(), roots.mac(), roots.storage(), table.mask(), table.mac()));
    Stream.of("producer", "keeper", "consumer", "application")
        .map(name -> lake.wiring(name).config().home())
        .forEach(home -> keys.add(home.identity(home.parties().get(0)).signer().key()));
    String text = seen.toString();
    assertThat(
            Stream.of(
                    "SparkListenerSQLExecutionStart",
                    "outside its bounds",
                    "authority/tableKeys",
                    "/v1/passes")
                .filter(text::contains))
        .hasSize(4);
    assertThat(
            Stream.concat(values.stream(), Stream.of("correct horse", "Bearer ey"))
                .filter(text::contains))
        .isEmpty();
    Leaks.assertNoKeys(text.getBytes(StandardCharsets.ISO_8859_1), keys);
  }
}
