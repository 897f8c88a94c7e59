package io.authcsher.lake.internal.consumer;

import static java.util.Objects.requireNonNull;

import io.authcsher.he.Engine;
import io.authcsher.he.PublicKey;
import io.authcsher.lake.internal.authority.Caller;
import io.authcsher.lake.internal.authority.Party;
import io.authcsher.lake.internal.authority.Registry;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.common.codec.Iterators;
import io.authcsher.lake.internal.consumer.arrange.ArrangedPass;
import io.authcsher.lake.internal.consumer.arrange.Batcher;
import io.authcsher.lake.internal.consumer.arrange.Load;
import io.authcsher.lake.internal.consumer.arrange.Pass;
import io.authcsher.lake.internal.consumer.arrange.Records;
import io.authcsher.lake.internal.consumer.arrange.SelectedRecords;
import io.authcsher.lake.internal.consumer.arrange.Selector;
import io.authcsher.lake.internal.consumer.arrange.StoredOrder;
import io.authcsher.lake.internal.consumer.evaluate.ApproximateEvaluation;
import io.authcsher.lake.internal.consumer.evaluate.Columns;
import io.authcsher.lake.internal.consumer.evaluate.Evaluation;
import io.authcsher.lake.internal.consumer.evaluate.ExactEvaluation;
import io.authcsher.lake.internal.consumer.evaluate.Measure;
import io.authcsher.lake.internal.consumer.release.Outbox;
import io.authcsher.lake.internal.consumer.retrieve.Retriever;
import io.authcsher.lake.internal.consumer.retrieve.ScanMeter;
import io.authcsher.lake.internal.protocol.piece.Piece;
import io.authcsher.lake.internal.protocol.seal.Seal;
import io.authcsher.lake.internal.protocol.seal.SealStore;
import io.authcsher.lake.internal.protocol.value.TwinDemand;
import io.authcsher.lake.internal.protocol.wire.Keeper;
import io.authcsher.lake.internal.protocol.wire.Target;
import io.authcsher.lake.internal.scheme.keys.ConsumerKeys;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.lake.internal.table.log.TableLog;
import io.authcsher.lake.internal.table.parquet.ClearReader;
import io.authcsher.lake.internal.table.schema.RecordFilter;
import io.authcsher.lake.internal.table.schema.Table;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The consumer's side. It holds masks and hash keys, and never sees a share or a secret key. */
public record TableReader(
    ConsumerKeys keys,
    Registry registry,
    Keeper keeper,
    SealStore seals,
    Engine engine,
    KeyChooser keyChooser) {

  /** Returns a reader whose seals belong to that run of a job. */
  public TableReader inRun(long run) {
    return new TableReader(
        keys, registry, keeper, new SealStore(seals.store(), registry, run), engine, keyChooser);
  }

  public TableLog log() {
    return new TableLog(registry, keeper::read);
  }

  /**
   * Returns the application that a read is for: the named one, or else the only one that this
   * consumer works for.
   */
  public String application(@Nullable String name) {
    Party consumer = registry.enrolment(new Caller(Role.CONSUMER, keys.signer().name()));
    return registry.applications().resolve(name, consumer::worksFor);
  }

  public Permission permission(@Nullable String application) {
    return new Permission(registry, application(application));
  }

  public ScanPlan plan(
      Snapshot snapshot, List<DataFile> files, ReadOptions options, List<Integer> columns) {
    return plan(snapshot, files, options, columns, column -> TwinDemand.UNKNOWN);
  }

  /** Plans a read for a job whose demand on each column is known. */
  public ScanPlan plan(
      Snapshot snapshot,
      List<DataFile> files,
      ReadOptions options,
      List<Integer> columns,
      IntFunction<TwinDemand> demands) {
    return new ScanPlanner(permission(options.application()))
        .plan(snapshot, files, options, columns, demands);
  }

  /** Plans a fragment that has at most that many records, counting repeats, and that many tasks. */
  public FragmentPlan plan(
      List<TableFragment.Side> sides,
      TableFragment fragment,
      @Nullable String application,
      long records,
      int tasks) {
    return new FragmentPlanner(permission(application), keyChooser)
        .plan(sides, fragment, records, tasks);
  }

  public Scan scan(ScanPlan plan, List<DataFile> files, RecordFilter filter, ScanMeter meter) {
    Columns columns = plan.stored();
    int slots = plan.slots();
    Selector selector = new Selector(plan.wanted(), filter, keeper, keys);
    Load load = plan.load();
    Iterator<Pass> passes;
    if (plan.sums() && plan.parts().stream().allMatch(part -> part.target().isExact())) {
      SelectedRecords records = new SelectedRecords(plan.wanted(), files, selector);
      Batcher batches =
          new Batcher(
              List.of(plan.table().schema()),
              records,
              List.of(),
              List.of(load),
              ArrangedPass.MAX_SEPARATE_GROUPS,
              true);
      passes =
          Iterators.map(batches, batch -> ArrangedPass.byGroup(batch, records::groupOf, slots));
    } else {
      passes =
          new StoredOrder(plan.wanted(), slots, load.digits(), plan.sums()).passes(files, selector);
    }
    return new Scan(
        plan,
        pipeline(List.of(plan.table()), seals.sinkFor(keys.signer()), meter),
        plan.parts().stream()
            .map(
                part ->
                    part.target().isExact()
                        ? exactly(part.target(), columns, plan.exactMeasures(part))
                        : new ApproximateEvaluation(
                            part.target(),
                            keyOf(part.target()),
                            engine,
                            columns,
                            plan.measures(part)))
            .toList(),
        passes);
  }

  public FragmentScan scan(
      FragmentPlan plan, Records records, FragmentScan.Position position, ScanMeter meter) {
    Target target = plan.target();
    Outbox outbox = new Outbox(position.input(), position.task(), position.parts());
    return new FragmentScan(
        plan,
        records,
        position.input(),
        outbox,
        pipeline(
            plan.tables(),
            (seal, sums) ->
                outbox.send(
                    new Piece.Evidence(seal.id(), seals.enclose(keys.signer(), seal, sums))),
            meter),
        target == null ? null : keyOf(target),
        measures -> exactly(requireNonNull(target), plan.columns(), measures));
  }

  /** Returns a reader of those clear and partition columns, which come through the keeper. */
  public ClearReader clearColumns(Table table, DataFile file, List<Integer> columns) {
    return new ClearReader(
        (name, maxBytes) -> keeper.read(table.location(), name, 0, maxBytes),
        table.schema(),
        file,
        columns);
  }

  private Evaluation exactly(Target target, Columns columns, List<Measure> measures) {
    return new ExactEvaluation(
        target,
        keyOf(target),
        () -> registry.applications().relinearizationKey(target.application(), target.key()),
        engine,
        columns,
        measures);
  }

  private PassPipeline pipeline(List<Table> tables, Seal.Sink sink, ScanMeter meter) {
    return new PassPipeline(
        tables.stream()
            .map(table -> new Retriever(table, keeper, keys, registry, engine, sink, meter))
            .toList());
  }

  private PublicKey keyOf(Target target) {
    return registry.applications().publicKey(target.application(), target.key());
  }
}
