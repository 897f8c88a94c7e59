package io.authcsher.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.DeniedException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.LoggedQuery;
import io.authcsher.lake.Origin;
import io.authcsher.lake.Rule;
import io.authcsher.lake.internal.authority.Caller;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.common.store.Store;
import io.authcsher.lake.internal.protocol.asking.GrantedTable;
import io.authcsher.lake.internal.protocol.asking.QueryClient;
import io.authcsher.lake.internal.protocol.asking.QueryStatus;
import io.authcsher.lake.internal.protocol.asking.QueryStatus.State;
import io.authcsher.lake.internal.protocol.wire.CallerToken;
import io.authcsher.lake.internal.protocol.wire.Routes;
import io.authcsher.lake.internal.protocol.wire.Service;
import io.authcsher.spark.Application;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The routes of the consumer's service, as applications use them. */
@Tag("heavy")
class ConsumerServiceTest extends ConsumerFixture {
  static Server service;

  @BeforeAll
  static void startService() throws Exception {
    service = serve("shared", "queries.running=1", "queries.waiting=2", "queries.characters=2000");
  }

  @AfterAll
  static void stopService() {
    service.close();
  }

  @Test
  void anApplicationGetsTheSignedAnswerToItsOwnQuery() throws IOException {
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
