package io.authcsher.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.sun.net.httpserver.HttpServer;
import io.authcsher.lake.Field;
import io.authcsher.lake.Home;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.WriteMode;
import io.authcsher.lake.internal.authority.Caller;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.common.codec.Json;
import io.authcsher.lake.internal.common.signing.Signer;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.protocol.wire.CallerToken;
import io.authcsher.lake.internal.protocol.wire.PassRequest;
import io.authcsher.lake.internal.protocol.wire.Routes;
import io.authcsher.lake.internal.protocol.wire.Service;
import io.authcsher.lake.internal.scheme.keys.Identity;
import io.authcsher.lake.internal.table.log.Commit;
import io.authcsher.service.common.Admission;
import io.authcsher.service.common.OpenApi;
import io.authcsher.service.common.Serving;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;

/**
 * Checks what an operator of a keeper relies on: limits, probes, metrics, the access log, the API's
 * description and OIDC.
 */
class OperationsTest {
  @TempDir static Path folder;
  static ConfigurableApplicationContext service;
  static HttpServer issuer;
  static RSAKey issuerKey;
  static String url;
  static Home home;

  @BeforeAll
  static void start() throws Exception {
    issuerKey = new RSAKeyGenerator(2048).generate();
    issuer = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    issuer.createContext(
        "/",
        exchange -> {
          byte[] body =
              (exchange.getRequestURI().getPath().equals("/keys")
                      ? new JWKSet(issuerKey).toString()
                      : Json.write(
                          Map.of("issuer", issuerUrl(), "jwks_uri", issuerUrl() + "/keys")))
                  .getBytes(UTF_8);
          exchange.getResponseHeaders().add("Content-Type", "application/json");
          exchange.sendResponseHeaders(200, body.length);
          exchange.getResponseBody().write(body);
          exchange.close();
        });
    issuer.start();
    Home.init(folder.resolve("home"))
        .producer()
        .write(
            "t",
            List.of(new Field("a", ValueType.INT)),
            WriteMode.APPEND,
            Map.of(),
            IntStream.range(0, 100).mapToObj(i -> new Object[] {i}).toList());
    service =
        Main.start(
            Service.KEEPER,
            "--server.port=0",
            "--authcsher.home=" + folder.resolve("home"),
            "--authcsher.limits.requests=2",
            "--authcsher.limits.megabytes=64",
            "--authcsher.access.log=" + folder.resolve("audit"),
            "--authcsher.oidc.issuer=" + issuerUrl());
    url = Serving.urlOf(service.getEnvironment());
    home = Home.open(folder.resolve("home")).with("keeper", url);
  }

  @AfterAll
  static void stop() {
    service.close();
    issuer.stop(0);
  }

  static String issuerUrl() {
    return "http://127.0.0.1:" + issuer.getAddress().getPort();
  }

  static String ownToken() {
    return CallerToken.issue(
        Role.CONSUMER,
        new Identity(folder.resolve("home/consumers/default")).signer(),
        Service.KEEPER,
        Instant.now());
  }

