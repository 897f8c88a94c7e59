package io.authcsher.lake.internal.consumer;

import static io.authcsher.lake.TestLake.ints;
import static io.authcsher.lake.TestLake.record;
import static io.authcsher.lake.TestLake.records;
import static io.authcsher.lake.TestQuery.all;
import static io.authcsher.lake.TestQuery.product;
import static io.authcsher.lake.TestQuery.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.he.Ciphertext;
import io.authcsher.he.Engine;
import io.authcsher.he.Fold;
import io.authcsher.he.IntegerScheme;
import io.authcsher.he.Primes;
import io.authcsher.he.PublicKey;
import io.authcsher.he.SecretKey;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.TestLake;
import io.authcsher.lake.TestQuery;
import io.authcsher.lake.internal.application.Opener;
import io.authcsher.lake.internal.authority.ApplicationDirectory;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.crypto.Sha256;
import io.authcsher.lake.internal.common.signing.Signer;
import io.authcsher.lake.internal.common.store.LocalStore;
import io.authcsher.lake.internal.common.store.Store;
import io.authcsher.lake.internal.consumer.arrange.ArrangedPass;
import io.authcsher.lake.internal.consumer.arrange.Batch;
import io.authcsher.lake.internal.consumer.arrange.Batcher;
import io.authcsher.lake.internal.consumer.arrange.Load;
import io.authcsher.lake.internal.consumer.arrange.Packing;
import io.authcsher.lake.internal.consumer.arrange.Pass;
import io.authcsher.lake.internal.consumer.arrange.Records;
import io.authcsher.lake.internal.consumer.arrange.SelectedRecords;
import io.authcsher.lake.internal.consumer.arrange.Selector;
import io.authcsher.lake.internal.consumer.arrange.Wanted;
import io.authcsher.lake.internal.consumer.evaluate.Columns;
import io.authcsher.lake.internal.consumer.evaluate.Evaluation;
import io.authcsher.lake.internal.consumer.evaluate.ExactEvaluation;
import io.authcsher.lake.internal.consumer.evaluate.Measure;
import io.authcsher.lake.internal.consumer.evaluate.Schedule;
import io.authcsher.lake.internal.consumer.release.Flooding;
import io.authcsher.lake.internal.consumer.retrieve.Pairs;
import io.authcsher.lake.internal.consumer.retrieve.Retriever;
import io.authcsher.lake.internal.consumer.retrieve.ScanMeter;
import io.authcsher.lake.internal.protocol.piece.GroupReader;
import io.authcsher.lake.internal.protocol.piece.Piece;
import io.authcsher.lake.internal.protocol.result.Contents;
import io.authcsher.lake.internal.protocol.result.ResultFile;
import io.authcsher.lake.internal.protocol.result.SignedResult;
import io.authcsher.lake.internal.protocol.wire.Target;
import io.authcsher.lake.internal.scheme.parameters.NoiseModel;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.lake.internal.table.schema.RecordFilter;
import io.authcsher.query.lower.Factor;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Checks what an application can read of a released result with its raw secret key. */
public class ReleaseTest {
  static final IntegerScheme PRIME = Primes.STANDARD.get(0);
  static final int RECORDS = 40_000;

  final List<Object[]> records = records(RECORDS, i -> record(i % 1000));
  TestLake lake;
  SecretKey secret;

  @BeforeEach
  void writeTable(@TempDir Path folder) {
    lake = new TestLake(folder);
    lake.append(ints("a"), records);
    secret = lake.applicationKeys().secretKey(lake.keyInfo().id());
  }

  public static <T> List<T> ofKind(List<byte[]> pieces, Class<T> kind) {
    return pieces.stream()
        .filter(Format.PIECE::starts)
        .map(Piece::read)
        .filter(kind::isInstance)
        .map(kind::cast)
        .toList();
  }

  long[] slotsOf(Piece.Sums sums) {
    long inverse = PRIME.inverse(sums.factors().get(0));
    return Arrays.stream(PRIME.decrypt(secret, Ciphertext.read(secret, sums.ciphertexts().get(0))))
        .map(slot -> PRIME.times(slot, inverse))
        .toArray();
  }

