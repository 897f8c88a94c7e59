package io.authcsher.lake.internal.producer.upkeep;

import io.authcsher.lake.internal.authority.Tags;
import io.authcsher.lake.internal.common.store.Store;
import io.authcsher.lake.internal.producer.TableWriter;
import io.authcsher.lake.internal.producer.commit.Change;
import io.authcsher.lake.internal.producer.files.VerifiedDigits;
import io.authcsher.lake.internal.producer.plan.WritePlan;
import io.authcsher.lake.internal.scheme.keys.Generation;
import io.authcsher.lake.internal.scheme.shares.StripeSharer;
import io.authcsher.lake.internal.table.encoding.Encoding;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.file.ShareFile;
import io.authcsher.lake.internal.table.file.ShareLayout;
import io.authcsher.lake.internal.table.log.Action;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.lake.internal.table.schema.Geometry;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Stores a producer's own records again, once their tags have matched. Each method returns how many
 * files it replaced.
 */
public record Rewriter(TableWriter tables) {
  private static final int FILES_PER_COMMIT = 20_000;

  /** Files that can be merged without changing how a value is stored. */
  private record Kind(Map<Integer, String> partition, Map<Integer, Encoding> encodings) {}

  /**
   * Compacts small and unbatched files into batched stripes, and brings files up to date that lack
   * a column's new bins or still hold a dropped column.
   */
  public int compact(Snapshot table) {
    Predicate<DataFile> outdated =
        file ->
            !file.geometry().isBatched()
                || file.lacksBins(table.schema())
                || file.hasDroppedColumn(table.schema());
    Geometry geometry =
        table.schema().geometry().isBatched() ? table.schema().geometry() : Geometry.DEFAULT;
    Map<Kind, List<DataFile>> kinds =
        ownFiles(
                table, file -> outdated.test(file) || 2 * file.records() < geometry.stripeRecords())
            .stream()
            .collect(
                Collectors.groupingBy(
                    file -> new Kind(file.partition(), file.encodings()),
                    LinkedHashMap::new,
                    Collectors.toList()));
    return replace(
        table,
        kinds.values().stream()
            .filter(files -> files.size() > 1 || outdated.test(files.get(0)))
            .toList(),
        file -> geometry);
  }

  /** Moves files that are under older keys to the current ones, and keeps their layout. */
  public int rekey(Snapshot table) {
    tables.keys().forget();
    int current = tables.keys().current().number();
    return inBatches(
        ownFiles(table, file -> file.generation() < current),
        files -> replace(table, files.stream().map(List::of).toList(), DataFile::geometry));
  }

  /**
   * Gives a new tag epoch to each file whose tags were retired. Its shares and clear columns stay
   * as they are.
   */
  public int retag(Snapshot table) {
    Predicate<Tags> retired = tables.log().registry().retirements().retiredTags();
    return inBatches(
        ownFiles(table, file -> retired.test(file.tags())),
        files -> {
          Change change =
              Change.replacing(files, files.stream().map(file -> retagged(table, file)).toList());
          // This goes in as a further change, whose files are never discarded, since they share
          // objects with the live ones.
          tables.commit(WritePlan.within(table, Action.REWRITE), Change.NONE, parent -> change);
          return files.size();
        });
  }

  private DataFile retagged(Snapshot table, DataFile old) {
    // The epoch is random, so that two attempts never write the same object, and none returns to a
    // retired epoch.
    DataFile file = old.inEpoch(new SecureRandom().nextInt(1, Integer.MAX_VALUE));
    Store store = tables.stores().at(table.location());
    Generation keys = tables.keys().generation(file.generation());
    ShareLayout before = old.layout(table.tableId(), table.schema());
    ShareLayout after = file.layout(table.tableId(), table.schema());
    int[] digits = new int[file.records()];
    store.createFresh(
        after.name(),
        new ShareFile(after, keys.storage())
            .encode(
                (stripe, digit, sink) -> {
                  System.arraycopy(
                      new VerifiedDigits(tables.keys()).digits(store, old, before, stripe, digit),
                      0,
                      digits,
                      stripe.firstRecord(),
                      stripe.records());
                  new StripeSharer(
                          file.keys(keys.forTable(table.tableId()), stripe, digit.id()),
                          stripe,
                          digit.bits())
                      .share(digits, sink);
                }));
    return file;
  }

  private int replace(
      Snapshot table, List<List<DataFile>> groups, Function<DataFile, Geometry> geometry) {
    List<DataFile> removed = groups.stream().flatMap(List::stream).toList();
    List<DataFile> added = new ArrayList<>();
    try {
      for (List<DataFile> files : groups) {
        added.addAll(
            tables.copy(table.table(), files, geometry.apply(files.get(0)), record -> true));
      }
    } catch (RuntimeException e) {
      tables.discard(table.location(), added);
      throw e;
    }
    if (!removed.isEmpty()) {
      tables.commit(WritePlan.within(table, Action.REWRITE), Change.replacing(removed, added));
    }
    return removed.size();
  }

  private List<DataFile> ownFiles(Snapshot table, Predicate<DataFile> test) {
    return table.filesOf(tables.keys().name()).stream().filter(test).toList();
  }

  private static int inBatches(List<DataFile> files, ToIntFunction<List<DataFile>> step) {
    return IntStream.iterate(0, from -> from < files.size(), from -> from + FILES_PER_COMMIT)
        .map(
            from ->
                step.applyAsInt(
                    files.subList(from, Math.min(files.size(), from + FILES_PER_COMMIT))))
        .sum();
  }
}
