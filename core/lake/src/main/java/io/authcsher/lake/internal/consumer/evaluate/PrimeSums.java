package io.authcsher.lake.internal.consumer.evaluate;

import static java.util.Objects.requireNonNull;

import io.authcsher.he.Ciphertext;
import io.authcsher.he.IntegerSum;
import io.authcsher.he.SwitchKey;
import io.authcsher.lake.internal.consumer.arrange.Row;
import io.authcsher.lake.internal.consumer.retrieve.Pairs;
import io.authcsher.lake.internal.table.file.DigitId;
import io.authcsher.query.lower.Factor;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One destination's running sums of every measure, under one prime. */
final class PrimeSums implements AutoCloseable {
  /** One factor's terms in one sum that is being reconstructed. */
  private record Use(Factor factor, LinearSum sum, List<Measure.Product> products) {}

  private final PrimePlan plan;
  private final Function<Factor, List<DigitId>> digitsOf;
  private final Supplier<SwitchKey> relinearization;
  private final Map<Integer, LinearSum> linear = new HashMap<>();
  private final Map<Integer, IntegerSum> products = new HashMap<>();
  private final Map<Step, LinearSum> leaves = new HashMap<>();
  private final Map<DigitId, List<Use>> uses = new HashMap<>();

  PrimeSums(
      PrimePlan plan,
      Function<Factor, List<DigitId>> digitsOf,
      Supplier<SwitchKey> relinearization) {
    this.plan = plan;
    this.digitsOf = digitsOf;
    this.relinearization = relinearization;
  }

  void startRow(Row row, BitSet live) {
    uses.clear();
    plan.schedules()
        .forEach(
            (at, schedule) -> {
              if (schedule.linear() != null) {
                register(schedule.linear(), linear.computeIfAbsent(at, absent -> plan.newSum()));
              }
            });
    for (Step.Linear leaf : plan.leaves()) {
      LinearSum sum = leaves.computeIfAbsent(leaf, absent -> plan.newSum());
      register(leaf, sum);
      addClearTerms(leaf, sum, row, live);
    }
  }

  /** Adds one digit of the row to every sum that has it. */
  void add(
      DigitId digit,
      Function<Factor, DigitWeights> weights,
      Row row,
      BitSet live,
      Pairs.@Nullable Pair pair) {
    for (Use use : uses.getOrDefault(digit, List.of())) {
      weights
          .apply(use.factor())
          .addTo(
              use.sum(),
              pair,
              row.filesOf(digit.column()),
              live,
              SlotWeights.of(use.products(), row, plan.family().prime()));
    }
  }

  void endRow(RowComparisons comparisons) {
    try (StepRunner runner = new StepRunner(plan.family(), relinearization)) {
      leaves.forEach((leaf, sum) -> runner.know(leaf, sum.finish()));
      leaves.clear();
      plan.schedules().values().stream()
          .flatMap(schedule -> schedule.whole().comparisons())
          .distinct()
          .forEach(step -> runner.know(step, comparisons.take(step.factor())));
      plan.schedules()
          .forEach(
              (at, schedule) -> {
                if (schedule.products() != null) {
                  IntegerSum product = runner.resultOf(schedule.products());
                  products
                      .computeIfAbsent(at, absent -> plan.family().zero(product.limbs()))
                      .add(product, 1);
                }
              });
    }
  }

  /** Returns the known factor by which the slots of a measure's sum differ from the true ones. */
  long factorOf(int measure) {
    return plan.factors().of(requireNonNull(plan.schedules().get(measure)).whole());
  }

  /** Ends a measure. The products of all its rows are relinearised here, together. */
  byte[] take(int measure) {
    Schedule schedule = requireNonNull(plan.schedules().get(measure));
    try (StepRunner runner = new StepRunner(plan.family(), relinearization)) {
      if (schedule.linear() != null) {
        runner.know(schedule.linear(), requireNonNull(linear.remove(measure)).finish());
      }
      if (schedule.products() != null) {
        runner.know(schedule.products(), requireNonNull(products.remove(measure)));
      }
      IntegerSum whole = runner.resultOf(schedule.whole());
      whole.relinearise(relinearization);
      try (Ciphertext result = whole.finish()) {
        return result.toBytes();
      }
    }
  }

  /** Returns true once every measure has been taken. */
  boolean isEmpty() {
    return linear.isEmpty() && products.isEmpty();
  }

  @Override
  public void close() {
    linear.values().forEach(LinearSum::close);
    leaves.values().forEach(LinearSum::close);
    products.values().forEach(IntegerSum::close);
  }

  /** Adds the terms that have no protected factor. They occur as the weights of a comparison. */
  private void addClearTerms(Step.Linear leaf, LinearSum sum, Row row, BitSet live) {
    List<Measure.Product> terms =
        leaf.products().stream().filter(product -> product.factors().isEmpty()).toList();
    if (!terms.isEmpty()) {
      SlotWeights weights = SlotWeights.of(terms, row, sum.prime());
      live.stream().forEach(slot -> sum.addOffset(slot, weights.at(slot)));
    }
  }

  private void register(Step.Linear step, LinearSum sum) {
    step.products().stream()
        .filter(product -> !product.factors().isEmpty())
        .collect(Collectors.groupingBy(product -> product.factors().get(0)))
        .forEach(
            (factor, terms) -> {
              for (DigitId digit : digitsOf.apply(factor)) {
                uses.computeIfAbsent(digit, absent -> new ArrayList<>())
                    .add(new Use(factor, sum, terms));
              }
            });
  }
}
