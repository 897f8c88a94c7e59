package io.authcsher.lake.internal.consumer.evaluate;

import static java.util.Objects.requireNonNull;

import io.authcsher.he.IntegerSum;
import io.authcsher.he.SwitchKey;
import io.authcsher.lake.internal.common.codec.Iterators;
import io.authcsher.lake.internal.consumer.arrange.Pass;
import io.authcsher.lake.internal.consumer.arrange.Row;
import io.authcsher.lake.internal.consumer.retrieve.Masks;
import io.authcsher.lake.internal.consumer.retrieve.Pairs;
import io.authcsher.lake.internal.consumer.retrieve.WirePair;
import io.authcsher.lake.internal.protocol.wire.DigitBits;
import io.authcsher.lake.internal.table.file.DigitId;
import io.authcsher.query.lower.Factor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Computes one row's comparisons under one prime. It uses the keeper's bits as they arrive, for all
 * thresholds at once, and keeps only the ciphertexts of one couple.
 */
final class RowComparisons implements AutoCloseable {
  /** One comparison's part in a digit's bits. */
  private record Use(
      ComparisonTree tree, StepRunner runner, int firstCouple, Edges edges, int assumedCarry) {}

  /** Gives the row's pairs under this prime. Shares last for the row, and bits for two calls. */
  interface Source {
    /** Returns null if the keeper sends no such digit for the row. */
    Pairs.@Nullable Pair shares(DigitId digit);

    WirePair bits(DigitBits bits, int pair);
  }

  private final IntegerSum.Family family;
  private final int limbs;
  private final Columns columns;
  private final Map<Factor, ComparisonTree> trees;
  private final Map<Factor, StepRunner> runners = new HashMap<>();

  RowComparisons(
      IntegerSum.Family family,
      int limbs,
      Columns columns,
      Map<Factor, ComparisonTree> trees,
      Supplier<SwitchKey> relinearization) {
    this.family = family;
    this.limbs = limbs;
    this.columns = columns;
    this.trees = trees;
    trees.keySet().forEach(factor -> runners.put(factor, new StepRunner(family, relinearization)));
  }

  void add(DigitBits bits, Pass pass, Row row, Source source) {
    List<Pairs.Pair> shares =
        bits.digits().stream().map(source::shares).filter(Objects::nonNull).toList();
    // Where a digit is missing, the keeper sends no bits, and they count as zeros.
    boolean sent = shares.size() == bits.digits().size();
    List<Masks> masks =
        sent ? shares.stream().map(Pairs.Pair::masks).toList() : List.of(new Masks(row.width()));
    List<IntegerSum> carries =
        sent ? shares.stream().map(pair -> pair.wire().doubled(1)).toList() : List.of();
    List<Use> uses = usesOf(bits, pass, row, masks);
    Iterator<IntegerSum> singles =
        Iterators.flatten(
            IntStream.range(0, sent ? bits.pairs() : 0).iterator(),
            pair -> {
              int halves = Math.min(2, bits.ciphertexts() - 2 * pair);
              return IntStream.range(0, halves)
                  .mapToObj(source.bits(bits, pair)::doubled)
                  .toList()
                  .iterator();
            });
    List<IntegerSum> borrow = next(singles, sent ? bits.first() : 0);
    for (int couple = 0; couple < bits.couples(); couple++) {
      List<IntegerSum> ciphertexts = next(singles, sent ? DigitBits.CIPHERTEXTS_PER_COUPLE : 0);
      for (Use use : uses) {
        for (Step.Couple leaf :
            requireNonNull(use.tree().leaves().get(use.firstCouple() + couple))) {
          try (CoupleSum sum = sumOf(leaf, use)) {
            sum.addCouple(ciphertexts, bits.shift(couple));
            if (couple == 0 && !leaf.equal()) {
              sum.addCarries(carries, borrow);
            }
            use.runner().advance(leaf, sum.finish(), use.tree().users());
          }
        }
      }
    }
    uses.stream()
        .filter(use -> use.assumedCarry() == 1)
        .forEach(use -> chooseEdge(use, use.firstCouple() + bits.couples(), carries));
  }

  private void chooseEdge(Use use, int position, List<IntegerSum> carries) {
    for (Step.Couple leaf : requireNonNull(use.tree().leaves().get(position))) {
      try (CoupleSum sum = sumOf(leaf, use)) {
        sum.addNarrowerCarry(carries);
        use.runner().advance(leaf, sum.finish(), use.tree().users());
      }
    }
  }

  private CoupleSum sumOf(Step.Couple leaf, Use use) {
    return new CoupleSum(leaf, use.edges(), new LinearSum(family, limbs));
  }

  /** Hands over a comparison's result, once all of its bits have been added. */
  IntegerSum take(Factor comparison) {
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

  private static List<IntegerSum> next(Iterator<IntegerSum> singles, int count) {
    List<IntegerSum> taken = new ArrayList<>();
    while (taken.size() < count) {
      taken.add(singles.next());
    }
    return taken;
  }
}
