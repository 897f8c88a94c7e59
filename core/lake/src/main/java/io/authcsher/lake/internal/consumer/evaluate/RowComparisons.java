package io.authcsher.lake.internal.consumer.evaluate;

import static java.util.Objects.requireNonNull;

import io.authcsher.he.Ciphertext;
import io.authcsher.he.IntegerScheme;
import io.authcsher.he.Reconstruction;
import io.authcsher.he.SwitchKey;
import io.authcsher.lake.internal.common.codec.Iterators;
import io.authcsher.lake.internal.consumer.arrange.Pass;
import io.authcsher.lake.internal.consumer.arrange.Row;
import io.authcsher.lake.internal.consumer.retrieve.Masks;
import io.authcsher.lake.internal.consumer.retrieve.Pairs;
import io.authcsher.lake.internal.protocol.wire.DigitBits;
import io.authcsher.lake.internal.protocol.wire.Target;
import io.authcsher.lake.internal.table.file.DigitId;
import io.authcsher.query.lower.Factor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntBinaryOperator;
import java.util.function.IntToLongFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Computes one row's comparisons under one prime. It uses the keeper's bits as they arrive, for all
 * thresholds at once, and keeps only the ciphertexts of one couple.
 */
final class RowComparisons implements AutoCloseable {
  /** A pair whose first half is zero, so that a reconstruction weights the second half alone. */
  private record Single(byte[] pair) {
    static Single of(byte[] pair, int half) {
      byte[] single = new byte[pair.length];
      System.arraycopy(pair, half * pair.length / 2, single, pair.length / 2, pair.length / 2);
      return new Single(single);
    }
  }

  /** One comparison's part in a digit's bits. */
  private record Use(
      ComparisonTree tree, StepRunner runner, int firstCouple, Edges edges, int assumedCarry) {}

  /** Gives the row's pairs under this prime. Each is valid until the next is asked for. */
  interface Source {
    /** Returns null if the keeper sends no such digit for the row. */
    Pairs.@Nullable Pair shares(DigitId digit);

    byte[] bits(DigitBits bits, int pair);
  }

  private final Target target;
  private final IntegerScheme prime;
  private final Loops loops;
  private final Columns columns;
  private final Map<Factor, ComparisonTree> trees;
  private final Map<Factor, StepRunner> runners = new HashMap<>();

  RowComparisons(
      Target target,
      Loops loops,
      Columns columns,
      Map<Factor, ComparisonTree> trees,
      Supplier<SwitchKey> relinearization) {
    this.target = target;
    this.prime = new IntegerScheme(target.modulus());
    this.loops = loops;
    this.columns = columns;
    this.trees = trees;
    trees.keySet().forEach(factor -> runners.put(factor, new StepRunner(prime, relinearization)));
  }

  void add(DigitBits bits, Pass pass, Row row, Source source) {
    List<Pairs.Pair> shares =
        bits.digits().stream().map(source::shares).filter(Objects::nonNull).toList();
    // Where a digit is missing, the keeper sends no bits, and they count as zeros.
    boolean sent = shares.size() == bits.digits().size();
    List<Masks> masks =
        sent ? shares.stream().map(Pairs.Pair::masks).toList() : List.of(new Masks(row.width()));
    List<Single> carries =
        sent ? shares.stream().map(pair -> Single.of(pair.bytes(), 1)).toList() : List.of();
    List<Use> uses = usesOf(bits, pass, row, masks);
    Iterator<Single> singles =
        Iterators.flatten(
            IntStream.range(0, sent ? bits.pairs() : 0).iterator(),
            pair -> {
              byte[] bytes = source.bits(bits, pair);
              return List.of(Single.of(bytes, 0), Single.of(bytes, 1)).iterator();
            });
    List<Single> borrow = next(singles, sent ? bits.first() : 0);
    for (int couple = 0; couple < bits.couples(); couple++) {
      List<Single> ciphertexts = next(singles, sent ? DigitBits.CIPHERTEXTS_PER_COUPLE : 0);
      for (Use use : uses) {
        for (Step.Couple leaf :
            requireNonNull(use.tree().leaves().get(use.firstCouple() + couple))) {
          Leaf sum = new Leaf(leaf, use.edges());
          sum.addCouple(ciphertexts, bits.shift(couple));
          if (couple == 0 && !leaf.equal()) {
            sum.addCarries(carries, borrow);
          }
          use.runner().advance(leaf, sum.finish(), use.tree().users());
        }
      }
    }
    uses.stream()
        .filter(use -> use.assumedCarry() == 1)
        .forEach(use -> chooseEdge(use, use.firstCouple() + bits.couples(), carries));
  }

