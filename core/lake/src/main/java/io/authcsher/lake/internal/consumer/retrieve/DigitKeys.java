package io.authcsher.lake.internal.consumer.retrieve;

import io.authcsher.he.Keystream;
import io.authcsher.lake.internal.protocol.wire.Span;
import io.authcsher.lake.internal.scheme.keys.TableKeys;
import io.authcsher.lake.internal.scheme.shares.Stripe;
import io.authcsher.lake.internal.scheme.shares.StripeKeys;
import io.authcsher.lake.internal.table.file.DigitId;
import io.authcsher.lake.internal.table.file.ShareLayout;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The masks and hash keys of one digit of a pass, laid out by slot. */
final class DigitKeys {
  private final List<Span> spans;
  private final List<StripeKeys> keys;
  private final int slots;

  DigitKeys(List<Span> spans, Function<ShareLayout, TableKeys> tableKeys, int slots) {
    Map<List<Object>, StripeKeys> derived = new HashMap<>();
    this.spans = spans;
    this.slots = slots;
    this.keys =
        spans.stream()
            .map(
                span ->
                    derived.computeIfAbsent(
                        List.of(span.file().file(), span.stripe()),
                        absent -> derive(span, tableKeys.apply(span.file()))))
            .toList();
  }

  Masks masks(int row) {
    Masks masks = new Masks(slots);
    for (int i = 0; i < spans.size(); i++) {
      Span span = spans.get(i);
      System.arraycopy(
          keys.get(i).masks(row, span.firstLane(), span.lanes()),
          0,
          masks.words(),
          span.firstSlot(),
          span.lanes());
      Arrays.fill(
          masks.bits(), span.firstSlot(), span.firstSlot() + span.lanes(), (byte) span.bits(row));
    }
    return masks;
  }

  Stripe stripe() {
    return spans.get(0).stripe();
  }

  /** Returns a batched stripe's pair of keys for each row. */
  int[] rowKeys(int repetition) {
    return keys.get(0).hashKeys(repetition, 0, stripe().depth());
  }

  /**
   * Returns a pair of keys for each slot of an unbatched pass. Unused slots get fresh random ones.
   */
  int[] slotKeys(int repetition) {
    int[] pairs = new int[2 * slots];
    if (spans.stream().mapToInt(Span::lanes).sum() < slots) {
      ByteBuffer.wrap(Keystream.secret().fill(new byte[pairs.length * Integer.BYTES]))
          .asIntBuffer()
          .get(pairs);
      int unusedBits = Integer.SIZE - stripe().tags().keyBits();
      Arrays.setAll(pairs, i -> pairs[i] >>> unusedBits);
    }
    for (int i = 0; i < spans.size(); i++) {
      Span span = spans.get(i);
      System.arraycopy(
          keys.get(i).hashKeys(repetition, span.firstLane(), span.lanes()),
          0,
          pairs,
          2 * span.firstSlot(),
          2 * span.lanes());
    }
    return pairs;
  }

  private static StripeKeys derive(Span span, TableKeys table) {
    DigitId id = span.digit().id();
    return new StripeKeys(
        table, span.file().file(), span.file().tagEpoch(), span.stripe(), id.column(), id.digit());
  }
}
