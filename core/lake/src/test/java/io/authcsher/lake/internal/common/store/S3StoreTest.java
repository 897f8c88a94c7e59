package io.authcsher.lake.internal.common.store;

import static io.authcsher.lake.internal.common.store.ScriptedServer.reply;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpHandler;
import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.InvalidInputException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Replies that S3 is documented to give, and that the end-to-end tests' server never does. */
class S3StoreTest {
  @AutoClose final ScriptedServer s3 = new ScriptedServer();
  final TestClock clock = new TestClock();
  final Store store = storeAt(s3.url());

  Store storeAt(String url) {
    return new Stores(url, "us-east-1", new Trust(null)).at(Location.parse("s3://bucket/t"), clock);
  }

  static String error(String code) {
    return "<Error><Code>%s</Code><Message>Here is why.</Message></Error>".formatted(code);
  }

  static HttpHandler fourBytes(String sent) {
    return exchange -> {
      exchange.getResponseHeaders().add("Content-Range", "bytes 2-5/6");
      ScriptedServer.send(exchange, 206, sent, 4);
    };
  }

  /** The last page is the one whose next is empty. */
  static HttpHandler page(String next, String... names) {
    return reply(
        200,
        "<ListBucketResult>%s<IsTruncated>%s</IsTruncated>%s</ListBucketResult>"
            .formatted(
                Stream.of(names)
                    .map("<Contents><Key>t/%s</Key><Size>0</Size></Contents>"::formatted)
                    .collect(Collectors.joining()),
                !next.isEmpty(),
                next.isEmpty()
                    ? ""
                    : "<NextContinuationToken>" + next + "</NextContinuationToken>"));
  }

  @Test
  void aReplyThatIsCutShortIsAskedForAgain() {
    s3.gives(fourBytes("cd"), fourBytes("cdef"));
    assertThat(store.read("x", 2, 9).orElseThrow()).asString(UTF_8).isEqualTo("cdef");
  }

  @Test
  void oneThatStaysShortIsAFailureAndNotDamage() {
    s3.gives(fourBytes("cd"));
    assertThatThrownBy(() -> store.read("x", 2, 9)).isExactlyInstanceOf(AuthCsherException.class);
  }

  @Test
  void theStartOfAnObjectDoesNotPassForARange() {
    s3.gives(reply(200, "abcdef"));
    assertThat(store.read("x", 0, 2).orElseThrow()).asString(UTF_8).isEqualTo("ab");
    assertThatThrownBy(() -> store.read("x", 2, 2)).hasMessageContaining("Range");
  }

  @Test
  void aConditionalWriteOutlastsConflictsAndThrottling() {
    s3.gives(6, reply(409, error("ConditionalRequestConflict")))
        .gives(6, reply(503, error("SlowDown")))
        .gives(reply(500, error("InternalError")), reply(200, ""));
    assertThat(store.create("x", new byte[] {1})).isTrue();
    assertThat(s3.targets()).hasSize(14).containsOnly("/bucket/t/x");
    assertThat(s3.requests).allMatch(put -> "*".equals(put.headers().getFirst("If-None-Match")));
  }

  @Test
  void everyKindOfRequestWaitsAsLongAsItIsAsked() {
    HttpHandler later = reply(503, error("SlowDown"), "Retry-After", "2");
    s3.gives(later, reply(200, ""), later, reply(200, "a"), later, page(""), later, reply(204, ""));
    assertThat(store.create("x", new byte[] {1})).isTrue();
    assertThat(store.exists("x")).isTrue();
    assertThat(store.list("f")).isEmpty();
    store.delete("x");
    assertThat(clock.pauses).hasSize(4).allMatch(pause -> pause.toSeconds() == 2);
  }

  @Test
  void aStoreThatStaysBusyGetsOneMinute() {
    s3.gives(reply(503, error("SlowDown")));
    assertThatThrownBy(() -> store.exists("x"))
        .hasMessageContainingAll("SlowDown", "stayed busy")
        .matches(Outage::explains);
    assertThat(clock.slept()).isEqualTo(Duration.ofMinutes(1));
    assertThat(s3.requests).hasSize(clock.pauses.size() + 1);
  }

