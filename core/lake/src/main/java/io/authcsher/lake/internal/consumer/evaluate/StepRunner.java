package io.authcsher.lake.internal.consumer.evaluate;

import static java.util.Objects.requireNonNull;

import io.authcsher.he.Ciphertext;
import io.authcsher.he.IntegerScheme;
import io.authcsher.he.SwitchKey;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** Computes steps under one prime, each of them once. Closing it frees all their ciphertexts. */
final class StepRunner implements AutoCloseable {
  private final IntegerScheme prime;
  private final Supplier<SwitchKey> relinearization;
  private final Map<Step, Ciphertext> results = new HashMap<>();
  private final Set<Step> advanced = new HashSet<>();

  StepRunner(IntegerScheme prime, Supplier<SwitchKey> relinearization) {
    this.prime = prime;
    this.relinearization = relinearization;
  }

  /** Takes over a step's ciphertext. Every leaf must be given, unless a step above it is. */
  void know(Step step, Ciphertext result) {
    results.put(step, result);
  }

  /**
   * Takes over a step's ciphertext, computes at once all that it completes, and frees every operand
   * that has had its last use. A tree whose leaves come in order then holds few ciphertexts.
   */
  void advance(Step step, Ciphertext result, Map<Step, Set<Step>> users) {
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
  Ciphertext take(Step step) {
    return requireNonNull(results.remove(step));
  }

  Ciphertext resultOf(Step step) {
    Ciphertext result = results.get(step);
    if (result == null) {
      result = compute(step, step.operands().stream().map(this::resultOf).toList());
      results.put(step, result);
    }
    return result;
  }

  @Override
  public void close() {
    results.values().forEach(Ciphertext::close);
  }

  private Ciphertext compute(Step step, List<Ciphertext> operands) {
    if (step instanceof Step.Rescaled) {
      return prime.rescale(operands.get(0));
    }
    int limbs = operands.stream().mapToInt(Ciphertext::limbs).min().orElseThrow();
    Ciphertext result = prime.truncate(operands.get(0), limbs);
    for (Ciphertext operand : operands.subList(1, operands.size())) {
      try (Ciphertext left = result;
          Ciphertext right = prime.truncate(operand, limbs)) {
        result =
            step instanceof Step.Times
                ? prime.multiply(left, right, relinearization.get())
                : left.add(right);
      }
    }
    return result;
  }
}