  static HttpResponse<String> get(String route, String token)
      throws IOException, InterruptedException {
    HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + route));
    return HttpClient.newHttpClient()
        .send(
            (token == null ? request : request.header("Authorization", "Bearer " + token)).build(),
            HttpResponse.BodyHandlers.ofString());
  }

  static String objectOf(String table) {
    return Routes.OBJECTS
        + "?offset=0&length=1&name="
        + Commit.name(0, "0".repeat(64))
        + "&table="
        + URLEncoder.encode(folder.resolve("home/lake") + "/" + table, UTF_8);
  }

  private static long refusalsLogged() throws IOException {
    return Files.readAllLines(folder.resolve("audit")).stream()
        .filter(line -> line.contains("\"status\":429"))
        .count();
  }

  @Test
  void aFullKeeperSaysWhenToComeBackAndAReaderDoes() throws Exception {
    Admission admission = service.getBean(Admission.class);
    CompletableFuture<Number> waiting;
    try (Admission.Ticket first = admission.enter(new Caller(Role.CONSUMER, "another"));
        Admission.Ticket second = admission.enter(new Caller(Role.CONSUMER, "another"))) {
      first.reserve(60 << 20);
      assertThatThrownBy(() -> second.reserve(5 << 20)).hasMessageContaining("429");
      HttpResponse<String> refusal = get(objectOf("t"), ownToken());
      assertThat(refusal.statusCode()).isEqualTo(429);
      assertThat(refusal.headers().firstValue("Retry-After")).contains("1");
      assertThat(get("/actuator/health/liveness", null).statusCode()).isEqualTo(200);
      waiting = CompletableFuture.supplyAsync(() -> KeeperServiceTest.sum(home, "t"));
      await()
          .pollInSameThread()
          .atMost(Duration.ofMinutes(5))
          .until(() -> waiting.isDone() || refusalsLogged() >= 2);
    }
    assertThat(waiting.join()).isEqualTo(4950.0);
    assertThat(get("/actuator/prometheus", null).body())
        .contains(
            "authcsher_native_bytes",
            "authcsher_admitted_requests",
            "http_server_requests_seconds_count")
        .containsPattern("authcsher_refused_total [3-9]")
        .containsPattern("authcsher_ciphertext_bytes_total [1-9]")
        .doesNotContain("lake/t");
  }

  @Test
  void aBodyPastTheLimitIsRefusedBeforeItIsSent() throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), URI.create(url).getPort())) {
      socket
          .getOutputStream()
          .write(
              "POST %s HTTP/1.1\r\nHost: keeper\r\nAuthorization: Bearer %s\r\nContent-Length: %s\r\n\r\n"
                  .formatted(Routes.PASSES, ownToken(), PassRequest.MAX_BYTES + 1)
                  .getBytes(UTF_8));
      assertThat(new String(socket.getInputStream().readNBytes(12), UTF_8))
          .isEqualTo("HTTP/1.1 413");
    }
  }

  @Test
  void aCallersTextCannotForgeALineOfTheAuditLog() throws Exception {
    get(objectOf("x\",\"status\":200}\n\r\u0085\u2028{\"caller\":\"forged"), ownToken());
    KeeperServiceTest.sum(home, "t");
    List<JsonObject> lines =
        Stream.of(Files.readString(folder.resolve("audit")).split("\\R"))
            .map(line -> JsonParser.parseString(line).getAsJsonObject())
            .toList();
    assertThat(lines)
        .filteredOn(line -> line.toString().contains("forged"))
        .singleElement()
        .satisfies(
            line -> {
              assertThat(line.get("caller").getAsString()).isEqualTo("default");
              assertThat(line.get("status").getAsInt()).isEqualTo(400);
            });
    assertThat(lines)
        .anyMatch(
            line ->
                line.has("columns") && line.get("columns").getAsString().equals("{default=[a]}"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/v1/objects",
        "/v1/objects?table=a&name=b&offset=x&length=1",
        "/v1/passes",
        "/v1/none",
        "/v1/a;b",
        "/actuator/env",
        "/error"
      })
  void everyErrorIsAProblemDetail(String route) throws Exception {
    HttpResponse<String> reply = get(route, ownToken());
    assertThat(reply.statusCode()).isBetween(400, 499);
    assertThat(reply.headers().firstValue("Content-Type").orElseThrow())
        .startsWith("application/problem+json");
    assertThat(JsonParser.parseString(reply.body()).getAsJsonObject().get("status").getAsInt())
        .isEqualTo(reply.statusCode());
  }

  @Test
  void theDescriptionHasEveryRoute() throws Exception {
    List<String> routes =
        service
            .getBean("requestMappingHandlerMapping", RequestMappingHandlerMapping.class)
            .getHandlerMethods()
            .keySet()
            .stream()
            .flatMap(mapping -> mapping.getPatternValues().stream())
            .filter(route -> route.startsWith("/v1"))
            .toList();
    assertThat(
            JsonParser.parseString(get(OpenApi.ROUTE, null).body())
                .getAsJsonObject()
                .getAsJsonObject("paths")
                .keySet())
        .containsExactlyInAnyOrderElementsOf(routes);
    assertThat(get("/actuator/health/readiness", null).statusCode()).isEqualTo(200);
  }

  @Test
  void anIssuersTokenStandsForTheConsumerWithItsSubject() throws Exception {
    new Wiring(Settings.of(folder.resolve("home")))
        .config()
        .state()
        .enrol(
            new Caller(Role.CONSUMER, "cluster"),
            Signer.generate("cluster").verifyingKey(),
            List.of(),
            "spark");
    Path file =
        Files.writeString(folder.resolve("token"), issued(issuerKey, claims -> claims) + "\r\n");
    assertThat(KeeperServiceTest.sum(home.with("keeper.token.file", file.toString()), "t"))
        .isEqualTo(4950.0);
    assertThat(Files.readString(folder.resolve("audit"))).contains("\"caller\":\"cluster\"");
    for (String bad :
        List.of(
            issued(new RSAKeyGenerator(2048).generate(), claims -> claims),
            issued(issuerKey, claims -> claims.subject("default")),
            issued(issuerKey, claims -> claims.audience("another")),
            issued(issuerKey, claims -> claims.issuer("another")),
            issued(issuerKey, claims -> claims.expirationTime(null)),
            issued(
                issuerKey,
                claims -> claims.expirationTime(Date.from(Instant.now().minusSeconds(600)))),
            "junk")) {
      assertThat(get(objectOf("t"), bad).statusCode()).isEqualTo(401);
    }
  }

  private static String issued(RSAKey key, UnaryOperator<JWTClaimsSet.Builder> change)
      throws JOSEException {
    SignedJWT token =
        new SignedJWT(
            new JWSHeader(JWSAlgorithm.RS256),
            change
                .apply(
                    new JWTClaimsSet.Builder()
                        .issuer(issuerUrl())
                        .subject("spark")
                        .audience("authcsher-keeper")
                        .expirationTime(Date.from(Instant.now().plusSeconds(600))))
                .build());
    token.sign(new RSASSASigner(key));
    return token.serialize();
  }
}
