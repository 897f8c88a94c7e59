package io.authcsher.spark;

import static io.authcsher.spark.LocalSpark.SPARK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.authcsher.lake.internal.home.Place;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.spark.internal.session.Sessions;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One server on loopback stands for several stores, which their endpoints' paths tell apart. */
class S3aSessionTest {
  final SparkSession session = SPARK.newSession();
  final Configuration hadoop = SPARK.sparkContext().hadoopConfiguration();
  final List<String> requests = new CopyOnWriteArrayList<>();
  HttpServer server;
  String url;

  @BeforeEach
  void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::record);
    server.start();
    url = "http://127.0.0.1:" + server.getAddress().getPort();
    // A request that ignores the session then comes here too, and cannot go to AWS.
    System.setProperty("aws.endpointUrl", url + "/aws");
    session.conf().set("fs.s3a.endpoint.region", "north");
  }

  @AfterEach
  void stop() {
    hadoop.unset("fs.s3a.endpoint");
    System.clearProperty("aws.endpointUrl");
    server.stop(0);
  }

  void record(HttpExchange exchange) throws IOException {
    try (exchange) {
      requests.add(
          exchange.getRequestURI() + " " + exchange.getRequestHeaders().getFirst("Authorization"));
      exchange.sendResponseHeaders(204, -1);
    }
  }

  /** Returns a request of a task, which has only what was serialized for it. */
  String requestOfATask() {
    Settings settings = Place.portable(Sessions.settings(session));
    JavaSparkContext.fromSparkContext(session.sparkContext())
        .parallelize(List.of("x"), 1)
        .foreach(name -> Place.of(settings, "s3a://lake/t").store().delete(name));
    return requests.get(requests.size() - 1);
  }

  @Test
  void theMoreParticularEndpointWins() {
    hadoop.set("fs.s3a.endpoint", url + "/context");
    assertThat(requestOfATask()).startsWith("/context/lake/t/x").contains("/north/s3/");
    session.conf().set("spark.hadoop.fs.s3a.endpoint", url + "/prefixed");
    assertThat(requestOfATask()).startsWith("/prefixed/");
    session.conf().set("fs.s3a.endpoint", url + "/session");
    assertThat(requestOfATask()).startsWith("/session/");
    session.conf().set("spark.hadoop.fs.s3a.bucket.lake.endpoint", url + "/bucket");
    assertThat(requestOfATask()).startsWith("/bucket/");
    session.conf().set("spark.authcsher.s3.endpoint", url + "/own");
    assertThat(requestOfATask()).startsWith("/own/");
  }

  @ParameterizedTest
  @ValueSource(strings = {"fs.s3a.", "spark.hadoop.fs.s3a.", "fs.s3a.bucket.lake."})
  void keysReachTasksAndAreNotPrinted(String prefix) {
    session.conf().set(prefix + "endpoint", url);
    session.conf().set(prefix + "access.key", "their-id");
    session.conf().set(prefix + "secret.key", "their-secret");
    assertThat(requestOfATask()).contains("Credential=their-id/");
    assertThat(Sessions.settings(session).toString()).doesNotContain("their-");
  }

  @Test
  void aProviderThatCannotBeHadStopsOnlyTheUseOfS3() {
    session.conf().set("fs.s3a.endpoint", url);
    assertThat(Sessions.settings(session).s3a().values())
        .doesNotContainKey("aws.credentials.provider");
    session.conf().set("fs.s3a.aws.credentials.provider", "com.example.Vault");
    assertThat(Place.of(Sessions.settings(session), "local").store().sample(1)).isEmpty();
    assertThatThrownBy(() -> Place.of(Sessions.settings(session), "s3a://lake/t"))
        .hasMessageContainingAll("com.example.Vault", "spark.authcsher.s3.hadoop=ignore");

    session.conf().set("spark.authcsher.s3.hadoop", "ignore");
    session.conf().set("spark.authcsher.s3.endpoint", url);
    assertThat(requestOfATask()).contains(System.getenv("AWS_ACCESS_KEY_ID"), "/us-east-1/s3/");
  }
}
