package io.authcsher.lake.internal.consumer.evaluate;

import static java.util.Objects.requireNonNull;

import io.authcsher.he.IntegerSum;
import io.authcsher.he.SwitchKey;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** Computes steps under one prime, each of them once. Closing it frees all their ciphertexts. */
final class StepRunner implements AutoCloseable {
  private final IntegerSum.Family family;
  private final Supplier<SwitchKey> relinearization;
  private final Map<Step, IntegerSum> results = new HashMap<>();
  private final Set<Step> advanced = new HashSet<>();

  StepRunner(IntegerSum.Family family, Supplier<SwitchKey> relinearization) {
    this.family = family;
    this.relinearization = relinearization;
  }

  /** Takes over a step's ciphertext. Every leaf must be given, unless a step above it is. */
  void know(Step step, IntegerSum result) {
    results.put(step, result);
  }

  /**
   * Takes over a step's ciphertext, computes at once all that it completes, and frees every operand
   * that has had its last use. A tree whose leaves come in order then holds few ciphertexts.
   */
  void advance(Step step, IntegerSum result, Map<Step, Set<Step>> users) {
    results.put(step, result);
    advanced.add(step);
    for (Step operand : step.operands()) {
      if (advanced.containsAll(requireNonNull(users.get(operand)))) {
        requireNonNull(results.remove(operand)).close();
      }
    }
    for (Step user : users.getOrDefault(step, Set.of())) {
      if (!advanced.contains(user) && advanced.containsAll(user.operands())) {
        advance(user, resultOf(user), users);
      }
    }
  }

  /** Hands over the ciphertext of a step that has been computed. */
  IntegerSum take(Step step) {
    return requireNonNull(results.remove(step));
  }

  IntegerSum resultOf(Step step) {
    IntegerSum result = results.get(step);
    if (result == null) {
      result = compute(step, step.operands().stream().map(this::resultOf).toList());
      results.put(step, result);
    }
    return result;
  }

  @Override
  public void close() {
    results.values().forEach(IntegerSum::close);
  }

  /** A product is relinearised only when a step needs that, so a sum of products pays once. */
  private IntegerSum compute(Step step, List<IntegerSum> operands) {
    if (!(step instanceof Step.Plus)) {
      operands.forEach(operand -> operand.relinearise(relinearization));
    }
    if (step instanceof Step.Rescaled rescaled) {
      return operands.get(0).rescaled(rescaled.primes());
    }
    IntegerSum result =
        family.zero(operands.stream().mapToInt(IntegerSum::limbs).min().orElseThrow());
    if (step instanceof Step.Times) {
      result.addProduct(operands.get(0), operands.get(1), 1);
    } else {
      operands.forEach(operand -> result.add(operand, 1));
    }
    return result;
  }
}
