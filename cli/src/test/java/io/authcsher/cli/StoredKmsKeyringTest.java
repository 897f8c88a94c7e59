package io.authcsher.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Base64;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Moto forgets its keys when it stops, so the fixture is under a stand-in with a fixed one. */
class StoredKmsKeyringTest {
  static final Path FIXTURES = Path.of(System.getProperty("record", "../compatibility/v1"));
  static final String KEYRING = "authority/keyring";
  static final String DATA_KEY = base64("this data key protects nothing..");

  HttpServer kms;
  Path folder;
  String endpoint;

  @BeforeEach
  void start(@TempDir Path empty) throws IOException {
    folder = empty;
    PathUtils.copyDirectory(FIXTURES, folder);
    kms = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    kms.createContext("/", StoredKmsKeyringTest::answer);
    kms.start();
    endpoint = "--set=kms.endpoint=http://127.0.0.1:" + kms.getAddress().getPort();
  }

  @AfterEach
  void stop() {
    kms.stop(0);
  }

  @Test
  void itOpensTheTables() throws IOException {
    PathUtils.copyDirectory(folder.resolve("kms"), folder.resolve("home"));
    Cli.Result result =
        new Cli(folder)
            .run("get", "vacuumed", "--set=passphrase.file=", "--set=kms.key=fixture", endpoint);
    assertThat(result.out()).as(result.err()).endsWith("45,3.00,false,70\n");
  }

  /** Like KMS, it decrypts only under the context that it encrypted under. */
  static void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      JsonObject request =
          JsonParser.parseString(new String(exchange.getRequestBody().readAllBytes(), UTF_8))
              .getAsJsonObject();
      String blob = base64(request.get("EncryptionContext").toString());
      if (request.has("CiphertextBlob")
          && !request.get("CiphertextBlob").getAsString().equals(blob)) {
        exchange.sendResponseHeaders(400, -1);
        return;
      }
      byte[] reply =
          "{\"Plaintext\":\"%s\",\"CiphertextBlob\":\"%s\"}"
              .formatted(DATA_KEY, blob)
              .getBytes(UTF_8);
      exchange.sendResponseHeaders(200, reply.length);
      exchange.getResponseBody().write(reply);
    }
  }

  static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }
}
