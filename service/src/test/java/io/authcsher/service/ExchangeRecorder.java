package io.authcsher.service;

import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.protocol.wire.Service;
import io.authcsher.service.common.OpenApi;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

/**
 * The script compatibility/record runs this. It records what the services and a consumer send each
 * other.
 */
class ExchangeRecorder extends RecordedExchangeTest {
  @Test
  void record() throws IOException {
    Files.createDirectory(EXCHANGES.getParent());
    // Five rows of one digit make ten ciphertexts, after the stream's header.
    Number sum =
        sumThroughProxies(
            stream ->
                Files.write(
                    LAST_CIPHERTEXT,
                    Arrays.copyOfRange(
                        stream, stream.length - (stream.length - 37) / 10, stream.length)));
    assertThat(sum).isEqualTo(SUM);
    for (Service service : SERVICES.keySet()) {
      seen.add(repeat(new Exchange(service, Role.CONSUMER, OpenApi.ROUTE, "", 0, "")));
    }
    Files.writeString(EXCHANGES, JSON.toJson(seen.stream().distinct().toList()) + "\n");
  }
}
