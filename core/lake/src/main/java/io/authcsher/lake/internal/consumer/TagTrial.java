package io.authcsher.lake.internal.consumer;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.Origin;
import io.authcsher.lake.Rule;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.authority.KeyInfo;
import io.authcsher.lake.internal.common.codec.Iterators;
import io.authcsher.lake.internal.common.crypto.RandomIds;
import io.authcsher.lake.internal.common.signing.Signer;
import io.authcsher.lake.internal.consumer.arrange.Pass;
import io.authcsher.lake.internal.consumer.arrange.Selector;
import io.authcsher.lake.internal.consumer.arrange.StoredOrder;
import io.authcsher.lake.internal.consumer.arrange.Wanted;
import io.authcsher.lake.internal.consumer.retrieve.Pairs;
import io.authcsher.lake.internal.consumer.retrieve.Retriever;
import io.authcsher.lake.internal.consumer.retrieve.ScanMeter;
import io.authcsher.lake.internal.protocol.result.ResultRows;
import io.authcsher.lake.internal.protocol.result.RowPieces;
import io.authcsher.lake.internal.protocol.result.SignedResult;
import io.authcsher.lake.internal.protocol.seal.Seal;
import io.authcsher.lake.internal.protocol.seal.SealStore;
import io.authcsher.lake.internal.protocol.value.Lineage;
import io.authcsher.lake.internal.protocol.value.Total;
import io.authcsher.lake.internal.protocol.wire.Target;
import io.authcsher.lake.internal.scheme.parameters.ExactPlanner;
import io.authcsher.lake.internal.scheme.parameters.Planner;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.file.DigitId;
import io.authcsher.lake.internal.table.file.ShareLayout;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.lake.internal.table.schema.RecordFilter;
import java.time.Instant;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Has the keeper serve every digit of one producer's files, and keeps only the seals. The verdict
 * on them is an ordinary one, so a failure is final, but it retires no other producer's tags.
 */
public record TagTrial(TableReader reader, String application) {
  // A tag can exceed one prime, and an error that is a multiple of that one would pass under it.
  private static final int PRIMES = 2;
  private static final int DIGITS_PER_PASS = 16;

  /** Returns a result of one row: the producer, how many files were served, and their records. */
  public SignedResult run(Snapshot table, List<DataFile> files, List<Integer> columns) {
    List<String> producers = files.stream().map(DataFile::producer).distinct().toList();
    if (producers.size() != 1) {
      throw new InvalidInputException(
          "A trace takes some files of one producer. 'authcsher inspect' names the table's"
              + " producers.");
    }
    reader.permission(application).admit(table, files, columns);
    int limbs = ExactPlanner.limbsFor(0);
    int depth = Planner.depthOf(limbs);
    Rule rule =
        reader
            .registry()
            .access()
            .ruleOf(application, producers.get(0), table.head().location(), List.of());
    KeyInfo key =
        rule.equals(Rule.RECORDS)
            ? reader.registry().applications().cheapestKey(application, depth, false)
            : reader.keyChooser().issuedKeyFor(application, depth, Planner.MIN_RING_BITS);
    Signer consumer = reader.keys().signer();
    long run = RandomIds.next().getMostSignificantBits();
    SealStore store = reader.inRun(run).seals();
    boolean kept = false;
    try {
      Set<UUID> seals =
          retrieve(table, files, columns, new Target(application, key.id(), limbs, 0), key, store);
      Total records =
          new Total(
              new Lineage(application, key.id(), true, seals),
              Total.Kind.COUNT,
              files.stream().mapToLong(DataFile::records).sum(),
              null,
              null,
              null);
      Origin origin =
          new Origin(
              RandomIds.next(),
              consumer.name(),
              Instant.now(),
              "a trace of the files of producer " + producers.get(0),
              List.of(Permission.sourceOf(table, files, columns)));
      ResultRows result =
          new ResultRows(
              List.of(
                  new ResultRows.Heading("producer", ValueType.STRING, false),
                  new ResultRows.Heading("files", ValueType.INT, false),
                  new ResultRows.Heading("records", null, false)),
              List.<@Nullable Object[]>of(new Object[] {producers.get(0), files.size(), records}),
              origin.made(),
              null);
      SignedResult pieces = RowPieces.of(consumer, application, origin, result, store);
      kept = true;
      return new SignedResult(
          pieces.size(), pieces.pieces(), pieces.made(), () -> store.deleteRun(run));
    } finally {
      if (!kept) {
        store.deleteRun(run);
      }
    }
  }

  private Set<UUID> retrieve(
      Snapshot table,
      List<DataFile> files,
      List<Integer> columns,
      Target target,
      KeyInfo key,
      SealStore store) {
    Set<UUID> seals = new HashSet<>();
    Seal.Sink stored = store.sinkFor(reader.keys().signer());
    Seal.Sink noting =
        new Seal.Sink() {
          @Override
          public void write(Seal seal, List<byte[]> sums) {
            stored.write(seal, sums);
            seals.add(seal.id());
          }

          @Override
          public UUID newId() {
            return stored.newId();
          }
        };

    List<Target> targets = IntStream.range(0, PRIMES).mapToObj(target::under).toList();
    Wanted all = new Wanted(table.table(), null, List.of(), List.of());
    Iterator<Pass> passes =
        new StoredOrder(all, targets.get(0).slots(key.context()), DIGITS_PER_PASS, true)
            .passes(files, new Selector(all, RecordFilter.ALL, reader.keeper(), reader.keys()));
    try (Retriever retriever =
        new Retriever(
            table.table(),
            reader.keeper(),
            reader.keys(),
            reader.registry(),
            reader.engine(),
            noting,
            new ScanMeter())) {
      while (passes.hasNext()) {
        Pass pass = passes.next();
        Iterators.batches(digitsOf(pass, table, columns), DIGITS_PER_PASS)
            .forEachRemaining(digits -> fold(retriever, pass, targets, digits));
      }
      retriever.finish();
    }
    return seals;
  }

  /** Retrieves a pass only to end it, which folds all of its rows into the seals. */
  private static void fold(
      Retriever retriever, Pass pass, List<Target> targets, List<DigitId> digits) {
    PassPipeline.guarded(
        () -> {
          Pairs unused =
              retriever.retrieve(
                  pass,
                  0,
                  targets,
                  digits.stream().collect(Collectors.toMap(id -> id, id -> PRIMES)),
                  Map.of());
          retriever.endPass();
          return unused;
        });
  }

  private static Iterator<DigitId> digitsOf(Pass pass, Snapshot table, List<Integer> columns) {
    return pass.files(0).stream()
        .flatMap(file -> file.layout(table.tableId(), table.schema()).digits().stream())
        .map(ShareLayout.Digit::id)
        .filter(id -> columns.contains(id.column()))
        .distinct()
        .iterator();
  }
}
