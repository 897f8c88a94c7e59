package io.authcsher.lake.internal.authority.state;

import static io.authcsher.lake.internal.common.store.ScriptedServer.reply;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpHandler;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.crypto.Secret;
import io.authcsher.lake.internal.common.store.ScriptedServer;
import io.authcsher.lake.internal.common.store.TestClock;
import io.authcsher.lake.internal.common.store.Trust;
import java.time.Duration;
import java.util.Base64;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KmsProtectionTest {
  static final HttpHandler DATA_KEY =
      reply(
          200,
          "{\"Plaintext\":\"%s\"}"
              .formatted(Base64.getEncoder().encodeToString(new byte[Secret.BYTES])));

  @AutoClose final ScriptedServer kms = new ScriptedServer();
  final TestClock clock = new TestClock();

  void unlock(String key, String endpoint) {
    new KmsProtection(key, endpoint, "us-west-2", new Trust(null), clock).unlock(new byte[1]);
  }

  static HttpHandler error(String type) {
    return reply(400, "{\"__type\":\"%s\",\"message\":\"Here is why.\"}".formatted(type));
  }

  @ParameterizedTest
  @CsvSource({
    "arn:aws:kms:eu-north-1:111122223333:key/1234, eu-north-1",
    "arn:aws-us-gov:kms:us-gov-east-1:111122223333:key/1234, us-gov-east-1",
    "1234, us-west-2"
  })
  void aKeyIsAskedForInItsOwnRegion(String key, String region) {
    kms.gives(DATA_KEY);
    unlock(key, kms.url());
    assertThat(kms.lastHeader("Authorization")).contains("/" + region + "/kms/");
  }

  @Test
  void throttlingIsWaitedOut() {
    kms.gives(8, error("ThrottlingException")).gives(DATA_KEY);
    unlock("1234", kms.url());
    assertThat(clock.pauses).hasSize(8);
  }

  @Test
  void throttlingThatLastsIsNoMatterOfPermissions() {
    kms.gives(error("ThrottlingException"));
    assertThatThrownBy(() -> unlock("1234", kms.url()))
        .hasMessageContainingAll("too busy", "quota")
        .hasMessageNotContaining("kms:Decrypt");
    assertThat(clock.slept()).isEqualTo(Duration.ofMinutes(1));
  }

  @Test
  void aDenialIsOneAndAServerThatIsDownIsNot() {
    kms.gives(error("AccessDeniedException"));
    assertThatThrownBy(() -> unlock("1234", kms.url()))
        .hasMessageContainingAll("AccessDenied", "kms:Decrypt");
    assertThat(clock.pauses).isEmpty();
    kms.close();
    assertThatThrownBy(() -> unlock("1234", kms.url()))
        .hasMessageContaining("Check the network")
        .hasMessageNotContaining("kms:Decrypt");
  }

  @ParameterizedTest
  @ValueSource(strings = {"localhost", "127.0.0.1:4566", "http://local host"})
  void aMalformedEndpointIsNamed(String endpoint) {
    assertThatThrownBy(() -> unlock("1234", endpoint))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("'kms.endpoint'");
  }
}
