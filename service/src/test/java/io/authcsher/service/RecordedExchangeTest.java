package io.authcsher.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import com.sun.net.httpserver.HttpServer;
import io.authcsher.lake.Block;
import io.authcsher.lake.Consumer;
import io.authcsher.lake.Home;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.common.signing.Signer;
import io.authcsher.lake.internal.protocol.wire.CallerToken;
import io.authcsher.lake.internal.protocol.wire.Routes;
import io.authcsher.lake.internal.protocol.wire.Service;
import io.authcsher.lake.internal.scheme.keys.Identity;
import io.authcsher.service.common.OpenApi;
import io.authcsher.service.common.Serving;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.FileSystemUtils;

/** Today's services and consumer, against what those of the first release sent each other. */
class RecordedExchangeTest {
  static final Path FIXTURES = Path.of(System.getProperty("record", "../compatibility/v1"));
  static final Path EXCHANGES = FIXTURES.resolve("wire/exchanges.json");
  static final Path LAST_CIPHERTEXT = FIXTURES.resolve("wire/last.ciphertext");
  static final Gson JSON = new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create();
  static final Map<Service, ConfigurableApplicationContext> SERVICES = new EnumMap<>(Service.class);
  static final double SUM = 1350;

  static Path home;
  static Path lake;

  final List<Exchange> seen = new CopyOnWriteArrayList<>();

  interface StreamEdit {
    void apply(byte[] stream) throws IOException;
  }

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    FileSystemUtils.copyRecursively(FIXTURES, folder);
    home = folder.resolve("home");
    lake = home.resolve("lake");
    for (Service service : List.of(Service.KEEPER, Service.AUTHORITY)) {
      SERVICES.put(service, Main.start(service, "--server.port=0", "--authcsher.home=" + home));
    }
  }

  @AfterAll
  static void stop() {
    SERVICES.values().forEach(ConfigurableApplicationContext::close);
  }

  @Test
  void recordedRequestsGetTheirReplies() throws IOException {
    Exchange[] recorded = JSON.fromJson(Files.readString(EXCHANGES), Exchange[].class);
    assertThat(recorded).extracting(Exchange::route).contains(Routes.PASSES, OpenApi.ROUTE);
    for (Exchange then : recorded) {
      Exchange now = repeat(then);
      assertThat(now.status()).as(then.route()).isEqualTo(then.status());
      if (then.reply().startsWith("{") || then.reply().startsWith("[")) {
        assertKeeps(
            JsonParser.parseString(now.reply()),
            JsonParser.parseString(then.reply()),
            then.route());
      } else {
        assertThat(now.reply()).as(then.route()).isEqualTo(then.reply());
      }
    }
  }

  // It encrypts the same share as the one that it replaces, so the seal passes only if both are
  // read alike.
  @Test
  void aRecordedCiphertextPassesTheCheck() throws IOException {
    byte[] recorded = Files.readAllBytes(LAST_CIPHERTEXT);
    assertThat(
            sumThroughProxies(
                stream ->
                    System.arraycopy(
                        recorded, 0, stream, stream.length - recorded.length, recorded.length)))
        .isEqualTo(SUM);
    assertThat(seen).extracting(Exchange::route).contains(Routes.PASSES);
  }

  /** Later releases may add fields. */
  private static void assertKeeps(JsonElement now, JsonElement then, String path) {
    assertThat(now).as(path).hasSameClassAs(then);
    if (then.isJsonObject()) {
      then.getAsJsonObject()
          .asMap()
          .forEach(
              (name, value) ->
                  assertKeeps(now.getAsJsonObject().get(name), value, path + " " + name));
    } else if (then.isJsonArray()) {
      assertThat(now.getAsJsonArray()).as(path).hasSameSizeAs(then.getAsJsonArray());
      for (int i = 0; i < then.getAsJsonArray().size(); i++) {
        assertKeeps(now.getAsJsonArray().get(i), then.getAsJsonArray().get(i), path);
      }
    } else if (!path.endsWith("description")) {
      assertThat(now).as(path).isEqualTo(then);
    }
  }

  static Exchange repeat(Exchange then) throws IOException {
    Signer caller = new Identity(home.resolve(then.role() + "s/default")).signer();
    String token = CallerToken.issue(then.role(), caller, then.service(), Instant.now());
    String route = then.routeIn(lake);
    byte[] request = then.requestIn(lake);
    return Exchange.of(
        then.service(),
        then.role(),
        route,
        request,
        Exchange.send(urlOf(then.service()) + route, "Bearer " + token, request),
        lake);
  }

  Number sumThroughProxies(StreamEdit edit) throws IOException {
    HttpServer keeper = proxy(Service.KEEPER, edit);
    HttpServer authority = proxy(Service.AUTHORITY, edit);
    try {
      Home remote =
          Home.open(home)
              .with("keeper", "http://127.0.0.1:" + keeper.getAddress().getPort())
              .with("authority", "http://127.0.0.1:" + authority.getAddress().getPort());
      Consumer consumer = remote.consumer();
      Stream<Block> blocks =
          consumer.read(
              "readings", List.of("level"), Map.of("depth", "0", "precision", "approximate"));
      return remote
          .application("default")
          .open(consumer.sum(blocks.map(block -> block.encrypted("level"))))
          .value();
    } finally {
      keeper.stop(0);
      authority.stop(0);
    }
  }

  private HttpServer proxy(Service service, StreamEdit edit) throws IOException {
    HttpServer proxy =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    proxy.createContext(
        "/",
        call -> {
          String route = call.getRequestURI().toString();
          String authorization = call.getRequestHeaders().getFirst("Authorization");
          byte[] request = call.getRequestBody().readAllBytes();
          HttpResponse<byte[]> reply =
              Exchange.send(urlOf(service) + route, authorization, request);
          String claims =
              new String(Base64.getUrlDecoder().decode(authorization.split("\\.", -1)[1]), UTF_8);
          Role role =
              JSON.fromJson(
                  JsonParser.parseString(claims).getAsJsonObject().get("role"), Role.class);
          seen.add(Exchange.of(service, role, route, request, reply, lake));
          if (route.equals(Routes.PASSES)) {
            edit.apply(reply.body());
          }
          call.sendResponseHeaders(
              reply.statusCode(), reply.body().length == 0 ? -1 : reply.body().length);
          call.getResponseBody().write(reply.body());
          call.close();
        });
    proxy.start();
    return proxy;
  }

  private static String urlOf(Service service) {
    return Serving.urlOf(SERVICES.get(service).getEnvironment());
  }
}