  private void chooseEdge(Use use, int position, List<Single> carries) {
    for (Step.Couple leaf : requireNonNull(use.tree().leaves().get(position))) {
      Leaf sum = new Leaf(leaf, use.edges());
      sum.addNarrowerCarry(carries);
      use.runner().advance(leaf, sum.finish(), use.tree().users());
    }
  }

  /** Hands over a comparison's result, once all of its bits have been added. */
  Ciphertext take(Factor comparison) {
    return requireNonNull(runners.get(comparison))
        .take(requireNonNull(trees.get(comparison)).root());
  }

  @Override
  public void close() {
    runners.values().forEach(StepRunner::close);
  }

  private List<Use> usesOf(DigitBits bits, Pass pass, Row row, List<Masks> masks) {
    List<Use> uses = new ArrayList<>();
    trees.forEach(
        (factor, tree) -> {
          List<DigitBits> all = columns.bitsOf(factor);
          int digit = all.indexOf(bits);
          if (digit >= 0) {
            long[] thresholds = Thresholds.of(factor, digit, digit == all.size() - 1, pass, row);
            int first = all.stream().limit(digit).mapToInt(DigitBits::couples).sum();
            for (int carry = 0; carry <= (columns.isUneven(factor) ? 1 : 0); carry++) {
              uses.add(
                  new Use(
                      tree,
                      requireNonNull(runners.get(factor)),
                      first + carry * bits.couples(),
                      new Edges(masks, thresholds, carry),
                      carry));
            }
          }
        });
    return uses;
  }

  private static List<Single> next(Iterator<Single> singles, int count) {
    List<Single> taken = new ArrayList<>();
    while (taken.size() < count) {
      taken.add(singles.next());
    }
    return taken;
  }

  /** A leaf's sum of the keeper's ciphertexts, each times a plaintext. */
  private final class Leaf {
    private final Step.Couple step;
    private final Edges edges;
    private final Reconstruction sum = loops.borrow(target);
    private final double[] offsets = new double[loops.slots()];
    private boolean pending;

    Leaf(Step.Couple step, Edges edges) {
      this.step = step;
      this.edges = edges;
    }

    /** Any function of two bits is a sum of 1, the bits and their product, each with a weight. */
    void addCouple(List<Single> ciphertexts, int shift) {
      IntBinaryOperator outcome = (slot, value) -> edges.outcome(slot, shift, value, step.equal());
      addOffsets(slot -> outcome.applyAsInt(slot, 0));
      if (!ciphertexts.isEmpty()) {
        add(ciphertexts.get(0), slot -> outcome.applyAsInt(slot, 2) - outcome.applyAsInt(slot, 0));
        add(ciphertexts.get(1), slot -> outcome.applyAsInt(slot, 1) - outcome.applyAsInt(slot, 0));
        add(
            ciphertexts.get(2),
            slot ->
                outcome.applyAsInt(slot, 3)
                    - outcome.applyAsInt(slot, 2)
                    - outcome.applyAsInt(slot, 1)
                    + outcome.applyAsInt(slot, 0));
      }
    }

    /** The first couple's "less" is added to its digit's as it is, so it takes the corrections. */
    void addCarries(List<Single> carries, List<Single> borrow) {
      addOffsets(edges::correction);
      borrow.forEach(single -> add(single, slot -> 1));
      for (int side = 0; side < carries.size(); side++) {
        int own = side;
        add(carries.get(side), slot -> edges.carryWeight(own, slot, prime));
      }
    }

    /** Here "equal" stands for a carry of 0, and "less" for one of 1. */
    void addNarrowerCarry(List<Single> carries) {
      int sign = step.equal() ? -1 : 1;
      addOffsets(slot -> (step.equal() ? 1 : 0) + sign * edges.narrowerFlip(slot));
      for (int side = 0; side < carries.size(); side++) {
        int own = side;
        add(carries.get(side), slot -> sign * edges.narrowerWeight(own, slot, prime));
      }
    }

    Ciphertext finish() {
      if (pending) {
        sum.add(loops.zeroPair(target), new double[offsets.length], 1, offsets);
      }
      return loops.finish(target, sum);
    }

    private void addOffsets(IntToLongFunction numbers) {
      for (int slot = 0; slot < edges.slots(); slot++) {
        offsets[slot] =
            (double)
                prime.plus(
                    (long) offsets[slot], prime.times(step.weight(), numbers.applyAsLong(slot)));
      }
      pending = true;
    }

    /** The offsets so far go along, since a call of their own would cost as much as this one. */
    private void add(Single single, IntToLongFunction weights) {
      double[] signs = new double[offsets.length];
      for (int slot = 0; slot < edges.slots(); slot++) {
        signs[slot] = (double) prime.times(step.weight(), weights.applyAsLong(slot));
      }
      sum.add(single.pair(), signs, 1, offsets);
      Arrays.fill(offsets, 0);
      pending = false;
    }
  }
}
