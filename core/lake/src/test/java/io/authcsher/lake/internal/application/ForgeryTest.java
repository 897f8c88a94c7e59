package io.authcsher.lake.internal.application;

import static io.authcsher.lake.TestLake.column;
import static io.authcsher.lake.TestLake.ints;
import static io.authcsher.lake.TestLake.record;
import static io.authcsher.lake.TestLake.records;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.authcsher.lake.Application;
import io.authcsher.lake.Block;
import io.authcsher.lake.CheatingKeeper;
import io.authcsher.lake.Consumer;
import io.authcsher.lake.Encrypted;
import io.authcsher.lake.Forgeries;
import io.authcsher.lake.RejectedException;
import io.authcsher.lake.TestLake;
import io.authcsher.lake.WireCiphertext;
import io.authcsher.lake.WriteMode;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.home.Rotation;
import io.authcsher.lake.internal.protocol.wire.Keeper;
import io.authcsher.lake.internal.protocol.wire.PassRequest;
import io.authcsher.lake.internal.scheme.shares.StripeKeys;
import io.authcsher.lake.internal.table.file.DigitId;
import io.authcsher.lake.internal.table.file.ShareLayout;
import io.authcsher.lake.internal.table.log.Snapshot;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Forgeries that the consumer cannot see, and that only the application's verdict stops. */
class ForgeryTest {
  static final double STEP = 0x1p-25;
  static final List<String> BOTH = List.of("a", "b");
  static final List<Object[]> RECORDS = records(40, i -> record(i, 1000 - i));

  TestLake lake;

  @BeforeEach
  void makeHome(@TempDir Path folder) {
    lake = new TestLake(folder);
  }

  // With two columns, ciphertext 4 * row + 2 * column is a rest, and the next one its carry.
  static Stream<Arguments> forgeries() {
    Map<String, java.util.function.Consumer<List<WireCiphertext>>> all = new LinkedHashMap<>();
    all.put("one value off by 2^-25", wire -> wire.get(0).addToSlot(7, STEP));
    all.put("one carry off by 2^-25", wire -> wire.get(1).addToSlot(7, STEP));
    all.put("one imaginary part off by 2^-25", wire -> wire.get(0).addToImaginaryPart(7, STEP));
    all.put("junk in an unused slot", wire -> wire.get(0).addToSlot(8191, STEP));
    all.put("a forged tag", wire -> wire.get(wire.size() - 2).addToSlot(7, STEP));
    all.put("a forged carry of a tag", wire -> wire.get(wire.size() - 1).addToSlot(7, STEP));
    all.put("one word of the last limb", wire -> wire.get(0).set(0, wire.get(0).limbs() - 1, 5, 1));
    all.put("one third, modulo Q", wire -> wire.get(0).addFraction(1, 3));
    all.put("a rest and its carry swapped", wire -> Collections.swap(wire, 0, 1));
    all.put("two rows swapped", wire -> Collections.rotate(wire.subList(0, 8), 4));
    all.put(
        "two columns swapped, with their tags",
        wire ->
            IntStream.range(0, wire.size() / 4)
                .forEach(row -> Collections.rotate(wire.subList(4 * row, 4 * row + 4), 2)));
    all.put(
        "nothing but zeros",
        wire -> wire.forEach(ciphertext -> Arrays.fill(ciphertext.bytes(), (byte) 0)));
    return Forgeries.batchedAndNot(all);
  }

  @ParameterizedTest(name = "{0}, batched: {1}")
  @MethodSource("forgeries")
  void isRejected(java.util.function.Consumer<List<WireCiphertext>> forgery, boolean batched) {
    lake.append(ints("a", "b"), RECORDS, "batched=" + batched);
    assertRejected(CheatingKeeper.forging(lake, (request, wire) -> forgery.accept(wire)), BOTH);
  }

  @Test
  void theForgerItselfChangesNothing() {
    lake.append(ints("a", "b"), RECORDS);
    assertRightAnswer(
        CheatingKeeper.forging(lake, (request, wire) -> wire.get(0).addToImaginaryPart(7, 0)));
  }

