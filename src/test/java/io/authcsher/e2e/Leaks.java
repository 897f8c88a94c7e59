package io.authcsher.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.lake.internal.common.crypto.Secret;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

final class Leaks {
  private Leaks() {}

  /** Checks that the content has none of the keys, as bytes, in Base64 or in hex. */
  static void assertNoKeys(byte[] content, List<Secret> keys) {
    String text = new String(content, StandardCharsets.ISO_8859_1);
    for (Secret key : keys) {
      byte[] bytes = key.bytes();
      assertThat(
              Stream.of(
                      new String(bytes, StandardCharsets.ISO_8859_1),
                      Base64.getEncoder().encodeToString(bytes),
                      HexFormat.of().formatHex(bytes))
                  .anyMatch(text::contains))
          .as("a key is in it")
          .isFalse();
    }
  }
}
