package io.authcsher.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.DeniedException;
import io.authcsher.lake.Field;
import io.authcsher.lake.Home;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.LoggedQuery;
import io.authcsher.lake.Origin;
import io.authcsher.lake.Rule;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.WriteMode;
import io.authcsher.lake.internal.authority.Caller;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.common.store.Store;
import io.authcsher.lake.internal.home.Config;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.protocol.asking.GrantedTable;
import io.authcsher.lake.internal.protocol.asking.QueryClient;
import io.authcsher.lake.internal.protocol.asking.QueryStatus;
import io.authcsher.lake.internal.protocol.asking.QueryStatus.State;
import io.authcsher.lake.internal.protocol.wire.CallerToken;
import io.authcsher.lake.internal.protocol.wire.Routes;
import io.authcsher.lake.internal.protocol.wire.Service;
import io.authcsher.spark.Application;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The consumer's service as a process, with its Spark. The other parties share one home. */
@Timeout(420)
class ConsumerServiceTest {
  private static final int RECORDS = 1000;
  private static final int CROWD = 20;
  private static final String ANN = "ann";
  private static final String BOB = "bob";
  private static final String SUM = "SELECT sum(cost) FROM visits";
  private static final long TOTAL = RECORDS * (RECORDS - 1L);

  /** It would run for hours, but each of its rows takes only a moment. */
  private static final String ENDLESS =
      "SELECT count(*) FROM visits a, visits b, (SELECT id FROM visits WHERE id < 20) c WHERE "
          + "sha2(".repeat(40)
          + "concat(a.id, b.id, c.id)"
          + ", 512)".repeat(40)
          + " = ''";

