package io.authcsher.lake.internal.protocol.piece;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class KeyTableTest {
  /** A text of four bytes is as long as a number, and so is held whole too. */
  @Test
  void equalKeysAndNoOthersShareANumber() {
    KeyTable table = new KeyTable();
    Map<ByteBuffer, Integer> expected = new HashMap<>();
    Random random = new Random(1);
    for (int at = 0; at < 50_000; at++) {
      KeyBytes key = new KeyBytes();
      for (int columns = random.nextInt(3); columns > 0; columns--) {
        switch (random.nextInt(3)) {
          case 0 -> key.putNull();
          case 1 -> key.putLong((long) (random.nextInt(200) - 100) << random.nextInt(Long.SIZE));
          default -> key.putBytes(new byte[random.nextInt(12)]);
        }
      }
      int number = at % 2 == 0 ? table.numberOf(key) : table.numberOf(key.view());
      assertThat(number).isEqualTo(expected.computeIfAbsent(key.view(), absent -> expected.size()));
      assertThat(table.key(number)).isEqualTo(key.view());
    }
  }
}
