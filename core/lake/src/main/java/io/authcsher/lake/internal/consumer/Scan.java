package io.authcsher.lake.internal.consumer;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.internal.common.codec.Iterators;
import io.authcsher.lake.internal.consumer.arrange.Destination;
import io.authcsher.lake.internal.consumer.arrange.GroupKey;
import io.authcsher.lake.internal.consumer.arrange.Pass;
import io.authcsher.lake.internal.consumer.evaluate.Evaluation;
import io.authcsher.lake.internal.protocol.value.BlockValue;
import io.authcsher.lake.internal.protocol.value.EncryptedVector;
import io.authcsher.lake.internal.protocol.value.Lineage;
import io.authcsher.lake.internal.protocol.value.Total;
import io.authcsher.lake.internal.protocol.value.Twins;
import io.authcsher.lake.internal.protocol.value.Value;
import io.authcsher.query.lower.Factor;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One task's rows of the view blocks or sums. Each holds, in the plan's order, a {@link Value} for
 * a protected column, a scalar for a grouped one and a list for any other. They can be opened once
 * the scan has ended or is closed, and never if it failed.
 */
public final class Scan implements AutoCloseable {
  private final ScanPlan plan;
  private final PassPipeline pipeline;
  private final List<Evaluation> evaluations;
  private final List<List<Factor>> measures;
  private final Iterator<PassPipeline.Tally> tallies;
  private boolean exhausted;
  private boolean closed;

  /** Takes an evaluation for each of the plan's parts. */
  Scan(ScanPlan plan, PassPipeline pipeline, List<Evaluation> evaluations, Iterator<Pass> passes) {
    this.plan = plan;
    this.pipeline = pipeline;
    this.evaluations = evaluations;
    this.measures = plan.parts().stream().map(plan::measures).toList();
    this.tallies =
        Iterators.inTurn(
            () -> Iterators.flatten(passes, pass -> pipeline.run(pass, evaluations)),
            () -> pipeline.rest().iterator());
  }

  /** Returns null after the last row. */
  public @Nullable Object @Nullable [] next() {
    if (closed && !exhausted) {
      throw new IllegalStateException("the scan is closed");
    }
    exhausted = exhausted || !guarded(tallies::hasNext);
    if (exhausted) {
      close();
      return null;
    }
    return guarded(() -> rowOf(tallies.next()));
  }

  /** Finishes the pass under way, so that the rows already given can be opened. */
  @Override
  public void close() {
    if (!closed) {
      guarded(
          () -> {
            pipeline.finish();
            return this;
          });
      abandon();
    }
  }

  /** Stops at once. Rows whose seals were not stored yet can never be opened. */
  public void abandon() {
    closed = true;
    pipeline.close();
    evaluations.forEach(Evaluation::close);
  }

  private @Nullable Object[] rowOf(PassPipeline.Tally tally) {
    Destination.Block block = tally.destination instanceof Destination.Block one ? one : null;
    GroupKey key = block != null ? block.key() : ((Destination.Group) tally.destination).key();
    @Nullable Object[] row = new Object[plan.columns().size()];
    for (int at = 0; at < row.length; at++) {
      int column = plan.columns().get(at);
      int grouped = plan.groupBy().indexOf(column);
      row[at] =
          grouped >= 0
              ? key.values()[grouped]
              : plan.encodings().containsKey(column)
                  ? valueOf(column, tally, block)
                  : requireNonNull(block).lists().get(column);
    }
    return row;
  }

  private Value valueOf(int column, PassPipeline.Tally tally, Destination.@Nullable Block block) {
    Value value = null;
    for (int part = 0; part < plan.parts().size(); part++) {
      if (plan.parts().get(part).ciphertexts().containsKey(column)) {
        Value next = valueIn(part, column, tally, block);
        value =
            plan.twins() && plan.parts().get(part).target().isExact()
                ? new Twins(next, value)
                : next;
      }
    }
    return requireNonNull(value);
  }

  private Value valueIn(
      int part, int column, PassPipeline.Tally tally, Destination.@Nullable Block block) {
    Evaluation.Accumulator sums = tally.accumulators.get(part);
    Lineage lineage = plan.lineage(plan.parts().get(part).target(), column, sums.seals());
    int presenceAt = measures.get(part).indexOf(Factor.of(Factor.Kind.PRESENT, column));
    EncryptedVector values =
        sums.take(measures.get(part).indexOf(Factor.of(Factor.Kind.VALUE, column)));
    if (lineage.exact()) {
      values = Fractions.described(values);
    }
    EncryptedVector presence = presenceAt < 0 ? null : sums.take(presenceAt);
    if (block != null) {
      return new BlockValue(lineage, block.records(), block.live(), values, presence);
    }
    return new Total(
        lineage,
        Total.Kind.PARTIAL,
        presence == null ? tally.records : 0,
        summed(values, tally),
        presence == null ? null : summed(presence, tally),
        null);
  }

  private static EncryptedVector summed(EncryptedVector vector, PassPipeline.Tally tally) {
    return new EncryptedVector(
        vector.shape().summed(tally.records, tally.rows), vector.ciphertexts());
  }

  private <T> T guarded(Supplier<T> step) {
    boolean completed = false;
    try {
      T result = PassPipeline.guarded(step);
      completed = true;
      return result;
    } finally {
      if (!completed) {
        abandon();
      }
    }
  }
}
