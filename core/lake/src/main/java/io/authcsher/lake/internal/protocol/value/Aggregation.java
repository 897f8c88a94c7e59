package io.authcsher.lake.internal.protocol.value;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.authority.ApplicationDirectory;
import io.authcsher.lake.internal.scheme.parameters.ExactPlanner;
import io.authcsher.lake.internal.scheme.parameters.Planner;

/**
 * One aggregate of the rows of a view. It starts from {@link Total#EMPTY}, and stays exact for as
 * long as every row is a table's own column.
 */
public record Aggregation(ApplicationDirectory directory, Total.Kind kind) {
  /** Returns what one row contributes. */
  public Value partOf(Value row) {
    Aggregates steps = new Aggregates(directory);
    if (!(row instanceof Twins twins) || isReleased(twins.exact())) {
      return steps.partOf(Twins.toCompute(row), kind);
    }
    if (kind == Total.Kind.VARIANCE && twins.exact() instanceof BlockValue) {
      requireKeyForSquares(twins.lineage());
    }
    Value approximate = twins.approximate();
    return new Twins(
        steps.partOf(twins.exact(), kind),
        approximate == null ? null : steps.partOf(approximate, kind));
  }

  public Value merge(Value a, Value b) {
    if (a.lineage() == null || b.lineage() == null) {
      return a.lineage() == null ? b : a;
    }
    if (!(a instanceof Twins left && b instanceof Twins right)) {
      return mergeTotals(Twins.toCompute(a), Twins.toCompute(b));
    }
    return new Twins(
        mergeTotals(left.exact(), right.exact()),
        left.approximate() == null || right.approximate() == null
            ? null
            : mergeTotals(left.approximate(), right.approximate()));
  }

  /** Releases the aggregate. Only a sum keeps its approximate twin, to be added to other sums. */
  public Value finish(Value parts) {
    Aggregates steps = new Aggregates(directory);
    if (!(parts instanceof Twins twins)) {
      return steps.finish((Total) parts, kind);
    }
    return new Twins(
        steps.finish((Total) twins.exact(), kind),
        kind == Total.Kind.SUM && twins.approximate() instanceof Total approximate
            ? steps.finish(approximate, kind)
            : null);
  }

  private Total mergeTotals(Value a, Value b) {
    return new Aggregates(directory).merge((Total) a, (Total) b);
  }

  /** A released exact total is flooded, which leaves no room to add it to another. */
  private static boolean isReleased(Value value) {
    return value instanceof Total total && total.kind() != Total.Kind.PARTIAL;
  }

  private void requireKeyForSquares(Lineage lineage) {
    int limbs = ExactPlanner.limbsFor(1);
    if (directory.publicKey(lineage.application(), lineage.key()).context().limbs() < limbs) {
      throw new InvalidInputException(
          "An exact variance needs a deeper key than the read used. Read with depth=%s, or with precision=approximate."
              .formatted(Planner.depthOf(limbs)));
    }
  }
}