  @Test
  void aRefusalIsNotRepeatedAndAStoreThatIsDownFailsSoon() {
    s3.gives(reply(403, error("AccessDenied")));
    assertThatThrownBy(() -> store.exists("x"))
        .hasMessageContaining("AccessDenied")
        .matches(failure -> !Outage.explains(failure));
    assertThat(s3.requests).hasSize(1);
    s3.close();
    assertThatThrownBy(() -> store.exists("x")).hasMessageContaining("refused");
    assertThat(clock.slept()).isBetween(Duration.ofMillis(750), Duration.ofMillis(1500));
  }

  @Test
  void aListingGoesOnPastAnEmptyPage() {
    s3.gives(page("p2", "f/a"), page("p3"), page("", "f/b"));
    assertThat(store.list("f")).containsExactly("a", "b");
    assertThat(s3.targets()).last().asString().contains("continuation-token=p3");
  }

  @Test
  void soDoesTheSearchForAPrefix() {
    s3.gives(page("p2"), page("p3", "f/ab"), page("p2"), page(""));
    assertThat(store.hasPrefix("f", "a")).isTrue();
    assertThat(store.hasPrefix("f", "b")).isFalse();
  }

  @Test
  void aListingThatCannotGoOnIsNotTakenForWhole() {
    s3.gives(reply(200, "<ListBucketResult><IsTruncated>true</IsTruncated></ListBucketResult>"));
    assertThatThrownBy(() -> store.list("f")).hasMessageContaining("cut a listing short");
  }

  @Test
  void folderMarkersAreNoObjects() {
    s3.gives(page("", "_log/", "_log/a", "_log/old_$folder$"));
    assertThat(store.list("_log")).containsExactly("a");
    assertThat(store.walk("")).extracting(Store.Item::name).containsExactly("_log/a");
  }

  @Test
  void aSampleReadsNoMorePagesThanItNeeds() {
    s3.gives(page("p2", "", "a/"), page("p3", "a/b/c", "d", "e"));
    assertThat(store.sample(2)).containsExactly("a/b/c", "d");
    assertThat(s3.requests).hasSize(2);
  }

  @Test
  void aBucketInAnotherRegionIsFollowedThere() {
    s3.gives(
        reply(301, error("PermanentRedirect"), "x-amz-bucket-region", "eu-west-3"), reply(200, ""));
    assertThat(store.create("x", new byte[] {1})).isTrue();
    store.delete("x");
    assertThat(s3.requests).hasSize(3);
    assertThat(s3.lastHeader("Authorization")).contains("/eu-west-3/s3/");
  }

  @Test
  void anEndpointThatDoesNotServeTheBucketIsToldItsRegion() {
    s3.gives(reply(301, error("PermanentRedirect"), "x-amz-bucket-region", "eu-west-3"));
    assertThatThrownBy(() -> store.list("f")).hasMessageContaining("in the region 'eu-west-3'");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"localhost:9000", "127.0.0.1", "ftp://localhost", "http://me:hush@localhost"})
  void aMalformedEndpointIsNamedAndNotQuoted(String url) {
    assertThatThrownBy(() -> storeAt(url))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("'s3.endpoint' is not a usable URL")
        .hasMessageNotContaining("hush");
  }

  @Test
  void aLargePutThatIsRefusedBeforeItsBodyKeepsTheReason() throws IOException {
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      new Thread(() -> refuseAfterTheHeaders(server)).start();
      Store refusing = storeAt("http://127.0.0.1:" + server.getLocalPort());
      assertThatThrownBy(() -> refusing.create("x", new byte[4 << 20]))
          .hasMessageContainingAll("AccessDenied", "Here is why.");
    }
  }

  /** The JDK's server cannot stand in here, since it always invites the body. */
  private static void refuseAfterTheHeaders(ServerSocket server) {
    String body = error("AccessDenied");
    String reply =
        "HTTP/1.1 403 Forbidden\r\nConnection: close\r\nContent-Length: %s\r\n\r\n%s"
            .formatted(body.length(), body);
    while (!server.isClosed()) {
      try (Socket client = server.accept()) {
        BufferedReader in =
            new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8));
        if (in.lines().anyMatch(String::isEmpty)) {
          client.getOutputStream().write(reply.getBytes(UTF_8));
        }
      } catch (IOException closed) {
        // The test has ended.
      }
    }
  }
}