  @Test
  void anInverseOfOneMinusXIsUndoneByTheDoublingOrRejected() {
    lake.append(ints("a", "b"), RECORDS);
    assertRightAnswer(
        CheatingKeeper.forging(
            lake,
            (request, wire) ->
                List.of(0, 4).forEach(i -> wire.get(i).addFraction(wire.get(i).size(), 2))));
    assertRejected(
        CheatingKeeper.forging(
            lake, (request, wire) -> wire.get(0).addFraction(wire.get(0).size(), 2)),
        BOTH);
  }

  @Test
  void oneValueOfADeepStripeOffByTheSmallestStepIsRejected() {
    lake.append(ints("a"), records(1024, i -> record(i)), "stripe.lanes=8");
    assertRejected(
        CheatingKeeper.forging(lake, (request, wire) -> wire.get(200).addToSlot(7, STEP)),
        List.of("a"));
  }

  @Test
  void aThirdThatEveryHashKeyCancelsIsRejectedByTheRangeCheck() {
    int lucky = -1;
    while (lucky < 0) {
      lake.home
          .producer()
          .write(
              TestLake.TABLE,
              ints("a"),
              WriteMode.OVERWRITE,
              Map.of("stripe.lanes", "1"),
              records(128, i -> record(i)));
      StripeKeys keys = lake.keys(0, new DigitId(0, 0));
      List<int[]> repetitions =
          IntStream.range(0, 7).mapToObj(repetition -> keys.hashKeys(repetition, 0, 128)).toList();
      lucky =
          IntStream.range(0, 256)
              .filter(i -> repetitions.stream().allMatch(pairs -> pairs[i] % 3 == 0))
              .findFirst()
              .orElse(-1);
    }
    int target = lucky;
    assertRejected(
        CheatingKeeper.forging(lake, (request, wire) -> wire.get(target).addFraction(1, 3)),
        List.of("a"));
  }

