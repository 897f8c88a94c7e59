package io.authcsher.lake.internal.consumer.arrange;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.internal.common.codec.Iterators;
import io.authcsher.lake.internal.protocol.wire.PassRequest;
import io.authcsher.lake.internal.protocol.wire.Run;
import io.authcsher.lake.internal.scheme.shares.Stripe;
import io.authcsher.lake.internal.table.file.DataFile;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Cuts files into passes in their stored order, and leaves out any pass that would hold no selected
 * record.
 *
 * @param digits the most digits that a pass will be asked for
 * @param summed true if rows are added up by group, and false if each gives blocks
 */
public record StoredOrder(Wanted wanted, int slots, int digits, boolean summed) {
  private record Pick(Selection selection, int record) {
    int rank() {
      return selection.ranks().getOrDefault(record, 0);
    }
  }

  /** Batched files come first. Picked records come in the order of their keys. */
  public Iterator<Pass> passes(List<DataFile> files, Selector selector) {
    Map<Boolean, List<DataFile>> byOrder =
        files.stream()
            .sorted(Comparator.comparing(file -> !file.geometry().isBatched()))
            .collect(
                Collectors.partitioningBy(
                    file -> wanted.picks() == null || file.geometry().isBatched()));
    Gatherer gatherer =
        new Gatherer(
            wanted, Math.min(slots, PassRequest.MAX_GATHERED / Math.max(1, digits)), summed);
    return Iterators.inTurn(
        () ->
            Iterators.flatten(
                requireNonNull(byOrder.get(true)).iterator(),
                file ->
                    file.geometry().isBatched()
                        ? stripesOf(selector.select(file))
                        : gatherer.addAll(selector.select(file))),
        () ->
            Iterators.flatten(
                picksOf(requireNonNull(byOrder.get(false)), selector).iterator(),
                pick -> gatherer.add(pick.selection(), pick.record(), 1)),
        gatherer::flush);
  }

  private static List<Pick> picksOf(List<DataFile> files, Selector selector) {
    return files.stream()
        .map(file -> selector.select(file).compacted())
        .flatMap(chosen -> chosen.records().stream().mapToObj(record -> new Pick(chosen, record)))
        .sorted(Comparator.comparingInt(Pick::rank))
        .toList();
  }

  private Iterator<Pass> stripesOf(Selection selection) {
    return Iterators.flatten(
        selection.file().stripes().iterator(), stripe -> passesOf(selection, stripe));
  }

  /** A batched stripe is read a ciphertext's worth of lanes at a time. */
  private Iterator<Pass> passesOf(Selection selection, Stripe stripe) {
    return IntStream.iterate(0, first -> first < stripe.lanes(), first -> first + slots)
        .mapToObj(
            first -> new Run(0, stripe.index(), first, Math.min(slots, stripe.lanes() - first)))
        .filter(
            run ->
                IntStream.range(0, stripe.depth())
                    .anyMatch(row -> selectsAny(selection, stripe, run, row)))
        .<Pass>map(
            run ->
                new StoredPass(
                    List.of(selection.file()),
                    List.of(run),
                    row -> groupsOf(selection, stripe, run, row),
                    summed))
        .iterator();
  }

  private static boolean selectsAny(Selection selection, Stripe stripe, Run run, int row) {
    int start = stripe.firstRecord() + row * stripe.lanes();
    int next = selection.records().nextSetBit(start + run.firstLane());
    return next >= 0 && next < start + Math.min(stripe.width(row), run.firstLane() + run.lanes());
  }

  private List<RowGroups.Group> groupsOf(Selection selection, Stripe stripe, Run run, int row) {
    RowGroups groups = new RowGroups(wanted);
    groups.addRun(
        0,
        selection,
        stripe.firstRecord() + row * stripe.lanes() + run.firstLane(),
        Math.max(0, Math.min(run.lanes(), stripe.width(row) - run.firstLane())));
    return groups.groups();
  }
}
