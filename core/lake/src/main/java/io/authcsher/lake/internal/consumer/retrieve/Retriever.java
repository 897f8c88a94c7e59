package io.authcsher.lake.internal.consumer.retrieve;

import static java.util.Objects.requireNonNull;

import io.authcsher.he.Engine;
import io.authcsher.he.PublicKey;
import io.authcsher.lake.internal.authority.ApplicationDirectory;
import io.authcsher.lake.internal.authority.Registry;
import io.authcsher.lake.internal.authority.Tags;
import io.authcsher.lake.internal.common.store.Clock;
import io.authcsher.lake.internal.consumer.arrange.ArrangedPass;
import io.authcsher.lake.internal.consumer.arrange.Pass;
import io.authcsher.lake.internal.consumer.arrange.StoredPass;
import io.authcsher.lake.internal.protocol.seal.Claims;
import io.authcsher.lake.internal.protocol.seal.InnerProductSeal;
import io.authcsher.lake.internal.protocol.seal.Seal;
import io.authcsher.lake.internal.protocol.seal.SealWriter;
import io.authcsher.lake.internal.protocol.wire.ArrangedRequest;
import io.authcsher.lake.internal.protocol.wire.Arrangement;
import io.authcsher.lake.internal.protocol.wire.DigitBits;
import io.authcsher.lake.internal.protocol.wire.Keeper;
import io.authcsher.lake.internal.protocol.wire.PassRequest;
import io.authcsher.lake.internal.protocol.wire.Request;
import io.authcsher.lake.internal.protocol.wire.Span;
import io.authcsher.lake.internal.protocol.wire.Target;
import io.authcsher.lake.internal.scheme.keys.ConsumerKeys;
import io.authcsher.lake.internal.scheme.keys.TableKeys;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.file.DigitId;
import io.authcsher.lake.internal.table.file.ShareLayout;
import io.authcsher.lake.internal.table.schema.Table;
import io.authcsher.query.plan.Sides;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;

/**
 * Asks the keeper for one task's passes over one table, and keeps the seals that they are folded
 * into. A seal is written only between passes, when all that it covers is whole.
 */
public final class Retriever implements AutoCloseable {
  private final Table table;
  private final Keeper keeper;
  private final ConsumerKeys keys;
  private final ApplicationDirectory applications;
  private final Clock clock;
  private final Engine engine;
  private final Claims sink;
  private final ScanMeter meter;
  private final Map<Target, SealWriter> slotSeals = new LinkedHashMap<>();
  private final List<InnerProductSeal> productSeals = new ArrayList<>();
  private final List<Retrieval> underWay = new ArrayList<>();

  public Retriever(
      Table table,
      Keeper keeper,
      ConsumerKeys keys,
      Registry registry,
      Engine engine,
      Seal.Sink sink,
      ScanMeter meter) {
    this.table = table;
    this.keeper = keeper;
    this.keys = keys;
    this.applications = registry.applications();
    this.clock = registry.clock();
    this.engine = engine;
    this.sink = new Claims(sink, keys::signer, table.id());
    this.meter = meter;
  }

  /**
   * Starts to retrieve one side of a pass under one scheme. The digits of other sides are ignored.
   *
   * @param targets one for CKKS, or the first few primes of BGV
   * @param allDigits for each digit, in the order of its use, how many of the targets it needs
   * @param allBits the same for the digits that are compared, which only an arranged pass can have
   */
  public Pairs retrieve(
      Pass pass,
      int side,
      List<Target> targets,
      Map<DigitId, Integer> allDigits,
      Map<DigitBits, Integer> allBits) {
    Map<DigitId, Integer> digits = inTable(allDigits, side, id -> id, DigitId::renumbered);
    Map<DigitBits, Integer> bits = inTable(allBits, side, DigitBits::digit, DigitBits::renumbered);
    Pairs pairs = new Pairs();
    if (digits.isEmpty()) {
      return pairs;
    }
    List<DataFile> files = pass.files(side);
    sink.expect(files);
    List<ShareLayout> layouts =
        files.stream().map(file -> file.layout(table.id(), table.schema())).toList();
    Function<ShareLayout, TableKeys> tableKeys = keysOf(files);
    if (pass instanceof ArrangedPass arranged) {
      ArrangedPass.Placed placed = arranged.placed(side);
      ArrangedRequest request =
          ArrangedRequest.of(
              table.location(), targets.get(0), layouts, placed.arrangement(), digits, bits);
      pairs.add(start(request, checksOf(request, tableKeys)), request, side, placed.rows());
      return pairs;
    }
    for (int target = 0; target < Collections.max(digits.values()); target++) {
      int index = target;
      PassRequest request =
          new PassRequest(
              table.location(),
              targets.get(target),
              layouts,
              ((StoredPass) pass).runs(),
              digits.keySet().stream()
                  .filter(id -> requireNonNull(digits.get(id)) > index)
                  .toList(),
              0,
              UUID.randomUUID());
      pairs.add(
          start(request, checksOf(request, tableKeys)),
          request.digits().stream().map(id -> new ArrangedRequest.Channel(id, index)).toList());
    }
    return pairs;
  }

