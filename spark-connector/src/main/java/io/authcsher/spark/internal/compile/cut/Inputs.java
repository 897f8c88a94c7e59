package io.authcsher.spark.internal.compile.cut;

import io.authcsher.spark.internal.input.Input;
import io.authcsher.spark.internal.read.TableLeaf;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Numbers the inputs of a query's parts, so that one that several need is computed once. */
final class Inputs {
  private final List<Input> inputs = new ArrayList<>();
  private final Map<List<Object>, Integer> numbers = new HashMap<>();

  List<Input> all() {
    return inputs;
  }

  /** Returns the number of each, and adds those that are new. */
  List<Integer> add(List<Input> wanted) {
    List<Integer> found = new ArrayList<>();
    for (Input input : wanted) {
      found.add(
          numbers.computeIfAbsent(
              identityOf(input),
              absent -> {
                inputs.add(input);
                return inputs.size() - 1;
              }));
    }
    return found;
  }

  boolean has(List<Input> wanted) {
    return wanted.stream().map(Inputs::identityOf).allMatch(numbers::containsKey);
  }

  private static List<Object> identityOf(Input input) {
    List<Object> identity =
        new ArrayList<>(TableLeaf.identityOf(input.rows().queryExecution().analyzed()));
    if (input instanceof Input.Protected sums) {
      identity.addAll(List.of(sums.keys(), sums.measures(), sums.perRecord()));
      identity.add(Optional.ofNullable(sums.safeguards()));
    }
    return identity;
  }
}
