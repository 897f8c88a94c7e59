package io.authcsher.spark.internal.compile.cut;

import io.authcsher.query.split.Disclosure;
import io.authcsher.query.split.Excess;
import io.authcsher.spark.internal.input.Input;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Collects what the parts of a query disclose, and what of that its answer does not show. */
final class Explanation {
  private final Set<String> keeper = new LinkedHashSet<>();
  private final Set<String> consumer = new LinkedHashSet<>();
  private final List<String> application =
      new ArrayList<>(
          List.of("It opens these parts, and its Spark runs the rest of the query on them."));
  private final List<Excess> excesses = new ArrayList<>();
  private final List<Excess> ofClearRows = new ArrayList<>();
  private int parts;

  void add(Part part, List<Input> inputs, Parts.Use use) {
    keeper.addAll(part.disclosure().keeper());
    consumer.addAll(part.disclosure().consumer());
    parts++;
    if (part.opensRecords() && !use.shown()) {
      boolean perRecord =
          inputs.stream()
              .anyMatch(input -> input instanceof Input.Protected pass && pass.perRecord());
      application.add(
          "Part %s opens %s, because of %s:"
              .formatted(
                  parts,
                  perRecord ? "records" : "groups that may be single records",
                  use.reason().clause()));
      if (!use.reason().advice().isEmpty()) {
        application.add("  " + use.reason().advice());
      }
    } else {
      application.add("Part %s:".formatted(parts));
    }
    part.disclosure().application().forEach(sentence -> application.add("  " + sentence));
    if (!use.shown()) {
      (part.encrypted() ? excesses : ofClearRows).add(part.excessFor(use.reason()));
    }
    excesses.addAll(part.excesses());
  }

  Disclosure disclosure() {
    return new Disclosure(
        List.copyOf(keeper),
        consumer.isEmpty() ? Disclosure.CLEAR.consumer() : List.copyOf(consumer),
        application);
  }

  /**
   * Returns the excesses with the gravest first, so that a refusal names a consent that is enough
   * for all.
   */
  List<Excess> excesses() {
    return Stream.concat(excesses.stream(), ofClearRows.stream())
        .sorted(Comparator.comparing(Excess::needs).reversed())
        .toList();
  }
}