  @ParameterizedTest
  @ValueSource(ints = {8193, 16384})
  void oppositeErrorsInTwoPassesOfOneStripeAreRejected(int lanes) {
    lake.append(ints("a"), records(2 * lanes, i -> record(i)), "stripe.lanes=" + lanes);
    assertRejected(
        CheatingKeeper.forging(
            lake,
            (request, wire) ->
                wire.get(0).addToSlot(7, request.runs().get(0).firstLane() == 0 ? 0.01 : -0.01)),
        List.of("a"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anotherFilesSharesAndTagsAreRejected(boolean batched) {
    lake.append(ints("a", "b"), RECORDS, "batched=" + batched);
    lake.append(ints("a", "b"), RECORDS);
    Snapshot table = lake.snapshot();
    ShareLayout first = table.files().get(0).layout(table.tableId(), table.schema());
    assertRejected(
        new CheatingKeeper(lake) {
          @Override
          public InputStream pass(PassRequest asked) throws IOException {
            List<ShareLayout> files =
                batched ? List.of(first) : List.of(asked.files().get(1), first);
            return reply(
                asked,
                ciphertexts(
                    new PassRequest(
                        asked.table(),
                        asked.target(),
                        files,
                        asked.runs(),
                        asked.digits(),
                        0,
                        asked.nonce())));
          }
        },
        BOTH);
  }

  @Test
  void aRejectionRetiresTheKeyForAllTablesAndTheTagsForAllApplications() {
    lake.append(ints("a", "b"), RECORDS);
    lake.home
        .producer()
        .write("other", ints("a"), WriteMode.APPEND, Map.of(), records(3, i -> record(i)));
    Application second = lake.home.addKey("second", 1);
    Encrypted earlier = lake.blocks(BOTH, "application=default").get(0).encrypted("a");
    Encrypted forSecond = lake.blocks(BOTH, "application=second").get(0).encrypted("a");
    Keeper cheat = CheatingKeeper.forging(lake, (request, wire) -> wire.get(0).addToSlot(0, 0.1));
    Encrypted forged = lake.blocks(cheat, BOTH, "application=default").get(0).encrypted("a");

    assertThatThrownBy(() -> lake.open(forged)).isInstanceOf(RejectedException.class);
    assertThatThrownBy(() -> lake.open(earlier))
        .hasMessageContaining("key of application 'default' was retired");
    assertThatThrownBy(
            () ->
                lake.home.consumer().read("other", List.of("a"), Map.of("application", "default")))
        .isInstanceOf(RejectedException.class);
    assertThatThrownBy(() -> second.open(forSecond)).hasMessageContaining("tags were retired");
    assertThatThrownBy(() -> lake.blocks(BOTH, "application=second"))
        .hasMessageContaining("tags were retired");
    List<Block> untouched =
        lake.home.consumer().read("other", List.of("a"), Map.of("application", "second")).toList();
    assertThat(second.open(lake.home.consumer().sum(column(untouched, "a"))).value())
        .isEqualTo(3.0);
  }

  @Test
  void aRejectionThatCouldNotBeRecordedIsNotForgotten() throws IOException {
    lake.append(ints("a", "b"), RECORDS);
    Encrypted honest = sum(lake.wiring.localKeeper(), BOTH);
    Encrypted forged =
        sum(CheatingKeeper.forging(lake, (request, wire) -> wire.get(0).addToSlot(0, 0.1)), BOTH);
    Path retired = lake.folder.resolve("authority/suspensions");
    Files.createSymbolicLink(retired, lake.folder.resolve("unmounted"));
    assertThatThrownBy(() -> lake.open(forged)).hasMessageContaining("Could not write");
    assertThatThrownBy(() -> lake.open(honest)).hasMessageContaining("Could not write");
    Files.delete(retired);
    TestLake.filesUnder(lake.folder.resolve("seals"))
        .forEach(seal -> assertThat(seal.toFile().delete()).isTrue());
    Rotation.rotate(lake.wiring.config(), lake.wiring.party(Role.APPLICATION));
    Encrypted underANewKey = sum(lake.wiring.localKeeper(), BOTH);
    assertThatThrownBy(() -> lake.open(underANewKey)).isInstanceOf(RejectedException.class);
    assertThatThrownBy(() -> lake.open(honest)).isInstanceOf(RejectedException.class);
    assertThatThrownBy(() -> lake.blocks(BOTH)).hasMessageContaining("tags were retired");
  }

  @Test
  void racingOpensReachOneVerdict() {
    lake.append(ints("a", "b"), RECORDS);
    Encrypted forged =
        sum(CheatingKeeper.forging(lake, (request, wire) -> wire.get(0).addToSlot(0, 0.1)), BOTH);
    List<CompletableFuture<Throwable>> opens =
        IntStream.range(0, 4)
            .mapToObj(
                n ->
                    CompletableFuture.supplyAsync(
                        () -> catchThrowable(() -> lake.open(forged)),
                        task -> new Thread(task).start()))
            .toList();
    assertThat(opens.stream().map(open -> open.join().getMessage()))
        .filteredOn(message -> message.startsWith("The answer was rejected"))
        .hasSize(1);
  }

  @Test
  void aValueDependsOnTheSealsOfBothOperands() {
    lake.append(ints("a", "b"), RECORDS);
    Encrypted honest = lake.blocks(List.of("a")).get(0).encrypted("a");
    Encrypted forged =
        lake.blocks(
                CheatingKeeper.forging(lake, (request, wire) -> wire.get(0).addToSlot(0, 0.1)),
                List.of("b"))
            .get(0)
            .encrypted("b");
    Consumer consumer = lake.home.consumer();
    Encrypted stored =
        Encrypted.fromBytes(
            consumer.sum(Stream.of(honest, consumer.multiply(honest, forged))).toBytes());
    assertThatThrownBy(() -> lake.open(stored)).isInstanceOf(RejectedException.class);
  }

  private Encrypted sum(Keeper keeper, List<String> columns) {
    return lake.home.consumer().sum(column(lake.blocks(keeper, columns, "view=sums"), "a"));
  }

  private void assertRightAnswer(Keeper keeper) {
    assertThat(lake.open(sum(keeper, BOTH)).value()).isEqualTo(780.0);
  }

  private void assertRejected(Keeper keeper, List<String> columns) {
    Encrypted sum = sum(keeper, columns);
    assertThatThrownBy(() -> lake.open(sum))
        .isInstanceOf(RejectedException.class)
        .hasMessageContaining("The answer was rejected");
  }
}
