package io.authcsher.lake.internal.consumer.retrieve;

import io.authcsher.he.Fold;
import io.authcsher.lake.internal.protocol.seal.OpenSeal;
import io.authcsher.lake.internal.protocol.wire.PassRequest;
import io.authcsher.lake.internal.protocol.wire.Target;
import io.authcsher.lake.internal.scheme.shares.Stripe;
import io.authcsher.lake.internal.scheme.shares.TagScheme;
import java.util.Arrays;
import java.util.UUID;

/**
 * Folds one digit of a pass in stored order into its seal. In every slot, each residual is the hash
 * of the shares that were served, less the tag that was served.
 */
final class SlotCheck implements Check {
  private final DigitKeys keys;
  private final Fold fold;
  private final UUID seal;
  private final Target target;
  private final int lanes;
  private final Stripe stripe;
  private final int repetitions;
  private final int slots;
  private final int[][] rowKeys;
  private final double[][] keySums;

  SlotCheck(DigitKeys keys, OpenSeal seal, PassRequest request) {
    this.target = request.target();
    this.keys = keys;
    this.seal = seal.id();
    this.fold = seal.fold();
    this.lanes = request.lanes();
    this.stripe = keys.stripe();
    this.repetitions = stripe.tags().repetitions();
    this.slots = target.slots(fold.context());
    this.rowKeys = new int[stripe.tags() == TagScheme.BATCHED ? repetitions : 0][];
    this.keySums = new double[repetitions][];
    Arrays.setAll(rowKeys, keys::rowKeys);
  }

  @Override
  public Masks masks(int row) {
    return keys.masks(row);
  }

  @Override
  public UUID seal() {
    return seal;
  }

  @Override
  public int records(int row) {
    return row < stripe.depth() ? Math.min(lanes, stripe.width(row)) : 0;
  }

  @Override
  public void add(int row, WirePair wire) {
    byte[] pair = wire.bytes();
    if (row >= stripe.depth()) {
      addTag(row, pair);
    } else if (stripe.tags() == TagScheme.BATCHED) {
      addBatched(row, pair);
    } else {
      addUnbatched(pair);
    }
  }

  private void addBatched(int row, byte[] pair) {
    for (int half = 0; half < 2; half++) {
      int position = 2 * row + half;
      fold.add(
          pair,
          half * pair.length / 2,
          Arrays.stream(rowKeys).mapToInt(pairs -> pairs[position]).toArray());
    }
  }

  private void addUnbatched(byte[] pair) {
    double[][] restKeys = new double[repetitions][slots];
    double[][] carryKeys = new double[repetitions][slots];
    for (int repetition = 0; repetition < repetitions; repetition++) {
      int[] pairs = keys.slotKeys(repetition);
      double[] sums = new double[slots];
      for (int slot = 0; slot < slots; slot++) {
        restKeys[repetition][slot] = pairs[2 * slot];
        carryKeys[repetition][slot] = pairs[2 * slot + 1];
        sums[slot] = pairs[2 * slot] + pairs[2 * slot + 1];
      }
      keySums[repetition] = sums;
    }
    fold.add(pair, 0, restKeys);
    fold.add(pair, pair.length / 2, carryKeys);
  }

  private void addTag(int row, byte[] pair) {
    int repetition = row - stripe.depth();
    Masks masks = keys.masks(row);
    int gain = target.isExact() ? 1 : 1 << stripe.gainBits();
    int[] restWeights = new int[repetitions];
    restWeights[repetition] = -gain;
    double[] signs = new double[slots];
    for (int slot = 0; slot < slots; slot++) {
      signs[slot] = -gain * masks.sign(slot);
    }
    double[][] carryWeights = new double[repetitions][];
    carryWeights[repetition] = signs;
    fold.add(pair, 0, restWeights);
    fold.add(pair, pair.length / 2, carryWeights);
    fold.addOffsets(
        repetition, target.isExact() ? exactOffsets(masks) : offsets(repetition, masks, gain));
  }

  private double[] exactOffsets(Masks masks) {
    double[] offsets = new double[slots];
    for (int slot = 0; slot < slots; slot++) {
      offsets[slot] = (double) (-masks.unmasking(slot) % target.modulus());
    }
    return offsets;
  }

  // In CKKS the keeper centres both halves, so the tag is gain * (rest + sign * carry + 1 - pad).

  private double[] offsets(int repetition, Masks masks, int gain) {
    double[] offsets = keySums[repetition];
    if (stripe.tags() == TagScheme.BATCHED) {
      offsets = new double[slots];
      Arrays.fill(offsets, Arrays.stream(rowKeys[repetition]).sum());
    }
    for (int slot = 0; slot < slots; slot++) {
      offsets[slot] = offsets[slot] / 2 - gain + gain * masks.fraction(slot);
    }
    return offsets;
  }
}
