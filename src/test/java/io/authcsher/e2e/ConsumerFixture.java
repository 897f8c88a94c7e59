package io.authcsher.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.lake.Field;
import io.authcsher.lake.Home;
import io.authcsher.lake.Rule;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.WriteMode;
import io.authcsher.lake.internal.authority.Caller;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.home.Config;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.protocol.asking.QueryClient;
import io.authcsher.lake.internal.protocol.asking.QueryStatus;
import io.authcsher.lake.internal.protocol.wire.Service;
import io.authcsher.spark.Application;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A home with tables and applications, for tests that run the consumer's service as a process. */
@Timeout(420)
abstract class ConsumerFixture {
  static final int RECORDS = 1000;
  static final int CROWD = 20;
  static final String ANN = "ann";
  static final String BOB = "bob";
  static final String SUM = "SELECT sum(cost) FROM visits";
  static final long TOTAL = RECORDS * (RECORDS - 1L);

  /** It would run for hours, but each of its rows takes only a moment. */
  static final String ENDLESS =
      "SELECT count(*) FROM visits a, visits b, (SELECT id FROM visits WHERE id < 20) c WHERE "
          + "sha2(".repeat(40)
          + "concat(a.id, b.id, c.id)"
          + ", 512)".repeat(40)
          + " = ''";

  @TempDir static Path folder;
  static Home home;
  static SparkSession spark;

  @BeforeAll
  static void start() throws Exception {
    home = Home.init(folder.resolve("home"));
    for (String table : List.of("visits", "secrets")) {
      home.producer()
          .write(
              table,
              List.of(
                  new Field("id", ValueType.INT),
                  new Field("ward", ValueType.STRING),
                  new Field("cost", ValueType.INT),
                  new Field("age", ValueType.INT)),
              WriteMode.APPEND,
              Map.of("clear", "id,ward"),
              IntStream.range(0, RECORDS)
                  .mapToObj(id -> new Object[] {id, "east", 2 * id, 40})
                  .toList());
    }
    replaceConsumer();
    enrol(ANN, Rule.RECORDS);
    enrol(BOB, Rule.RECORDS);
    spark =
        SparkSession.builder()
            .master("local[1]")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.ui.enabled", false)
            .config("spark.sql.warehouse.dir", folder.resolve("warehouse").toString())
            .config("spark.authcsher.home", folder.resolve("home").toString())
            .getOrCreate();
  }

  @AfterAll
  static void stop() {
    spark.stop();
  }

  /** The new one works for each application of these tests, but not for the home's first. */
  private static void replaceConsumer() throws IOException {
    PathUtils.deleteDirectory(folder.resolve("home/consumers/default"));
    Caller consumer = new Caller(Role.CONSUMER, "spark");
    Stream<String> applications =
        Stream.concat(
            Stream.of(ANN, BOB, "carl", "gone", "hanger", "glutton"),
            IntStream.range(0, CROWD).mapToObj(n -> "app" + n));
    Config config = wiring().config();
    config
        .state()
        .enrol(
            consumer,
            config.home().identity(consumer).create("spark").verifyingKey(),
            applications.toList(),
            null);
  }

  static void enrol(String application, Rule rule) {
    home.addKey(application, 1);
    home.producer().grantsOnAllTables().revokeReading(application);
    home.producer()
        .grants("visits")
        .withColumns(List.of("cost"))
        .withRule(rule)
        .allowReading(application);
  }

  static Server serve(String results, String... settings) throws IOException, InterruptedException {
    Stream<Object> arguments =
        Stream.of(
            Checkout.SHORT_LIVED,
            "-jar",
            Checkout.SERVICE_JAR,
            Service.CONSUMER.command(),
            "--server.port=0",
            "--authcsher.home=" + folder.resolve("home"),
            "--authcsher.results="
                + (results.startsWith("s3:") ? results : folder.resolve(results)),
            "--authcsher.driver.classpath=" + Checkout.CLI_JAR,
            "--authcsher.spark.master=local[2]",
            "--authcsher.spark.driver.extraJavaOptions=" + Checkout.SHORT_LIVED);
    return Server.start(
        Checkout.java(
            Stream.concat(arguments, Stream.of(settings).map(setting -> "--authcsher." + setting))
                .toArray()),
        Files.createTempFile(folder, "consumer", ".log"));
  }

  static Wiring wiring() {
    return new Wiring(Settings.of(folder.resolve("home")));
  }

  static QueryClient client(Server server, String application) {
    return new Wiring(Settings.of(folder.resolve("home")).with("consumer", server.url()))
        .queryClient(application);
  }

  static UUID submit(QueryClient client, String sql) {
    UUID id = UUID.randomUUID();
    client.submit(id, sql, Map.of());
    return id;
  }

  static UUID run(Server server, String application, String sql) {
    UUID id = submit(client(server, application), sql);
    client(server, application).await(id, status -> {});
    return id;
  }

  /** Returns once Spark has a task of it. */
  static UUID startEndless(QueryClient client) {
    UUID id = submit(client, ENDLESS);
    Waiting.until(
        () -> {
          QueryStatus status = client.status(id);
          assertThat(status.hasEnded()).as("%s", status).isFalse();
          return status.tasks() > 0;
        });
    return id;
  }

  static Dataset<Row> open(Server server, String application, UUID id) throws IOException {
    Path copy = Files.createTempDirectory(folder, "result");
    client(server, application).fetch(id, copy);
    return Application.named(application).openExported(spark, copy.toString());
  }
}
