package io.authcsher.lake.internal.consumer;

import static io.authcsher.lake.TestLake.column;
import static io.authcsher.lake.TestLake.record;
import static io.authcsher.lake.TestLake.records;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.Block;
import io.authcsher.lake.CheatingKeeper;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.TestLake;
import io.authcsher.lake.internal.authority.Head;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.common.store.TestClock;
import io.authcsher.lake.internal.protocol.wire.Keeper;
import io.authcsher.lake.internal.protocol.wire.PassRequest;
import io.authcsher.lake.internal.table.log.Commit;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Misbehaviour that shows before any decryption. It leaves no seal, and retires nothing. */
@Tag("heavy")
class BrokenStreamTest {
  static final List<String> COLUMNS = List.of("a", "day");

  final TestClock clock = new TestClock();
  TestLake lake;

  @BeforeEach
  void writeTable(@TempDir Path folder) {
    lake = new TestLake(folder).on(clock);
    lake.append(TestLake.ints("a", "day"), records(40, i -> record(i, i % 7)), "clear=day");
  }

  Keeper editing(BiFunction<PassRequest, byte[], byte[]> edit) {
    return new CheatingKeeper(lake) {
      @Override
      public InputStream pass(PassRequest request) throws IOException {
        return new ByteArrayInputStream(edit.apply(request, honest.pass(request).readAllBytes()));
      }
    };
  }

  @Test
  void aShortStream() {
    assertFails(
        editing((request, bytes) -> Arrays.copyOf(bytes, bytes.length - 1)),
        "stopped before the end");
    assertThat(clock.pauses).as("pauses between five attempts").hasSize(4);
  }

  @Test
  void aPaddedStream() {
    assertFails(
        editing((request, bytes) -> Arrays.copyOf(bytes, bytes.length + 1)),
        "more than the pass holds");
  }

  @Test
  void aReplayedStream() {
    AtomicReference<byte[]> recorded = new AtomicReference<>();
    Keeper replaying =
        editing((request, bytes) -> recorded.updateAndGet(first -> first == null ? bytes : first));
    lake.blocks(replaying, COLUMNS);
    TestLake.filesUnder(lake.folder.resolve("seals"))
        .forEach(seal -> assertThat(seal.toFile().delete()).isTrue());
    assertFails(replaying, "another request");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 17})
  void aWordEqualToItsPrime(int ciphertext) {
    assertFails(
        CheatingKeeper.forging(
            lake, (request, wire) -> wire.get(ciphertext).set(1, 2, 999, wire.get(0).prime(2))),
        "out of range");
  }

  @Test
  void aChangedClearColumn() {
    lake.append(TestLake.ints("a", "day"), records(40, i -> record(i, 1)));
    String other = lake.snapshot().files().get(1).clearName();
    assertFails(
        new CheatingKeeper(lake) {
          @Override
          public Optional<byte[]> read(Location table, String name, long offset, int length) {
            return honest.read(
                table, name.endsWith(".parquet") ? other : name, 0, Integer.MAX_VALUE);
          }
        },
        "not the one that its producer signed");
  }

  @Test
  void aCommitWithOtherBounds() {
    assertFails(
        new CheatingKeeper(lake) {
          @Override
          public Optional<byte[]> read(Location table, String name, long offset, int length) {
            return honest
                .read(table, name, offset, length)
                .map(
                    bytes ->
                        new String(bytes, StandardCharsets.ISO_8859_1)
                            .replace("\"max\":127", "\"max\":255")
                            .getBytes(StandardCharsets.ISO_8859_1));
          }
        },
        "not the one that was acknowledged");
  }

  @Test
  void anOlderSignedCommit() {
    Head old = lake.snapshot().head();
    lake.append(TestLake.ints("a", "day"), records(1, i -> record(i, 1)));
    assertFails(
        new CheatingKeeper(lake) {
          @Override
          public Optional<byte[]> read(Location table, String name, long offset, int length) {
            return honest.read(table, Commit.name(old.version(), old.hash()), offset, length);
          }
        },
        "not the one that was acknowledged");
  }

  @Test
  void aDamagedFileIsAnErrorAndNotARejection() throws IOException {
    TestLake.flipByte(lake.shareFile(0), 1);
    assertThatThrownBy(() -> lake.blocks(COLUMNS))
        .isExactlyInstanceOf(IntegrityException.class)
        .hasMessageContainingAll("is damaged", "Restore");
    assertThatThrownBy(() -> lake.home.producer().read(TestLake.TABLE).toList())
        .hasMessageContainingAll("is damaged", "Restore");
    TestLake.flipByte(lake.shareFile(0), 1);
    assertSumOpens(lake.wiring.localKeeper());
  }

  @Test
  void aStreamThatKeepsBreakingResumes() {
    int pairAndAHalf = 3 * lake.publicKey().context().wireBytes(5);
    assertSumOpens(
        editing((request, bytes) -> Arrays.copyOf(bytes, Math.min(bytes.length, pairAndAHalf))));
    assertThat(clock.pauses)
        .as("more breaks than are allowed without progress")
        .hasSizeGreaterThan(4);
  }

  @Test
  void aScanThatIsCutShortStillSealsItsRows() {
    Block first;
    try (Stream<Block> blocks = lake.home.consumer().read(TestLake.TABLE, COLUMNS, Map.of())) {
      first = blocks.findFirst().orElseThrow();
      assertThatThrownBy(() -> lake.open(first.encrypted("a"))).hasMessageContaining("is missing");
    }
    assertThat(lake.open(first.encrypted("a")).values()).hasSize(20).startsWith(0.0, 1.0);
  }

  private void assertFails(Keeper keeper, String cause) {
    assertThatThrownBy(() -> lake.blocks(keeper, COLUMNS))
        .isExactlyInstanceOf(IntegrityException.class)
        .hasMessageContaining(cause);
    assertThat(lake.wiring.seals(lake.registry()).store().list(".")).isEmpty();
    assertThat(lake.openAll(column(lake.blocks(COLUMNS), "a"))).startsWith(0.0, 1.0, 2.0);
  }

  private void assertSumOpens(Keeper keeper) {
    assertThat(
            lake.open(lake.home.consumer().sum(column(lake.blocks(keeper, COLUMNS), "a"))).value())
        .isEqualTo(780.0);
  }
}
