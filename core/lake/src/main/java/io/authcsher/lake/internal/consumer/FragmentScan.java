package io.authcsher.lake.internal.consumer;

import static java.util.Objects.requireNonNull;

import io.authcsher.he.NativeLibrary;
import io.authcsher.he.PublicKey;
import io.authcsher.lake.internal.common.codec.Iterators;
import io.authcsher.lake.internal.consumer.arrange.ArrangedPass;
import io.authcsher.lake.internal.consumer.arrange.Batch;
import io.authcsher.lake.internal.consumer.arrange.Batcher;
import io.authcsher.lake.internal.consumer.arrange.Destination;
import io.authcsher.lake.internal.consumer.arrange.Packing;
import io.authcsher.lake.internal.consumer.arrange.Pass;
import io.authcsher.lake.internal.consumer.arrange.Records;
import io.authcsher.lake.internal.consumer.evaluate.Evaluation;
import io.authcsher.lake.internal.consumer.evaluate.Measure;
import io.authcsher.lake.internal.consumer.release.BlindedBatch;
import io.authcsher.lake.internal.consumer.release.Outbox;
import io.authcsher.lake.internal.scheme.parameters.Planner;
import io.authcsher.lake.internal.table.schema.Table;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One task of a {@link FragmentPlan}. It gives blinded sums, their groups and its seals, all as
 * pieces for the mergers. Nothing is stored, so a task that fails leaves nothing behind.
 */
public final class FragmentScan implements AutoCloseable {
  /** Says where a task stands in its job. */
  public record Position(int input, int task, int parts) {}

  private final FragmentPlan plan;
  private final int input;
  private final Outbox outbox;
  private final PassPipeline pipeline;
  private final @Nullable PublicKey key;
  private final Function<List<Measure>, Evaluation> evaluations;
  private final Iterator<Outbox.Parcel> parcels;
  private @Nullable Evaluation evaluation;

  FragmentScan(
      FragmentPlan plan,
      Records records,
      int input,
      Outbox outbox,
      PassPipeline pipeline,
      @Nullable PublicKey key,
      Function<List<Measure>, Evaluation> evaluations) {
    this.plan = plan;
    this.input = input;
    this.outbox = outbox;
    this.pipeline = pipeline;
    this.key = key;
    this.evaluations = evaluations;
    Batcher batches =
        new Batcher(
            plan.tables().stream().map(Table::schema).toList(),
            records,
            plan.inputs(),
            IntStream.range(0, plan.tables().size()).mapToObj(plan::load).toList(),
            BlindedBatch.maxGroups(plan.measures()),
            plan.listing().merged());
    this.parcels = Iterators.inTurn(() -> Iterators.flatten(batches, this::run), this::finish);
  }

  /** Returns null after the last. */
  public Outbox.@Nullable Parcel next() {
    return PassPipeline.guarded(parcels::hasNext) ? parcels.next() : null;
  }

  @Override
  public void close() {
    pipeline.close();
    if (evaluation != null) {
      evaluation.close();
    }
    // Smaller ciphertexts leave too little behind to be worth faulting its pages in again.
    if (key != null && key.context().ringBits() > Planner.MIN_RING_BITS) {
      NativeLibrary.returnFreeMemory();
    }
  }

  private Iterator<Outbox.Parcel> run(Batch batch) {
    int slots = key == null ? Batcher.MAX_ENTRIES : key.context().ringSize();
    Packing packing = new Packing(batch.groupSizes(), slots);
    BlindedBatch blinded = new BlindedBatch(input, plan.listing(), plan.measures(), batch, packing);
    return Iterators.inTurn(
        () -> {
          if (key == null) {
            return Collections.emptyIterator();
          }
          Pass pass = ArrangedPass.packed(batch, packing, slots);
          return Iterators.flatten(plan.chunks().iterator(), chunk -> run(pass, chunk, blinded));
        },
        () -> {
          outbox.sendGroups(batch, blinded, plan.listing().merged());
          return outbox.drain();
        });
  }

  private Iterator<Outbox.Parcel> run(Pass pass, List<Integer> chunk, BlindedBatch blinded) {
    if (evaluation == null || plan.chunks().size() > 1) {
      if (evaluation != null) {
        evaluation.close();
      }
      evaluation = evaluations.apply(plan.measuresOf(chunk));
    }
    return Iterators.flatten(
        pipeline.run(pass, List.of(evaluation)),
        tally ->
            Iterators.flatten(
                IntStream.range(0, chunk.size()).iterator(),
                at -> {
                  Evaluation.Accumulator sums = tally.accumulators.get(0);
                  outbox.send(
                      blinded.release(
                          requireNonNull(key),
                          (Destination.Slots) tally.destination,
                          chunk.get(at),
                          sums.take(at),
                          sums.seals()));
                  return outbox.drain();
                }));
  }

  private Iterator<Outbox.Parcel> finish() {
    pipeline.finish();
    return outbox.drain();
  }
}
