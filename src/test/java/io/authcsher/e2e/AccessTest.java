package io.authcsher.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.DeniedException;
import io.authcsher.lake.Rule;
import io.authcsher.lake.internal.application.Opener;
import io.authcsher.lake.internal.authority.Asked;
import io.authcsher.lake.internal.authority.Authority;
import io.authcsher.lake.internal.authority.Caller;
import io.authcsher.lake.internal.authority.Grant;
import io.authcsher.lake.internal.authority.KeyInfo;
import io.authcsher.lake.internal.authority.KeyPart;
import io.authcsher.lake.internal.authority.Operation;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.common.signing.Signer;
import io.authcsher.lake.internal.consumer.TableReader;
import io.authcsher.lake.internal.consumer.TagTrial;
import io.authcsher.lake.internal.home.HomeLayout;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.protocol.result.SignedResult;
import io.authcsher.lake.internal.protocol.wire.CallerToken;
import io.authcsher.lake.internal.protocol.wire.PassRequest;
import io.authcsher.lake.internal.protocol.wire.Routes;
import io.authcsher.lake.internal.protocol.wire.Run;
import io.authcsher.lake.internal.protocol.wire.Service;
import io.authcsher.lake.internal.protocol.wire.Target;
import io.authcsher.lake.internal.table.file.DigitId;
import io.authcsher.lake.internal.table.log.Commit;
import io.authcsher.lake.internal.table.log.Snapshot;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("heavy")
class AccessTest {
  private static final String EVERYONE = "producer keeper consumer application";
  private static final List<String> OUTSIDERS =
      List.of("no token", "stranger", "expelled", "other audience");

  static Deployment lake;