  /** A range sum was multiplied by its prime, and decryption would do that again. */
  long[] slotsOfRangeSum(Ciphertext range) {
    Ciphertext low = PRIME.truncate(range, 2);
    BigInteger modulus =
        BigInteger.valueOf(secret.context().prime(0))
            .multiply(BigInteger.valueOf(secret.context().prime(1)));
    BigInteger[] inverse =
        BigInteger.valueOf(PRIME.modulus())
            .modInverse(modulus)
            .divideAndRemainder(BigInteger.ONE.shiftLeft(50));
    return PRIME.decrypt(
        secret,
        low.multiply(inverse[0].longValueExact())
            .multiply(1L << 50)
            .add(low.multiply(inverse[1].longValueExact())));
  }

  /** Every partial sum here is below 2^26, and a uniform number is within that of zero by 2^-21. */
  static boolean isSmall(long residue) {
    return Math.min(residue, PRIME.modulus() - residue) < 1 << 26;
  }

  @Test
  void theSecretKeyFindsEachGroupsTotalAndNoPartialSum() {
    TestQuery query = new TestQuery(lake, product(value(0)));
    query.tasks = 2;
    List<byte[]> pieces = query.pieces(all(RECORDS, 3));
    Map<UUID, long[]> slots =
        ofKind(pieces, Piece.Sums.class).stream()
            .collect(Collectors.toMap(Piece.Sums::batch, this::slotsOf));
    assertThat(slots).hasSize(2);

    for (long[] batch : slots.values()) {
      assertThat(Arrays.stream(batch).filter(ReleaseTest::isSmall).count()).isLessThan(4);
      assertThat(
              IntStream.range(1, batch.length)
                  .filter(at -> isSmall(PRIME.minus(batch[at], batch[at - 1])))
                  .count())
          .isLessThan(4);
      assertThat(Arrays.stream(batch).filter(slot -> slot > PRIME.modulus() / 2).count())
          .isBetween(7700L, 8700L);
    }
    List<Piece.Groups> groups = ofKind(pieces, Piece.Groups.class);
    assertThat(groups).singleElement().extracting(Piece.Groups::count).isEqualTo(3);
    for (GroupReader group = new GroupReader(groups.get(0), 1); group.next(); ) {
      Map<UUID, Long> byTask = new HashMap<>();
      for (int run = 0; run < group.runs(); run++) {
        int first = group.firstSlot(run);
        byTask.merge(
            group.batch(run),
            Arrays.stream(slots.get(group.batch(run)), first, first + group.slots(run))
                .reduce(0, PRIME::plus),
            PRIME::plus);
      }
      long blinds = group.total(0);
      long key = group.key().getLong(group.key().position() + 1);
      assertThat(byTask.values())
          .hasSize(2)
          .noneMatch(part -> isSmall(part) || isSmall(PRIME.minus(part, blinds)));
      assertThat(PRIME.minus(byTask.values().stream().reduce(0L, PRIME::plus), blinds))
          .isEqualTo(
              query.plainly(all(RECORDS, 3), List.of(records)).get(key).get(0).longValueExact());
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void sumsAndRecordsAreFloodedAndMaskedAnewInEveryRun(boolean merged) {
    TestQuery query = new TestQuery(lake, product(value(0), value(0)));
    query.merged = merged;
    Piece.Sums first = ofKind(query.pieces(all(100, 1)), Piece.Sums.class).get(0);
    Piece.Sums second = ofKind(query.pieces(all(100, 1)), Piece.Sums.class).get(0);
    Ciphertext released = Ciphertext.read(secret, first.ciphertexts().get(0));

    assertThat(
            PRIME.noise(secret, released)
                / Math.pow(2, secret.context().modulusBits(released.limbs())))
        .isBetween(0.2, 0.3);
    assertThat(slotsOf(first)).doesNotContain(Arrays.copyOf(slotsOf(second), 100));
  }

  @Test
  void noTwoMeasuresShareMasksAndAClearTermDoesNotShow() {
    TestQuery query =
        new TestQuery(
            lake,
            product(value(0)),
            TestQuery.sum(TestQuery.term("1", value(0)), TestQuery.term("1099511627776")));
    query.merged = false;
    List<byte[]> pieces = query.pieces(all(100, 1));
    List<Piece.Sums> sums = ofKind(pieces, Piece.Sums.class);
    long[] plain = slotsOf(sums.get(0));
    long[] shifted = slotsOf(sums.get(1));
    GroupReader first = new GroupReader(ofKind(pieces, Piece.Groups.class).get(0), 2);
    first.next();

    assertThat(
            IntStream.range(0, 100)
                .filter(at -> isSmall(PRIME.minus(plain[at], shifted[at])))
                .count())
        .isLessThan(2);
    assertThat(isSmall(PRIME.plus(first.total(1), 1L << 40))).isFalse();
    assertThat(query.open(pieces).get(3)[2]).isEqualTo(BigDecimal.valueOf((1L << 40) + 3));
  }

  @Test
  void theFloodKeepsFortyBitsAboveTheNoiseOfEverythingReleased() {
    TestQuery query = new TestQuery(lake, product(value(0), value(0), value(0)));
    query.pieces(all(1, 1));
    List<Measure> measures = query.plan.measures();
    Measure measure = measures.get(0);
    Columns columns = query.plan.columns();
    NoiseModel model = NoiseModel.standard(16_384);
    double noise = Schedule.of(measure, columns, model).noise(columns, model).honest();
    double room =
        PRIME.floodSize(secret.context().modulusBits(4)) / noise / 0x1p40 / measure.primes();

    assertThat(Flooding.limbsFor(measures, columns, model, 0.99 * room)).hasValue(7);
    assertThat(Flooding.limbsFor(measures, columns, model, 1.01 * room)).isEmpty();
    assertThat(Flooding.limbsFor(measures, columns, NoiseModel.standard(32_768), room)).hasValue(8);
  }

  @Test
  void aSealShowsNeitherWeightedSharesNorEmptySlots() {
    TestQuery query = new TestQuery(lake, product(value(0)));
    List<byte[]> sums = query.sealOf(query.pieces(all(100, 1))).parts();
    Ciphertext range = Ciphertext.read(secret, sums.get(0));

    assertThat(sums).hasSize(Fold.RANGE_SUMS + 2);
    assertThat(PRIME.decrypt(secret, Ciphertext.read(secret, sums.get(Fold.RANGE_SUMS))))
        .doesNotContain(0L);
    Ciphertext residual =
        Ciphertext.read(secret, sums.get(Fold.RANGE_SUMS)).multiply(PRIME.modulus());
    // Without its flood, two rescalings would leave the constant coefficient near 2^53.
    assertThat(Math.abs(secret.total(residual)) * residual.scale() / secret.context().slots())
        .isGreaterThan(0x1p70);
    assertThat(slotsOfRangeSum(range)).doesNotContain(0L);
  }

  /** The planner sizes the flood by this bound, so real noise must stay under it. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void honestNoiseStaysWithinTheModel(int factors) {
    assertNoiseWithinTheModel(Collections.nCopies(factors, value(0)).toArray(Factor[]::new));
  }

  @Test
  @Tag("slow")
  void soDoesThatOfAComparison() {
    assertNoiseWithinTheModel(value(0), ComparisonTest.below("5"));
  }

  private void assertNoiseWithinTheModel(Factor... factors) {
    TestQuery query = new TestQuery(lake, product(factors));
    query.pieces(all(1, 1));
    TableReader reader = lake.wiring.tableReader();
    Snapshot table = lake.snapshot();
    Measure measure = query.plan.measures().get(0);
    Target target = query.plan.target();
    Wanted wanted = new Wanted(table.table(), null, List.of(), List.of());
    Records selected =
        new SelectedRecords(
            wanted,
            table.files(),
            new Selector(wanted, RecordFilter.ALL, reader.keeper(), reader.keys()));
    Batch batch =
        new Batcher(List.of(table.schema()), selected, List.of(), List.of(Load.NONE), 9, true)
            .next();
    ApplicationDirectory applications = lake.registry().applications();
    PublicKey key = applications.publicKey("default", target.key());
    SecretKey own = lake.applicationKeys().secretKey(target.key());
    int slots = key.context().ringSize();
    Pass pass = ArrangedPass.packed(batch, new Packing(batch.groupSizes(), slots), slots);

    try (Retriever retriever =
            new Retriever(
                table.table(),
                reader.keeper(),
                reader.keys(),
                reader.registry(),
                Engine.fastest(),
                (seal, sums) -> {},
                new ScanMeter());
        Evaluation evaluation =
            new ExactEvaluation(
                target,
                key,
                () -> applications.relinearizationKey("default", target.key()),
                Engine.fastest(),
                query.plan.columns(),
                List.of(measure))) {
      Pairs pairs =
          retriever.retrieve(
              pass, 0, evaluation.targets(), evaluation.digits(pass), evaluation.bits(pass));
      Evaluation.Accumulator sums = evaluation.start();
      IntStream.range(0, pass.rows())
          .mapToObj(pass::row)
          .forEach(row -> sums.add(pass, row, row.slices().get(0).live(), pairs, false));
      NoiseModel model = new NoiseModel(slots, target.primes());
      double bound =
          Schedule.of(measure, query.plan.columns(), model)
              .noise(query.plan.columns(), model)
              .summed(pass.rows())
              .honest();

      assertThat(target.prime().noise(own, Ciphertext.read(own, sums.take(0).ciphertexts().get(0))))
          .isBetween(bound / 64, bound);
    }
  }

  @Test
  void aResultThatLostOrRepeatedAPieceOrMixesTwoRunsOpensNothingAndRetiresNothing() {
    TestQuery query = new TestQuery(lake, product(value(0)));
    query.parts = 2;
    List<byte[]> pieces = query.pieces(all(100, 9));
    List<byte[]> again = query.pieces(all(100, 9));
    List<List<byte[]>> broken = new ArrayList<>();
    for (int at = 0; at < pieces.size(); at++) {
      List<byte[]> lost = new ArrayList<>(pieces);
      byte[] piece = lost.remove(at);
      broken.add(lost);
      broken.add(Stream.concat(pieces.stream(), Stream.of(piece)).toList());
      if (at > 0) {
        broken.add(Stream.concat(lost.stream(), Stream.of(again.get(at))).toList());
        broken.add(Stream.concat(lost.stream(), Stream.of(pieces.get(at - 1))).toList());
      }
    }

    assertThat(broken)
        .allSatisfy(
            some ->
                assertThatThrownBy(() -> query.open(some))
                    .isExactlyInstanceOf(IntegrityException.class));
    assertThat(query.open(pieces)).hasSize(9);
    assertThat(TestLake.filesUnder(lake.applicationKeys().folder()))
        .noneMatch(file -> file.toString().endsWith(".judged"));
  }

  @Test
  void aPieceThatWasChangedOpensNothingEvenUnderANewTail() {
    TestQuery query = new TestQuery(lake, product(value(0)));
    List<byte[]> pieces = new ArrayList<>(query.pieces(all(100, 1)));
    int at = pieces.size() - 2;
    Piece.Groups groups = (Piece.Groups) Piece.read(pieces.get(at));
    // The last byte of the total of blinds follows the key's length and its nine bytes.
    groups.bytes()[Integer.BYTES + 9 + Long.BYTES - 1] ^= 1;
    pieces.set(at, groups.toBytes());

    assertThatThrownBy(() -> query.open(pieces)).hasMessageContaining("has changed");

    List<String> hashes = pieces.subList(0, at + 1).stream().map(Sha256::hex).toList();
    Piece.Tail tail = new Piece.Tail(0, hashes.get(0), hashes, 0);
    pieces.set(at + 1, tail.toBytes());
    assertThatThrownBy(() -> query.open(pieces)).isExactlyInstanceOf(IntegrityException.class);
    pieces.set(at + 1, tail.signedBy(Signer.generate("default")));
    assertThatThrownBy(() -> query.open(pieces)).hasMessageContaining("not signed");
    pieces.set(at + 1, tail.signedBy(lake.wiring.tableReader().keys().signer()));
    assertThat(query.open(pieces).get(0)[1]).isIn(new BigDecimal(4949), new BigDecimal(4951));
  }

  @Test
  void anExportOpensFromItsFolderAloneAndTakesAFewMegabytes(@TempDir Path folder)
      throws IOException {
    TestQuery query = new TestQuery(lake, product(value(0)), product());
    Store store = new LocalStore(folder);
    new ResultFile(store, lake.registry())
        .write(
            lake.wiring.tableReader().keys().signer(),
            "default",
            Contents.of(TestQuery.resultOf(query.pieces(all(100, 1))), lake.registry()));
    Opener opener = lake.wiring.opener("default");

    assertThat(opener.open(opener.verify((SignedResult) opener.receive(store))).rows(0).next())
        .containsExactly(0L, new BigDecimal(4950), new BigDecimal(100));
    assertThat(store.walk("").stream().mapToLong(Store.Item::bytes).sum()).isLessThan(6 << 20);
    for (Path file : TestLake.filesUnder(folder)) {
      TestLake.flipByte(file, 40);
      assertThatThrownBy(() -> opener.open(opener.verify((SignedResult) opener.receive(store))))
          .isExactlyInstanceOf(IntegrityException.class);
      TestLake.flipByte(file, 40);
    }
  }
}
