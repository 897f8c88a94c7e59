package io.authcsher.lake.internal.consumer;

import static java.util.Objects.requireNonNull;

import io.authcsher.he.MalformedDataException;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.internal.common.codec.Iterators;
import io.authcsher.lake.internal.consumer.arrange.Destination;
import io.authcsher.lake.internal.consumer.arrange.Pass;
import io.authcsher.lake.internal.consumer.arrange.Row;
import io.authcsher.lake.internal.consumer.evaluate.Evaluation;
import io.authcsher.lake.internal.consumer.retrieve.Pairs;
import io.authcsher.lake.internal.consumer.retrieve.Retriever;
import io.authcsher.lake.internal.protocol.wire.DigitBits;
import io.authcsher.lake.internal.table.file.DigitId;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * The engine of every read. It takes passes that were arranged for it, retrieves them, and
 * evaluates each row into the sums that the row belongs to. Its callers decide how those sums are
 * released.
 */
final class PassPipeline implements AutoCloseable {
  // A sum that is given up early is only split in two, so this bounds memory and nothing else.
  private static final int MAX_OPEN_LOOPS = 64;

  /** The sums of one destination, with an accumulator for each evaluation. */
  static final class Tally {
    final Destination destination;
    final List<Evaluation.Accumulator> accumulators;
    long records;
    long rows;

    private Tally(Destination destination, List<Evaluation> evaluations) {
      this.destination = destination;
      this.accumulators = evaluations.stream().map(Evaluation::start).toList();
    }
  }

  private final List<Retriever> sides;
  private final Map<Destination, Tally> open = new LinkedHashMap<>();

  PassPipeline(List<Retriever> sides) {
    this.sides = sides;
  }

  /**
   * Returns the tallies that the pass completes, each of which must be used up before the next is
   * asked for. A tally that stays open must meet the same evaluations in later passes.
   */
  Iterator<Tally> run(Pass pass, List<Evaluation> evaluations) {
    sides.forEach(Retriever::endPass);
    List<Pairs> pairs = evaluations.stream().map(each -> retrieve(pass, each)).toList();
    return Iterators.flatten(
        IntStream.range(0, pass.rows()).mapToObj(pass::row).iterator(),
        row ->
            Iterators.flatten(
                IntStream.range(0, row.slices().size()).iterator(),
                slice -> add(pass, row, slice, evaluations, pairs).iterator()));
  }

  /** Returns the tallies that are still open after the last pass. */
  List<Tally> rest() {
    List<Tally> rest = List.copyOf(open.values());
    open.clear();
    return rest;
  }

  /** Completes the pass under way and writes every seal, so that the sums can be opened. */
  void finish() {
    sides.forEach(Retriever::finish);
  }

  @Override
  public void close() {
    sides.forEach(Retriever::close);
  }

  /** Runs a step of a read, and blames the keeper for a ciphertext that cannot be parsed. */
  static <T> T guarded(Supplier<T> step) {
    try {
      return step.get();
    } catch (MalformedDataException e) {
      throw new IntegrityException(
          "The keeper sent a ciphertext with a word out of range. Check its log and the network,"
              + " and read again.");
    }
  }

  private Pairs retrieve(Pass pass, Evaluation evaluation) {
    Map<DigitId, Integer> digits = evaluation.digits(pass);
    Map<DigitBits, Integer> bits = evaluation.bits(pass);
    return Pairs.joined(
        IntStream.range(0, sides.size())
            .mapToObj(
                side -> sides.get(side).retrieve(pass, side, evaluation.targets(), digits, bits))
            .toList());
  }

  private List<Tally> add(
      Pass pass, Row row, int position, List<Evaluation> evaluations, List<Pairs> pairs) {
    Row.Slice slice = row.slices().get(position);
    List<Tally> done = new ArrayList<>();
    Tally tally = open.get(slice.destination());
    if (tally == null) {
      int loops = evaluations.stream().mapToInt(Evaluation::loopsPerAccumulator).sum();
      if (open.size() * loops >= MAX_OPEN_LOOPS) {
        done.add(requireNonNull(open.remove(open.keySet().iterator().next())));
      }
      tally = new Tally(slice.destination(), evaluations);
      open.put(slice.destination(), tally);
    }
    for (int at = 0; at < evaluations.size(); at++) {
      tally
          .accumulators
          .get(at)
          .add(pass, row, slice.live(), pairs.get(at), position < row.slices().size() - 1);
    }
    tally.records += slice.live().cardinality();
    tally.rows++;
    if (slice.last()) {
      done.add(requireNonNull(open.remove(slice.destination())));
    }
    return done;
  }
}