  @TempDir static Path folder;
  static Home home;
  static SparkSession spark;
  static Server service;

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
    service = serve("shared", "queries.running=1", "queries.waiting=2", "queries.characters=2000");
  }

  @AfterAll
  static void stop() {
    spark.stop();
    service.close();
  }

  @Test
  void anApplicationGetsTheSealedAnswerToItsOwnQuery() throws IOException {
    QueryClient ann = client(service, ANN);
    UUID id = UUID.randomUUID();
    assertThat(ann.submit(id, SUM, Map.of()).state()).isEqualTo(State.QUEUED);
    QueryStatus done = ann.await(id, status -> {});
    Dataset<Row> answer = open(service, ANN, id);
    assertThat(answer.head().getLong(0)).isEqualTo(TOTAL);
    Origin origin = Application.originOf(answer).orElseThrow();
    assertThat(origin.request()).isEqualTo(id);
    assertThat(origin.query()).isEqualTo(SUM);

    assertThat(ann.submit(id, SUM, Map.of())).isEqualTo(done);
    assertThat(ann.cancel(id)).isEqualTo(done);
    assertThatThrownBy(() -> ann.submit(id, "SELECT 1", Map.of()))
        .hasMessageContaining("another query");
    assertUnknownTo(client(service, BOB), id);
    assertThat(ann.status(id)).isEqualTo(done);

    assertThat(folder.resolve("shared/runs")).isNotEmptyDirectory();
    ann.delete(id);
    assertUnknownTo(ann, id);
    assertThat(folder.resolve("shared/runs")).isEmptyDirectory();
  }

  @Test
  void tablesAndExplanationsShowOnlyWhatIsGranted() {
    QueryClient ann = client(service, ANN);
    assertThat(ann.tables())
        .containsExactly(
            new GrantedTable(
                "visits",
                List.of(
                    new GrantedTable.Column("id", "int", false),
                    new GrantedTable.Column("ward", "string", false),
                    new GrantedTable.Column("cost", "int", true)),
                List.of(new GrantedTable.Terms("default", "records", null))));
    assertThat(ann.explain(SUM, Map.of()))
        .contains("Keeper:", "the sum of cost")
        .doesNotContain(folder.toString());
    assertThatThrownBy(() -> ann.explain("SELECT * FROM secrets", Map.of()))
        .hasMessageContaining("has no table");
  }

  @Test
  void aFailureKeepsItsTypeAndQuotesNoValueOrPath() {
    assertThatThrownBy(() -> run(service, ANN, "SELECT cast(ward AS int) FROM visits"))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("CAST_INVALID_INPUT")
        .hasMessageNotContaining("east");
    assertThatThrownBy(() -> run(service, ANN, "SELECT sum(age) FROM visits"))
        .isInstanceOf(DeniedException.class)
        .hasMessageContaining("'age' of table 'visits'");
  }

  @Test
  void aQueryThatIsRefusedOrFailsReachesTheProducersLog() {
    for (String sql : List.of("SELECT version() FROM visits", "SELECT 1 / id FROM visits")) {
      assertThatThrownBy(() -> run(service, BOB, sql)).isInstanceOf(InvalidInputException.class);
      assertThat(home.producer().queries("visits").filter(logged -> logged.query().equals(sql)))
          .extracting(LoggedQuery::application)
          .contains(BOB);
    }
  }

  @Test
  void anApplicationWithoutAGrantRunsNothing() {
    enrol("gone", Rule.RECORDS);
    home.producer().grants("visits").revokeReading("gone");
    assertThatThrownBy(() -> run(service, "gone", "SELECT 1"))
        .isInstanceOf(DeniedException.class)
        .hasMessageContaining("grant for no table");
  }

  @Test
  void oneApplicationsQueueHoldsUpNoOtherAndCanBeCancelled() throws Exception {
    QueryClient ann = client(service, ANN);
    UUID running = startEndless(ann);
    List<UUID> waiting = List.of(submit(ann, ENDLESS), submit(ann, ENDLESS));
    String third = "{\"id\":\"%s\",\"sql\":\"SELECT 1\"}".formatted(UUID.randomUUID());
    assertThat(post(token(Role.APPLICATION, ANN, Service.CONSUMER), third).statusCode())
        .isEqualTo(Routes.BUSY);

    QueryClient bob = client(service, BOB);
    assertUnknownTo(bob, running);
    bob.submit(running, "SELECT max(id) FROM visits", Map.of());
    bob.await(running, status -> {});
    assertThat(open(service, BOB, running).head().getInt(0)).isEqualTo(RECORDS - 1);
    bob.delete(running);

    assertThat(ann.status(running).state()).isEqualTo(State.RUNNING);
    assertThatThrownBy(() -> ann.fetch(running, folder.resolve("early")))
        .hasMessageContaining("has no result");
    for (UUID id : waiting) {
      assertThat(ann.status(id).state()).isEqualTo(State.QUEUED);
      assertThat(ann.cancel(id).state()).isEqualTo(State.CANCELLED);
    }
    assertThat(ann.cancel(running).state()).isEqualTo(State.CANCELLED);
    // This gets the application's one place only after the cancelled query's tasks have ended.
    assertThat(ann.explain("SELECT 1", Map.of())).isNotEmpty();
    assertThat(get("/actuator/prometheus"))
        .contains("authcsher_queries_waiting 0.0")
        .doesNotContain("authcsher_driver_restarts");
  }

  @Test
  void onlyAnApplicationsTokenForThisServiceOpensItsRoutes() throws Exception {
    assertThat(post("none", "{}").statusCode()).isEqualTo(401);
    assertThat(post(token(Role.APPLICATION, ANN, Service.AUTHORITY), "{}").statusCode())
        .isEqualTo(401);
    assertThat(post(token(Role.PRODUCER, "default", Service.CONSUMER), "{}").statusCode())
        .isEqualTo(403);
    assertThatThrownBy(() -> submit(client(service, "default"), SUM))
        .isInstanceOf(DeniedException.class)
        .hasMessageContaining("not enrolled to work for");
    assertThat(get("/actuator/health/readiness")).contains("UP");
    assertThat(get("/openapi.json")).contains("/v1/queries/{id}/result", "authcsher-consumer");
  }

  @Test
  void aRequestPastALimitOrWithTheConsumersOwnOptionsIsRefused() throws Exception {
    assertThatThrownBy(() -> submit(client(service, ANN), "SELECT 1" + " ".repeat(2000)))
        .hasMessageContaining("may have 2000");
    String token = token(Role.APPLICATION, ANN, Service.CONSUMER);
    String asBob = "{\"id\":\"%s\",\"sql\":\"SELECT 1\",\"options\":{\"application\":\"bob\"}}";
    assertThat(post(token, asBob.formatted(UUID.randomUUID())).body()).contains("Unknown option");
    assertThat(post(token, "[").statusCode()).isEqualTo(400);
  }

  @Test
  @Tag("slow")
  void twentyApplicationsAtOnceGetTheirOwnAnswersAndNobodyElses() throws Exception {
    UUID id = UUID.randomUUID();
    List<Callable<QueryStatus>> applications = new ArrayList<>();
    for (int n = 0; n < CROWD; n++) {
      enrol("app" + n, Rule.RECORDS);
      QueryClient client = client(service, "app" + n);
      String sql = SUM + " WHERE id <= " + (n + 1);
      applications.add(
          () -> {
            client.submit(id, sql, Map.of());
            return client.await(id, status -> {});
          });
    }
    ExecutorService threads = Executors.newFixedThreadPool(CROWD);
    try {
      for (Future<QueryStatus> status : threads.invokeAll(applications)) {
        assertThat(status.get().state()).isEqualTo(State.DONE);
      }
    } finally {
      threads.shutdown();
    }
    for (int n = 0; n < CROWD; n++) {
      assertThat(open(service, "app" + n, id).head().getLong(0)).isEqualTo((n + 1L) * (n + 2));
      Store copy = client(service, "app" + n).fetch(id, Files.createTempDirectory(folder, "copy"));
      String neighbour = "app" + (n + 1) % CROWD;
      assertThatThrownBy(() -> wiring().opener(neighbour).receive(copy))
          .isInstanceOf(DeniedException.class);
      client(service, "app" + n).delete(id);
    }
  }

  @Test
  @Tag("slow")
  void aRestartLosesNoResultAndChargesNothingTwice() throws Exception {
    String carl = "carl";
    enrol(carl, Rule.privately(BigDecimal.TEN, "id"));
    UUID charged;
    UUID finished;
    UUID endless;
    UUID waiting;
    Server first = serve("restarted", "queries.running=1");
    try (first) {
      charged = run(first, carl, SUM);
      // The service is then as it would be had it died between the charge and the mark.
      try (Stream<Path> ends = Files.list(folder.resolve("restarted/ends"))) {
        Files.delete(ends.findFirst().orElseThrow());
      }
      finished = run(first, ANN, SUM);
      endless = startEndless(client(first, ANN));
      waiting = submit(client(first, ANN), "SELECT count(cost) FROM visits");
      List<ProcessHandle> drivers = first.process().children().toList();
      first.kill();
      assertThat(drivers).hasSize(1);
      drivers.get(0).onExit().join();
    }
    try (Server second = serve("restarted", "queries.running=1")) {
      assertThat(open(second, ANN, finished).head().getLong(0)).isEqualTo(TOTAL);
      QueryClient ann = client(second, ANN);
      assertThat(ann.cancel(endless).state()).isEqualTo(State.CANCELLED);
      ann.await(waiting, status -> {});
      assertThat(open(second, ANN, waiting).head().getLong(0)).isEqualTo(RECORDS);
      client(second, carl).await(charged, status -> {});
      assertThat(open(second, carl, charged).count()).isOne();
      assertThat(client(second, carl).tables().get(0).terms().get(0).budgetLeft())
          .isEqualByComparingTo("9");

      // An id that comes again after its result has left is a new query, with a charge of its own.
      client(second, carl).delete(charged);
      client(second, carl).submit(charged, SUM, Map.of());
      client(second, carl).await(charged, status -> {});
      assertThat(client(second, carl).tables().get(0).terms().get(0).budgetLeft())
          .isEqualByComparingTo("8");
    }
  }

  @Test
  @Tag("slow")
  void aQueryThatHangsOrKillsSparkCostsOnlyItsOwnApplicationItsAnswer() throws Exception {
    enrol("hanger", Rule.RECORDS);
    enrol("glutton", Rule.RECORDS);
    try (Server abused =
        serve("abused", "queries.time=60s", "queries.grace=5s", "spark.driver.memory=700m")) {
      String backtracking = "SELECT '%s' RLIKE '(.*a){40}b'".formatted("a".repeat(60));
      assertThatThrownBy(() -> run(abused, "hanger", backtracking))
          .hasMessageContaining("60 seconds");
      String doubling =
          "SELECT aggregate(array(0%s), 'xx', (text, n) -> text || text)"
              .formatted(", 0".repeat(28));
      UUID glutton = submit(client(abused, "glutton"), doubling);
      UUID innocent = submit(client(abused, ANN), SUM);
      assertThatThrownBy(() -> client(abused, "glutton").await(glutton, status -> {}))
          .hasMessageContaining("died twice");
      client(abused, ANN).await(innocent, status -> {});
      assertThat(open(abused, ANN, innocent).head().getLong(0)).isEqualTo(TOTAL);
      for (String barred : List.of("hanger", "glutton")) {
        assertThatThrownBy(() -> submit(client(abused, barred), "SELECT 1"))
            .isInstanceOf(DeniedException.class)
            .hasMessageContaining("had to restart Spark");
      }
    }
  }

  @Test
  @Tag("slow")
  void resultsInS3AreLimitedInSizeAndNumber() throws Exception {
    try (S3 s3 = S3.start(Files.createTempDirectory(folder, "s3"));
        Server small =
            serve(
                s3.path("results"),
                "s3.endpoint=" + s3.url(),
                "queries.result-size=20KB",
                "queries.scratch-size=2MB",
                "queries.kept=2")) {
      assertThatThrownBy(() -> run(small, ANN, "SELECT sha2(string(id), 512) FROM visits"))
          .hasMessageContaining("20480 bytes");
      assertThatThrownBy(
              () ->
                  run(
                      small,
                      ANN,
                      "SELECT count(DISTINCT md5(concat(a.id, b.id))) FROM visits a, visits b"))
          .hasMessageContaining("shuffles, spills and returns");
      UUID oldest = run(small, ANN, "SELECT 1");
      run(small, ANN, "SELECT 2");
      assertThatThrownBy(() -> run(small, ANN, "SELECT 3"))
          .hasMessageContaining("such as " + oldest);
      assertThat(open(small, ANN, oldest).head().getInt(0)).isOne();
      client(small, ANN).delete(oldest);
      assertThat(open(small, ANN, run(small, ANN, "SELECT 3")).head().getInt(0)).isEqualTo(3);
    }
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

  private static void enrol(String application, Rule rule) {
    home.addKey(application, 1);
    home.producer().grantsOnAllTables().revokeReading(application);
    home.producer()
        .grants("visits")
        .withColumns(List.of("cost"))
        .withRule(rule)
        .allowReading(application);
  }

  private static Server serve(String results, String... settings)
      throws IOException, InterruptedException {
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

  private static Wiring wiring() {
    return new Wiring(Settings.of(folder.resolve("home")));
  }

  private static QueryClient client(Server server, String application) {
    return new Wiring(Settings.of(folder.resolve("home")).with("consumer", server.url()))
        .queryClient(application);
  }

  private static UUID submit(QueryClient client, String sql) {
    UUID id = UUID.randomUUID();
    client.submit(id, sql, Map.of());
    return id;
  }

  private static UUID run(Server server, String application, String sql) {
    UUID id = submit(client(server, application), sql);
    client(server, application).await(id, status -> {});
    return id;
  }

  /** Returns once Spark has a task of it. */
  private static UUID startEndless(QueryClient client) throws InterruptedException {
    UUID id = submit(client, ENDLESS);
    for (QueryStatus status = client.status(id); status.tasks() == 0; status = client.status(id)) {
      assertThat(status.hasEnded()).as("%s", status).isFalse();
      Thread.sleep(200);
    }
    return id;
  }

  private static Dataset<Row> open(Server server, String application, UUID id) throws IOException {
    Path copy = Files.createTempDirectory(folder, "result");
    client(server, application).fetch(id, copy);
    return Application.named(application).openExported(spark, copy.toString());
  }

  private static void assertUnknownTo(QueryClient client, UUID id) {
    assertThatThrownBy(() -> client.status(id)).hasMessageContaining("has no query");
    assertThatThrownBy(() -> client.cancel(id)).hasMessageContaining("has no query");
    assertThatThrownBy(() -> client.fetch(id, folder.resolve("none")))
        .hasMessageContaining("has no query");
    client.delete(id);
  }

  private static String token(Role role, String name, Service audience) {
    return CallerToken.issue(
        role,
        wiring().config().home().identity(new Caller(role, name)).signer(),
        audience,
        Instant.now());
  }

  private static HttpResponse<String> post(String token, String body) throws Exception {
    return send(
        HttpRequest.newBuilder(URI.create(service.url() + Routes.QUERIES))
            .header("Authorization", "Bearer " + token)
            .POST(HttpRequest.BodyPublishers.ofString(body)));
  }

  private static String get(String route) throws Exception {
    return send(HttpRequest.newBuilder(URI.create(service.url() + route))).body();
  }

  private static HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
    return HttpClient.newHttpClient().send(request.build(), HttpResponse.BodyHandlers.ofString());
  }
}