  record Route(Service service, String path, byte[] body, String allowed) {}

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    lake = new Deployment(folder);
    lake.write("t", 100);
  }

  @AfterAll
  static void stop() throws Exception {
    lake.close();
  }

  @Test
  void everyCallerMeetsEveryRoute() throws Exception {
    lake.enrol(Role.CONSUMER, "expelled", Map.of());
    lake.succeed("authority", "keys", "expel", "consumer", "expelled");
    List<Route> routes = routes();
    assertThat(routes)
        .extracting(Route::path)
        .containsAll(
            Operation.ALL.stream().map(operation -> Routes.AUTHORITY + operation.name()).toList());
    int cases = 0;
    for (Route route : routes) {
      for (String caller :
          Stream.concat(Stream.of(EVERYONE.split(" ")), OUTSIDERS.stream()).toList()) {
        HttpResponse<String> reply = send(route, tokenOf(caller, route.service()));
        if (route.allowed().contains(caller)) {
          assertThat(reply.statusCode())
              .as("%s at %s: %.200s", caller, route.path(), reply.body())
              .isIn(200, 204);
        } else {
          assertThat(reply.statusCode())
              .as("%s at %s", caller, route.path())
              .isEqualTo(OUTSIDERS.contains(caller) ? 401 : 403);
        }
        cases++;
      }
    }
    lake.succeed("authority", "keys", "expel", "application", "ruled");
    assertThat(cases).isEqualTo(34 * 8);
    for (Service service : List.of(Service.KEEPER, Service.AUTHORITY)) {
      for (String open :
          List.of(
              "/actuator/health/liveness",
              "/actuator/health/readiness",
              "/actuator/prometheus",
              "/openapi.json")) {
        assertThat(send(new Route(service, open, null, ""), null).statusCode())
            .as(open)
            .isEqualTo(200);
      }
    }
  }

  @Test
  void anApplicationInAnotherHomeOpensUnderTheKeyThatTheAuthorityMade() throws Exception {
    lake.enrol(Role.APPLICATION, "far", Map.of());
    lake.home("far").addKey("far", 0);
    lake.home("producer").producer().grants("t").allowReading("far");
    TableReader consumer = lake.wiring("consumer").tableReader();
    Snapshot table = snapshot("t");
    Opener opener = lake.wiring("far").opener("far");
    try (SignedResult pieces =
        new TagTrial(consumer, "far").run(table, table.files(), List.of(0))) {
      assertThat(opener.open(opener.rowsOf(opener.verify(pieces)).values()).get(0).value())
          .isEqualTo(100L);
      assertThat(lake.succeed("authority", "keys", "list")).contains("from the authority");
    } finally {
      lake.wiring("authority").config().state().expel(new Caller(Role.APPLICATION, "far"));
    }
  }

  @Test
  void aPartyCannotActForAnotherOfItsRole() {
    lake.enrol(Role.PRODUCER, "rival", Map.of());
    lake.enrol(Role.APPLICATION, "nosy", Map.of());
    Authority rival = lake.wiring("rival").registry(Role.PRODUCER).authority();
    Authority nosy = lake.wiring("nosy").registry(Role.APPLICATION).authority();
    KeyInfo key = nosy.applicationKeys("application").get(0);
    assertThat(rival.rootKeys().get(0).mask().bytes())
        .isNotEqualTo(lake.wiring("producer").producerKeys().current().mask().bytes());
    assertThatThrownBy(
            () ->
                rival.grant(
                    new Grant("producer", new Caller(Role.APPLICATION, "nosy"), null, null, null)))
        .isInstanceOf(DeniedException.class);
    assertThatThrownBy(
            () ->
                rival.revoke(
                    new Grant(
                        "producer", new Caller(Role.APPLICATION, "application"), null, null, null)))
        .isInstanceOf(DeniedException.class);
    assertThatThrownBy(() -> rival.advance(firstCommit())).isInstanceOf(DeniedException.class);
    assertThatThrownBy(() -> nosy.addKey(key)).isInstanceOf(DeniedException.class);
    assertThatThrownBy(() -> nosy.retire(key.id(), Set.of(), List.of()))
        .isInstanceOf(DeniedException.class);
    lake.wiring("authority").config().state().expel(new Caller(Role.APPLICATION, "nosy"));
  }

  @Test
  void aRequestThatIsHeldOpenDoesNotOutliveItsKey() throws Exception {
    lake.enrol(Role.PRODUCER, "robbed", Map.of());
    try (Socket thief =
        new Socket(InetAddress.getLoopbackAddress(), URI.create(lake.authority.url()).getPort())) {
      thief
          .getOutputStream()
          .write(
              "POST %srootKeys HTTP/1.1\r\nHost: keys\r\nAuthorization: Bearer %s\r\nContent-Length: 2\r\n\r\n{"
                  .formatted(Routes.AUTHORITY, tokenOf("robbed", Service.AUTHORITY).text())
                  .getBytes(UTF_8));
      lake.succeed("robbed", "keys", "rotate", "producer");
      thief.getOutputStream().write('}');
      assertThat(new String(thief.getInputStream().readNBytes(12), UTF_8))
          .isIn("HTTP/1.1 403", "HTTP/1.1 401");
    }
  }

  @Test
  void aRevocationReachesTheKeeperWithinFiveSeconds() throws Exception {
    lake.enrol(Role.PRODUCER, "wary", Map.of());
    Path csv = Files.writeString(lake.folder.resolve("wary.csv"), "a\n1\n2\n");
    lake.succeed("wary", "put", csv, "wary");
    assertThatThrownBy(() -> lake.sum("wary"))
        .isInstanceOf(DeniedException.class)
        .hasMessageContaining("'wary'");
    lake.succeed(
        "wary",
        "grant",
        "application",
        "wary",
        "--columns",
        "a",
        "--expires",
        "1d",
        "--rule",
        "records");
    assertThat(lake.sum("wary")).isEqualTo(3);
    assertThat(lake.succeed("wary", "grants")).containsPattern("application +read .* a +20");

    Route pass = new Route(Service.KEEPER, Routes.PASSES, passOf("wary"), "");
    assertThat(send(pass, tokenOf("consumer", Service.KEEPER)).statusCode()).isEqualTo(200);
    lake.succeed("wary", "revoke", "application", "wary");
    Instant promised = Instant.now().plusSeconds(5);
    Waiting.until(
        () -> {
          // The time of sending counts, so a slow machine cannot fail this.
          boolean isDue = Instant.now().isAfter(promised);
          int status = send(pass, tokenOf("consumer", Service.KEEPER)).statusCode();
          assertThat(status).isIn(isDue ? List.of(403) : List.of(200, 403));
          return status == 403;
        });
    assertThat(lake.run("consumer", "inspect", "wary").status()).isEqualTo(4);
  }

  private static List<Route> routes() {
    Snapshot table = snapshot("t");
    lake.home("application").addKey("application", 0);
    List<KeyInfo> keys =
        lake.wiring("consumer").registry(Role.CONSUMER).authority().applicationKeys("application");
    UUID unused = UUID.randomUUID();
    Grant grant =
        new Grant(
            "producer", new Caller(Role.APPLICATION, "application"), "/elsewhere", null, null);
    String name = table.head().location();
    lake.enrol(Role.APPLICATION, "ruled", Map.of());
    lake.home("ruled").addKey("ruled", 0);
    lake.home("producer").producer().grants(name).allowReading("ruled");
    Asked asked =
        new Asked(
            unused,
            unused,
            "ruled",
            "SELECT 1",
            "Nothing.",
            null,
            List.of(new Asked.Use(name, "producer", Rule.aggregates(), List.of())));
    return List.of(
        new Route(
            Service.KEEPER,
            Routes.OBJECTS
                + "?offset=0&length=9&table="
                + name
                + "&name="
                + table.files().get(0).clearName(),
            null,
            "consumer"),
        new Route(Service.KEEPER, Routes.PASSES, passOf("t"), "consumer"),
        operation("party", EVERYONE, grant.grantee()),
        operation("parties", EVERYONE, Role.KEEPER),
        operation("head", EVERYONE, name),
        operation("headAt", EVERYONE, name, 0),
        operation("tableOf", EVERYONE, table.tableId()),
        operation("tableNamed", EVERYONE, name),
        operation("isExternal", EVERYONE, name),
        operation("tableNames", EVERYONE, name),
        operation("moveName", "producer", name, "", ""),
        operation("grants", EVERYONE, "producer", name),
        operation("applicationKeys", EVERYONE, "application"),
        operation("keyPiece", EVERYONE, "application", keys.get(0).id(), KeyPart.PUBLIC, 0),
        operation("retirements", EVERYONE, 0),
        new Route(Service.AUTHORITY, Routes.AUTHORITY + "replaceSigningKey", new byte[0], EVERYONE),
        operation("rootKeys", "producer"),
        operation("addGeneration", "producer", 0),
        operation("advance", "producer", (Object) firstCommit()),
        operation("ownGrants", "producer"),
        operation("grant", "producer", grant),
        operation("revoke", "producer", grant),
        operation("storageKey", "keeper", "producer", 0),
        operation("tableKeys", "consumer", "producer", table.tableId(), 0),
        operation("issueKey", "consumer", "ruled", 14),
        operation("release", "consumer", asked),
        operation("refuse", "consumer", asked),
        operation("spent", "producer consumer", "ruled", "producer", name),
        operation("queries", "producer", name, Long.MAX_VALUE),
        operation("issuedSecret", "application", unused),
        operation("addKeyPiece", "application", unused, KeyPart.PUBLIC, 0, new byte[1]),
        operation("addKey", "application", keys.get(0)),
        operation("supersede", "application", unused),
        operation("retire", "application", keys.get(1).id(), Set.of(), List.of()));
  }

  private static Route operation(String name, String allowed, Object... arguments) {
    Operation operation =
        Operation.ALL.stream().filter(known -> known.name().equals(name)).findFirst().orElseThrow();
    return new Route(
        Service.AUTHORITY,
        Routes.AUTHORITY + name,
        operation.writeRequest(arguments).getBytes(UTF_8),
        allowed);
  }

  private static Snapshot snapshot(String table) {
    Wiring producer = lake.wiring("producer");
    return producer.producerLog().read(producer.locate(table));
  }

  private static byte[] firstCommit() {
    return lake.s3
        .store("lake/t")
        .read(Commit.name(0, snapshot("t").head().hash()), 0, 1 << 20)
        .orElseThrow();
  }

  private static byte[] passOf(String name) {
    Snapshot table = snapshot(name);
    UUID key =
        lake.wiring("consumer")
            .registry(Role.CONSUMER)
            .authority()
            .applicationKeys("application")
            .get(0)
            .id();
    return new PassRequest(
            table.location(),
            new Target("application", key, 4, 0),
            List.of(table.files().get(0).layout(table.tableId(), table.schema())),
            List.of(new Run(0, 0, 0, 1)),
            List.of(new DigitId(0, 0)),
            0,
            key)
        .toBytes();
  }

  private record Token(String text, Signer signer) {}

  private static Token tokenOf(String caller, Service service) {
    if (caller.equals("no token")) {
      return null;
    }
    String home = caller.equals("expelled") || !OUTSIDERS.contains(caller) ? caller : "consumer";
    HomeLayout layout = lake.wiring(home).config().home();
    Caller party = layout.parties().get(0);
    Signer signer =
        caller.equals("stranger") ? Signer.generate(party.name()) : layout.identity(party).signer();
    Service audience =
        caller.equals("other audience") == (service == Service.KEEPER)
            ? Service.AUTHORITY
            : Service.KEEPER;
    return new Token(CallerToken.issue(party.role(), signer, audience, Instant.now()), signer);
  }

  private static HttpResponse<String> send(Route route, Token token)
      throws IOException, InterruptedException {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(
            URI.create(
                (route.service() == Service.KEEPER ? lake.keeper : lake.authority).url()
                    + route.path()));
    if (token != null) {
      request.header("Authorization", "Bearer " + token.text());
    }
    if (route.body() != null) {
      // Each caller replaces its key with the one that it has.
      request.POST(
          HttpRequest.BodyPublishers.ofByteArray(
              token != null && route.body().length == 0
                  ? operation("replaceSigningKey", "", (Object) token.signer().verifyingKey())
                      .body()
                  : route.body()));
    }
    return HttpClient.newHttpClient()
        .send(request.build(), HttpResponse.BodyHandlers.ofString(StandardCharsets.ISO_8859_1));
  }
}
