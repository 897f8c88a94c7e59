package io.authcsher.lake.internal.protocol.value;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.authority.ApplicationDirectory;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Arithmetic on values, record by record, with SQL's rule that NULL in gives NULL out. */
public record Operators(ApplicationDirectory directory) {
  public Value add(Value first, Value second) {
    Value a = Twins.toCompute(first);
    Value b = Twins.toCompute(second);
    if (a instanceof Total left
        && b instanceof Total right
        && left.kind() == Total.Kind.SUM
        && right.kind() == Total.Kind.SUM) {
      return new Aggregates(directory).merge(left, right);
    }
    List<BlockValue> blocks = blocksOf(List.of(a, b));
    SchemeArithmetic he = SchemeArithmetic.of(directory, lineageOf(blocks));
    return result(
        blocks,
        he.add(
            wherePresent(he, blocks.get(0), blocks.get(1)),
            wherePresent(he, blocks.get(1), blocks.get(0))),
        allPresent(he, blocks));
  }

  public Value subtract(Value a, Value b) {
    return add(a, negate(b));
  }

  public Value negate(Value given) {
    Value value = Twins.toCompute(given);
    if (value instanceof Total total && total.kind() == Total.Kind.SUM) {
      return (total.lineage() == null || total.sum() == null)
          ? total
          : new Total(
              total.lineage(),
              total.kind(),
              total.knownCount(),
              SchemeArithmetic.of(directory, total.lineage()).negate(total.sum()),
              total.encryptedCount(),
              null);
    }
    BlockValue block = blocksOf(List.of(value)).get(0);
    return result(
        List.of(block),
        SchemeArithmetic.of(directory, block.lineage()).negate(block.values()),
        block.presence());
  }

  public Value multiply(Value a, Value b) {
    List<BlockValue> blocks = blocksOf(List.of(a, b));
    SchemeArithmetic he = SchemeArithmetic.of(directory, lineageOf(blocks));
    return result(
        blocks,
        he.multiply(blocks.get(0).values(), blocks.get(1).values()),
        allPresent(he, blocks));
  }

  /** Afterwards unused slots, and those of records with a NULL input, hold zero again. */
  public Value apply(Formula formula, List<Value> inputs) {
    List<BlockValue> blocks = blocksOf(inputs);
    ApproximateArithmetic arithmetic = new ApproximateArithmetic(directory, lineageOf(blocks));
    // After bootstrapping, the errors in unused slots weigh more in a sum than those of records.
    double bias =
        blocks.stream()
            .map(block -> block.values().bounds())
            .mapToDouble(input -> input.noise() > input.error() ? input.noise() / input.error() : 1)
            .max()
            .orElseThrow();
    EncryptedVector presence = allPresent(arithmetic, blocks);
    EncryptedVector values =
        arithmetic.run(
            he -> {
              Operand raw =
                  formula.evaluate(
                      he, blocks.stream().map(block -> he.load(block.values())).toList());
              Operand zeroed =
                  presence != null
                      ? he.multiply(raw, he.load(presence))
                      : withoutIdle(he, raw, blocks.get(0).live());
              Bounds bounds = zeroed.bounds();
              return zeroed.with(
                  new Bounds(
                      bounds.unit(),
                      Math.min(0, raw.bounds().low()),
                      Math.max(0, raw.bounds().high()),
                      bounds.error(),
                      bias * bounds.error(),
                      raw.bounds().truth()));
            });
    return result(blocks, values, presence);
  }

  /** Gives a block new levels by bootstrapping. It keeps its seals. */
  public Value refresh(Value value) {
    BlockValue block = blocksOf(List.of(value)).get(0);
    UnaryOperator<EncryptedVector> refreshed =
        vector ->
            new ApproximateArithmetic(directory, block.lineage())
                .run(he -> he.refresh(he.load(vector)));
    return result(
        List.of(block),
        refreshed.apply(block.values()),
        block.presence() == null ? null : refreshed.apply(block.presence()));
  }

  static List<BlockValue> blocksOf(List<Value> given) {
    List<Value> values = given.stream().map(Twins::toCompute).toList();
    if (values.isEmpty() || !values.stream().allMatch(BlockValue.class::isInstance)) {
      throw new InvalidInputException(
          "This takes columns of blocks. Of aggregates, only two results of he_sum can be added or"
              + " subtracted: compute before aggregating, or after opening.");
    }
    List<BlockValue> blocks = values.stream().map(BlockValue.class::cast).toList();
    if (blocks.stream().map(block -> List.of(block.records(), block.live())).distinct().count()
        > 1) {
      throw new InvalidInputException(
          "The values hold different records. Combine columns of the same row of one read, or"
              + " aggregate each first.");
    }
    return blocks;
  }

  static BlockValue result(
      List<BlockValue> blocks, EncryptedVector values, @Nullable EncryptedVector presence) {
    return new BlockValue(
        lineageOf(blocks), blocks.get(0).records(), blocks.get(0).live(), values, presence);
  }

  private static Operand withoutIdle(Circuit he, Operand raw, BitSet live) {
    double[] correction = new double[raw.ciphertext().context().slots()];
    Arrays.setAll(correction, slot -> live.get(slot) ? 0 : -raw.idle());
    return (raw.idle() == 0 || live.cardinality() == correction.length)
        ? raw
        : he.plus(raw, correction);
  }

  private static EncryptedVector wherePresent(
      SchemeArithmetic he, BlockValue block, BlockValue other) {
    return (other.presence() == null || isSame(block.presence(), other.presence()))
        ? block.values()
        : he.multiply(block.values(), other.presence());
  }

  /** Multiplies in a balanced tree, and each distinct presence only once. */
  private static @Nullable EncryptedVector allPresent(
      SchemeArithmetic he, List<BlockValue> blocks) {
    Deque<EncryptedVector> factors = new ArrayDeque<>();
    for (BlockValue block : blocks) {
      if (block.presence() != null
          && factors.stream().noneMatch(factor -> isSame(factor, block.presence()))) {
        factors.add(block.presence());
      }
    }
    while (factors.size() > 1) {
      factors.add(he.multiply(factors.remove(), factors.remove()));
    }
    return factors.peek();
  }

  private static boolean isSame(@Nullable EncryptedVector a, @Nullable EncryptedVector b) {
    return a != null && b != null && Arrays.equals(a.ciphertexts().get(0), b.ciphertexts().get(0));
  }

  private static Lineage lineageOf(List<BlockValue> blocks) {
    return blocks.stream().map(BlockValue::lineage).reduce(Lineage::and).orElseThrow();
  }
}
