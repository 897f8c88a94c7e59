package io.authcsher.lake.internal.protocol.asking;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.DeniedException;
import io.authcsher.lake.internal.common.store.Outage;
import io.authcsher.lake.internal.common.store.TestClock;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class PatienceTest {
  final AuthCsherException outage = new AuthCsherException("It is down.", new Outage(null));
  final TestClock clock = new TestClock();
  final Patience patience = new Patience(clock);

  String answerAfter(int minutes) {
    if (clock.slept().toMinutes() < minutes) {
      throw outage;
    }
    return "answer";
  }

  @Test
  void anOutageIsWaitedOutForTenMinutes() {
    assertThatThrownBy(() -> patience.with(() -> answerAfter(11))).isSameAs(outage);
    assertThat(clock.slept()).isEqualTo(Duration.ofMinutes(10));
  }

  @Test
  void anAnswerStartsTheTenMinutesAnew() {
    assertThat(patience.with(() -> answerAfter(9))).isEqualTo("answer");
    patience.renew();
    assertThat(patience.with(() -> answerAfter(18))).isEqualTo("answer");
  }

  @Test
  void aRefusalIsNotWaitedOut() {
    assertThatThrownBy(
            () ->
                patience.with(
                    () -> {
                      throw new DeniedException("There is no grant.");
                    }))
        .isInstanceOf(DeniedException.class);
    assertThat(clock.pauses).isEmpty();
  }
}
