package io.authcsher.lake.internal.protocol.wire;

import static io.authcsher.lake.internal.common.store.ScriptedServer.reply;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpHandler;
import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.DeniedException;
import io.authcsher.lake.internal.common.store.Outage;
import io.authcsher.lake.internal.common.store.ScriptedServer;
import io.authcsher.lake.internal.common.store.TestClock;
import io.authcsher.lake.internal.common.store.Trust;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReplicasTest {
  static final HttpHandler ANSWER = reply(200, "answer");
  static final String PROBLEM = "{\"detail\":\"Here is why.\"}";

  @AutoClose final ScriptedServer keeper = new ScriptedServer();
  final TestClock clock = new TestClock();

  Replicas at(String urls) {
    return new Replicas(Service.KEEPER, urls, new Trust(null), () -> "token", clock);
  }

  String ask(String urls) {
    return new String(at(urls).fetch("/", null, 99).orElseThrow(), UTF_8);
  }

  @ParameterizedTest
  @ValueSource(ints = {429, 502, 503, 504})
  void pausesDoubleUpToFiveSecondsAndAreRandom(int status) {
    keeper.gives(12, reply(status, PROBLEM)).gives(ANSWER);
    assertThat(ask(keeper.url())).isEqualTo("answer");
    List<Long> millis = clock.pauses.stream().map(Duration::toMillis).toList();
    assertThat(millis).hasSize(12);
    for (int i = 0; i < millis.size(); i++) {
      long most = Math.min(5000, 100L << i);
      assertThat(millis.get(i)).isBetween(most / 2, most);
    }
    assertThat(millis.stream().skip(6).distinct()).hasSizeGreaterThan(1);
  }

  @ParameterizedTest
  @CsvSource({"3, 3", "'Thu, 01 Jan 1970 00:00:02 GMT', 2", "soon, 0", "-4, 0"})
  void retryAfterIsTheShortestPause(String header, long seconds) {
    keeper.gives(reply(503, PROBLEM, "Retry-After", header), ANSWER);
    assertThat(ask(keeper.url())).isEqualTo("answer");
    assertThat(clock.slept().toMillis()).isBetween(1000 * seconds + 50, 1000 * seconds + 100);
  }

  @ParameterizedTest
  @CsvSource({"503, 60, Check its log", "429, 300, Add replicas"})
  void theWaitEndsWithItsBudget(int status, long seconds, String remedy) {
    keeper.gives(reply(status, PROBLEM));
    // A pass would start again after an IOException, and so multiply the budget.
    assertThatThrownBy(() -> at(keeper.url()).request("/", new byte[1]))
        .isExactlyInstanceOf(AuthCsherException.class)
        .matches(Outage::explains)
        .hasMessageContainingAll("Here is why.", seconds + " seconds", remedy);
    assertThat(clock.slept()).isEqualTo(Duration.ofSeconds(seconds));
  }

  @Test
  void aPauseBeyondTheBudgetIsNotBegun() {
    keeper.gives(reply(503, PROBLEM, "Retry-After", "3600"));
    assertThatThrownBy(() -> ask(keeper.url())).hasMessageContaining("unavailable");
    assertThat(keeper.requests).hasSize(1);
    assertThat(clock.pauses).isEmpty();
  }

  @Test
  void anotherReplicaIsAskedWithoutAPause() {
    keeper.gives(reply(503, PROBLEM, "Retry-After", "30"));
    try (ScriptedServer other = new ScriptedServer().gives(ANSWER)) {
      for (int turn = 0; turn < 4; turn++) {
        assertThat(ask(keeper.url() + "," + other.url())).isEqualTo("answer");
      }
    }
    assertThat(keeper.requests).hasSizeLessThan(2);
    assertThat(clock.pauses).isEmpty();
  }

  @Test
  void aReplicaThatFailedIsAvoidedForTenSeconds() {
    keeper.gives(reply(503, PROBLEM), ANSWER);
    try (ScriptedServer other = new ScriptedServer().gives(ANSWER)) {
      String both = keeper.url() + "," + other.url();
      Runnable aTurnEach = () -> assertThat(ask(both) + ask(both)).isEqualTo("answeranswer");
      aTurnEach.run();
      clock.advance(Duration.ofMillis(9_999));
      aTurnEach.run();
      assertThat(keeper.requests).hasSize(1);
      clock.advance(Duration.ofMillis(1));
      aTurnEach.run();
      assertThat(keeper.requests).hasSize(2);
    }
  }

  @Test
  void aBrokenServiceIsNotAskedAgainButItsReplicasAre() {
    keeper.gives(reply(Routes.BROKEN, PROBLEM));
    assertThatThrownBy(() -> ask(keeper.url()))
        .hasMessageContaining("Here is why.")
        .matches(failure -> !Outage.explains(failure));
    assertThat(keeper.requests).hasSize(1);
    try (ScriptedServer other = new ScriptedServer().gives(reply(Routes.BROKEN, PROBLEM), ANSWER)) {
      assertThatThrownBy(() -> ask(keeper.url() + "," + other.url()))
          .hasMessageContaining("Here is why.");
      assertThat(ask(keeper.url() + "," + other.url())).isEqualTo("answer");
    }
    assertThat(clock.pauses).isEmpty();
  }

  @Test
  void aReplyThatBreaksOffIsAskedForAgain() {
    keeper.gives(exchange -> ScriptedServer.send(exchange, 200, "ans", 6), ANSWER);
    assertThat(ask(keeper.url())).isEqualTo("answer");
  }

  @Test
  void aDenialIsFinalAndAServiceThatIsNotRunningFailsSoon() {
    keeper.gives(reply(403, PROBLEM));
    assertThatThrownBy(() -> ask(keeper.url())).isInstanceOf(DeniedException.class);
    assertThat(clock.pauses).isEmpty();
    keeper.close();
    assertThatThrownBy(() -> ask(keeper.url()))
        .hasMessageContaining("authcsher serve keeper")
        .matches(Outage::explains);
    assertThat(clock.slept()).isBetween(Duration.ofMillis(750), Duration.ofMillis(1500));
  }
}
