package io.authcsher.lake.internal.protocol.wire;

import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.lake.internal.authority.Caller;
import io.authcsher.lake.internal.authority.Party;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.common.signing.Signer;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class CallerTokenTest {
  static final Signer CALLER = Signer.generate("consumer");
  static final Instant NOW = Instant.ofEpochSecond(1_800_000_000);

  static final Signer FORMER = Signer.generate("consumer");

  static Optional<String> verify(String token) {
    Party enrolled =
        new Party(
            new Caller(Role.CONSUMER, "consumer"),
            List.of(FORMER.verifyingKey(), CALLER.verifyingKey()),
            List.of(),
            null,
            false);
    return CallerToken.verify(
            token,
            Service.KEEPER,
            (caller, test) ->
                Optional.of(enrolled).filter(party -> party.caller().equals(caller)).filter(test),
            NOW)
        .map(party -> party.caller().name());
  }

  static String issue(Signer signer, Instant now) {
    return CallerToken.issue(Role.CONSUMER, signer, Service.KEEPER, now);
  }

  @Test
  void onlyACurrentTokenOfAnEnrolledKeyIsAccepted() {
    String token = issue(CALLER, NOW);
    assertThat(verify(token)).contains("consumer");
    assertThat(
            List.of(
                issue(Signer.generate("consumer"), NOW),
                issue(FORMER, NOW),
                issue(new Signer("other", CALLER.key()), NOW),
                CallerToken.issue(Role.KEEPER, CALLER, Service.KEEPER, NOW),
                CallerToken.issue(Role.CONSUMER, CALLER, Service.AUTHORITY, NOW),
                issue(CALLER, NOW.minusSeconds(300)),
                issue(CALLER, NOW.plusSeconds(3600)),
                token.substring(0, token.lastIndexOf('.') + 1),
                token.replaceFirst("\\..*\\.", ".e30."),
                token + "!",
                ""))
        .allSatisfy(bad -> assertThat(verify(bad)).isEmpty());
  }
}
