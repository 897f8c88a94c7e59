package io.authcsher.lake.internal.protocol.value;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.authority.ApplicationDirectory;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Arithmetic between a block and public numbers: one for all its records, or one for each. */
public record PlainOperators(ApplicationDirectory directory) {
  private static final double MAX_FREE_FACTOR = 0x1p20;

  /** The numbers by slot, with zero for NULL and where there is no record. */
  private record Slots(double[] numbers, double @Nullable [] present) {}

  public Value add(Value value, List<? extends @Nullable Number> numbers) {
    BlockValue block = Operators.blocksOf(List.of(value)).get(0);
    Slots slots = slotsOf(block, numbers);
    EncryptedVector sum =
        arithmeticOf(block)
            .run(
                he -> {
                  Operand values =
                      slots.present() == null
                          ? he.load(block.values())
                          : times(he, he.load(block.values()), slots.present());
                  return block.presence() == null
                      ? he.plus(values, slots.numbers())
                      : he.add(values, times(he, he.load(block.presence()), slots.numbers()));
                });
    return Operators.result(
        List.of(block),
        new EncryptedVector(
            sum.bounds().within(Math.min(0, sum.bounds().low()), Math.max(0, sum.bounds().high())),
            sum.ciphertexts()),
        presenceOf(block, slots));
  }

  public Value multiply(Value value, List<? extends @Nullable Number> numbers) {
    BlockValue block = Operators.blocksOf(List.of(value)).get(0);
    Slots slots = slotsOf(block, numbers);
    double first = slots.numbers()[block.live().nextSetBit(0)];
    boolean smallInteger =
        numbers.size() == 1 && first == Math.rint(first) && Math.abs(first) <= MAX_FREE_FACTOR;
    EncryptedVector product =
        arithmeticOf(block)
            .run(
                he ->
                    smallInteger
                        ? he.times(he.load(block.values()), (long) first)
                        : times(he, he.load(block.values()), slots.numbers()));
    return Operators.result(List.of(block), product, presenceOf(block, slots));
  }

  private @Nullable EncryptedVector presenceOf(BlockValue block, Slots slots) {
    double[] present = slots.present();
    EncryptedVector encrypted = block.presence();
    return present == null
        ? encrypted
        : arithmeticOf(block)
            .run(
                he ->
                    encrypted == null
                        ? he.encrypt(present)
                        : times(he, he.load(encrypted), present));
  }

  private static Operand times(Circuit he, Operand a, double[] numbers) {
    return he.times(
        a,
        a.bounds().unit()
            * Bounds.unitFor(Arrays.stream(numbers).map(Math::abs).max().orElseThrow()),
        numbers);
  }

  private ApproximateArithmetic arithmeticOf(BlockValue block) {
    return new ApproximateArithmetic(directory, block.lineage());
  }

  private static Slots slotsOf(BlockValue block, List<? extends @Nullable Number> numbers) {
    int[] live = block.live().stream().toArray();
    if (numbers.size() != 1 && numbers.size() != live.length) {
      throw new InvalidInputException(
          "A block of %s records met %s plain numbers. Give one number, or a clear column of the same row."
              .formatted(live.length, numbers.size()));
    }
    // There are at least two, since a single number would stand for all slots.
    double[] values = new double[Math.max(2, block.live().length())];
    double[] present = new double[values.length];
    for (int record = 0; record < live.length; record++) {
      Number number = numbers.get(numbers.size() == 1 ? 0 : record);
      values[live[record]] = number == null ? 0 : number.doubleValue();
      present[live[record]] = number == null ? 0 : 1;
    }
    if (!Arrays.stream(values).allMatch(Double::isFinite)) {
      throw new InvalidInputException(
          "A plain operand is NaN or infinite. Replace such values with NULL.");
    }
    return new Slots(values, numbers.stream().anyMatch(Objects::isNull) ? present : null);
  }
}
