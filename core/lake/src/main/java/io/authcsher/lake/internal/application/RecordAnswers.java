package io.authcsher.lake.internal.application;

import io.authcsher.he.Context;
import io.authcsher.lake.Answer;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.protocol.value.BlockValue;
import io.authcsher.lake.internal.protocol.value.EncryptedVector;
import io.authcsher.lake.internal.protocol.value.Shape;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Decrypts the blocks that are opened together. Any record may well be near zero, and so may a
 * whole block, but a column in which no record stands out from the noise is refused.
 */
final class RecordAnswers {
  private record Row(Shape shape, String records, BitSet live) {}

  /** A column's blocks share a shape. Where several of a row do, their order tells them apart. */
  private record Column(Shape shape, int position) {}

  private final Map<Row, Integer> positions = new HashMap<>();
  private final Map<Column, Boolean> showsDigits = new HashMap<>();

  Answer of(BlockValue block, Numbers numbers, boolean asDecimals) {
    Context context = numbers.key().context();
    if (block.live().length() > (block.lineage().exact() ? context.ringSize() : context.slots())) {
      throw Format.VALUE.damaged();
    }
    IntFunction<Estimate> values = numbers.slots(block.values());
    IntFunction<Estimate> presence = presenceOf(block.presence(), numbers);
    List<@Nullable Number> shown = new ArrayList<>();
    double bound = 0;
    boolean anyPresent = false;
    boolean anyDigit = !Numbers.isJudged(block.values());
    for (int slot : block.live().stream().toArray()) {
      if (presence.apply(slot).value().doubleValue() < 0.5) {
        shown.add(null);
        continue;
      }
      Estimate record = values.apply(slot).rounded();
      anyPresent = true;
      anyDigit = anyDigit || !record.isLostIn(record.noise());
      if (asDecimals) {
        shown.add(record.value());
      } else {
        double nearest = record.value().doubleValue();
        shown.add(nearest);
        bound = Math.max(bound, record.errorOf(nearest));
      }
    }
    Column column = columnOf(block);
    if (anyPresent) {
      showsDigits.merge(column, anyDigit, Boolean::logicalOr);
    }
    return new Answer(Answer.Kind.RECORDS, shown, bound);
  }

  void requireDigitsInEveryColumn() {
    if (showsDigits.containsValue(false)) {
      throw new InvalidInputException(
          "Every record of an approximate column is within its error of zero, so no digit of it is"
              + " known. "
              + TotalAnswers.REMEDY);
    }
  }

  private Column columnOf(BlockValue block) {
    Shape shape = block.values().shape();
    return new Column(
        shape, positions.merge(new Row(shape, block.records(), block.live()), 1, Integer::sum));
  }

  private static IntFunction<Estimate> presenceOf(
      @Nullable EncryptedVector presence, Numbers numbers) {
    if (presence == null) {
      return slot -> Estimate.exactly(BigDecimal.ONE);
    }
    IntFunction<Estimate> slots = numbers.slots(presence);
    if (Numbers.isJudged(presence) && slots.apply(0).error() >= 0.5) {
      throw TotalAnswers.uncertainNull();
    }
    return slots;
  }
}
