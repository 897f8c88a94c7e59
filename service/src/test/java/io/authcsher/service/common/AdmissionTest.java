package io.authcsher.service.common;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class AdmissionTest {
  @Test
  void aBodyMustArriveWithinTwoMinutes() throws IOException {
    assertThat(readAByteAMillisecond(120_000)).hasSize(120_000);
    assertThatThrownBy(() -> readAByteAMillisecond(120_001)).hasMessageContaining("two minutes");
  }

  private static byte[] readAByteAMillisecond(int length) throws IOException {
    ByteArrayInputStream body = new ByteArrayInputStream(new byte[length]);
    return Admission.read(body, length, () -> Instant.ofEpochMilli(length - body.available()));
  }
}