  /** Folds what is left of the pass under way, and writes the seals that have no more room. */
  public void endPass() {
    underWay.forEach(Retrieval::finish);
    underWay.forEach(Retrieval::close);
    underWay.clear();
    slotSeals.values().forEach(SealWriter::afterPass);
    while (productSeals.size() > 1) {
      writeOldest();
    }
  }

  /** Ends the pass under way, and writes every seal. */
  public void finish() {
    endPass();
    slotSeals.values().forEach(SealWriter::finish);
    while (!productSeals.isEmpty()) {
      writeOldest();
    }
  }

  /** Discards the seals that were not written, so nothing that depends on them can be opened. */
  @Override
  public void close() {
    underWay.forEach(Retrieval::close);
    slotSeals.values().forEach(SealWriter::close);
    productSeals.forEach(InnerProductSeal::close);
    productSeals.clear();
  }

  /** Keeps what is wanted of one side, in its order and under the ids of that side's table. */
  private static <T> Map<T, Integer> inTable(
      Map<T, Integer> wanted,
      int side,
      Function<T, DigitId> digitOf,
      BiFunction<T, IntUnaryOperator, T> renumbered) {
    Map<T, Integer> own = new LinkedHashMap<>();
    wanted.forEach(
        (each, targets) -> {
          if (Sides.sideOf(digitOf.apply(each).column()) == side) {
            own.put(renumbered.apply(each, Sides::idInTable), targets);
          }
        });
    return own;
  }

  private Retrieval start(Request request, List<Check> checks) {
    Retrieval retrieval =
        new Retrieval(request, checks, keeper, keyOf(request.target()), engine, meter, clock);
    underWay.add(retrieval);
    return retrieval;
  }

  private List<Check> checksOf(PassRequest request, Function<ShareLayout, TableKeys> tableKeys) {
    Target target = request.target();
    PublicKey key = keyOf(target);
    SealWriter seals =
        slotSeals.computeIfAbsent(target, absent -> new SealWriter(sink, target, key, engine));
    List<Check> checks = new ArrayList<>();
    for (DigitId digit : request.digits()) {
      List<Span> spans = request.spans(digit);
      checks.add(
          new SlotCheck(
              new DigitKeys(spans, tableKeys, target.slots(key.context())),
              seals.sealFor(spans),
              request));
    }
    return checks;
  }

  private List<Check> checksOf(
      ArrangedRequest request, Function<ShareLayout, TableKeys> tableKeys) {
    Arrangement arrangement = request.arrangement();
    Target target = request.target();
    Repeats repeats = new Repeats(arrangement);
    int fillerRows = arrangement.rows() - arrangement.chosen().size();
    int shortRows = request.fillerLimbs() < target.limbs() ? fillerRows : 0;
    Map<DigitId, PlacedKeys> placed = new HashMap<>();
    Map<ArrangedRequest.Channel, InnerProductCheck> ofShares = new LinkedHashMap<>();
    for (ArrangedRequest.Channel channel : request.channels()) {
      PlacedKeys digit =
          placed.computeIfAbsent(channel.digit(), id -> new PlacedKeys(request, id, tableKeys));
      ofShares.put(
          channel,
          new InnerProductCheck(
              arrangement,
              digit,
              repeats,
              target.primes().get(channel.prime()),
              sealFor(target, 2 * arrangement.rows(), 2 * shortRows, digit.tags())));
    }
    List<Check> checks = new ArrayList<>(ofShares.values());
    for (ArrangedRequest.BitChannel channel : request.bitChannels()) {
      if (channel.pair() == 0) {
        DigitBits bits = channel.bits();
        BitCheck check =
            new BitCheck(
                bits,
                target.primes().get(channel.prime()),
                sealFor(
                    target,
                    2 * bits.pairs() * arrangement.chosen().size(),
                    0,
                    requireNonNull(placed.get(bits.digit())).tags()),
                () -> applications.relinearizationKey(target.application(), target.key()));
        for (DigitId digit : bits.digits()) {
          requireNonNull(ofShares.get(new ArrangedRequest.Channel(digit, channel.prime())))
              .shareWith(pair -> check.addShares(digit, pair));
        }
        checks.addAll(Collections.nCopies(bits.pairs(), check));
      }
    }
    return checks;
  }

  private InnerProductSeal sealFor(Target target, int ciphertexts, int fillers, Set<Tags> tags) {
    for (int index = 0; ; index++) {
      if (index == productSeals.size()) {
        productSeals.add(new InnerProductSeal(sink.newId(), keyOf(target), target, engine));
      }
      if (productSeals.get(index).admit(target, ciphertexts, fillers, tags)) {
        return productSeals.get(index);
      }
    }
  }

  private void writeOldest() {
    try (InnerProductSeal seal = productSeals.remove(0)) {
      seal.writeTo(sink);
    }
  }

  private PublicKey keyOf(Target target) {
    return applications.publicKey(target.application(), target.key());
  }

  private Function<ShareLayout, TableKeys> keysOf(List<DataFile> files) {
    Map<UUID, DataFile> byId = files.stream().collect(Collectors.toMap(DataFile::id, file -> file));
    return layout ->
        requireNonNull(byId.get(layout.file()))
            .ownKeys(keys.tableKeys(layout.producer(), table.id(), layout.generation()));
  }
}
