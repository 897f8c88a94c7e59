package io.authcsher.lake.internal.home;

import static io.authcsher.lake.TestLake.TABLE;
import static io.authcsher.lake.TestLake.column;
import static io.authcsher.lake.TestLake.ints;
import static io.authcsher.lake.TestLake.options;
import static io.authcsher.lake.TestLake.record;
import static io.authcsher.lake.TestLake.records;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.Block;
import io.authcsher.lake.CheatingKeeper;
import io.authcsher.lake.Consumer;
import io.authcsher.lake.DeniedException;
import io.authcsher.lake.Home;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.RejectedException;
import io.authcsher.lake.TestLake;
import io.authcsher.lake.WriteMode;
import io.authcsher.lake.internal.authority.KeyInfo;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.authority.state.Protection;
import io.authcsher.lake.internal.common.store.Store;
import io.authcsher.lake.internal.scheme.keys.Generation;
import io.authcsher.lake.internal.scheme.keys.Passphrase;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.file.ShareFile;
import io.authcsher.lake.internal.table.file.ShareLayout;
import io.authcsher.lake.internal.table.log.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Rejections, rotations and backups. */
class RecoveryTest {
  TestLake lake;
  @TempDir Path elsewhere;

  @BeforeEach
  void makeTable(@TempDir Path folder) {
    lake = new TestLake(folder);
    lake.append(
        ints("a", "id"),
        records(600, i -> record(i % 2, i)),
        "clear=id",
        "index=id",
        "batched=false");
  }

  void rotate(Role role) {
    Rotation.rotate(lake.wiring.config(), lake.wiring.party(role));
  }

  Path passphrase(String text) throws IOException {
    return Files.writeString(Files.createTempFile(elsewhere, "passphrase", ""), text);
  }

  @Test
  void aRejectionHoldsEverywhereUntilThereAreANewKeyAndNewTags() {
    lake.home.addKey("second", 1);
    lake.home
        .producer()
        .write("u", ints("a"), WriteMode.APPEND, Map.of(), records(1, i -> record(1)));
    DataFile before = lake.snapshot().files().get(0);
    List<Block> forged =
        lake.blocks(
            CheatingKeeper.forging(lake, (request, wire) -> wire.get(0).addToSlot(0, 0.1)),
            List.of("a"),
            "application=default");
    assertThatThrownBy(() -> lake.openAll(column(forged, "a")))
        .isInstanceOf(RejectedException.class);

    Consumer restarted = Home.open(lake.folder).consumer();
    assertThatThrownBy(() -> restarted.read("u", List.of("a"), options("application=default")))
        .isInstanceOf(RejectedException.class)
        .hasMessageContaining("keys rotate application");
    assertThatThrownBy(() -> restarted.read(TABLE, List.of("a"), options("application=second")))
        .isInstanceOf(RejectedException.class)
        .hasMessageContaining("retag");
    rotate(Role.APPLICATION);
    assertThatThrownBy(() -> lake.sum("a", "application=default")).hasMessageContaining("retag");
    assertThat(lake.upkeep().retag()).isEqualTo(1);
    assertThat(lake.upkeep().retag()).isZero();
    lake.upkeep().vacuum(Duration.ZERO);
    lake.home.producer().grants(TABLE).allowReading("default");
    assertThat(lake.sum("a", "application=default")).isEqualTo(300.0);
    assertThat(lake.sum("a", "application=default", "keys=7")).isEqualTo(1.0);
    DataFile after = lake.snapshot().files().get(0);
    assertThat(after.id()).isEqualTo(before.id());
    assertThat(after.tagEpoch()).isNotEqualTo(before.tagEpoch());
    assertThatThrownBy(() -> lake.openAll(column(forged, "a")))
        .isInstanceOf(RejectedException.class);
  }

  @Test
  void retaggingDoesNotVouchForSharesThatWereChanged() {
    Snapshot table = lake.snapshot();
    ShareLayout layout = table.files().get(0).layout(table.tableId(), table.schema());
    Store store = lake.wiring.stores().at(table.location());
    ShareFile file = new ShareFile(layout, lake.wiring.keeperKeys().storageKeyOf("default", 0));
    byte[] forged =
        file.encode(
            (stripe, digit, sink) ->
                IntStream.range(0, stripe.rows())
                    .forEach(
                        row -> {
                          long[] shares = file.rows(store, stripe.index(), digit, 0).read(row);
                          shares[0] ^= row == 0 ? 1 : 0;
                          sink.accept(row, shares);
                        }));
    store.delete(layout.name());
    store.create(layout.name(), forged);
    assertThatThrownBy(() -> lake.sum("a")).isInstanceOf(RejectedException.class);
    assertThatThrownBy(() -> lake.upkeep().retag()).hasMessageContaining("do not match their tags");
  }

  @Test
  void everyKeyCanBeRotated() {
    List<Block> earlier = lake.blocks(List.of("a"), "keys=1");
    KeyInfo oldKey = lake.keyInfo();
    Generation oldRoots = lake.wiring.producerKeys().current();
    Stream.of(Role.PRODUCER, Role.KEEPER, Role.APPLICATION).forEach(this::rotate);
    assertThat(lake.openAll(column(earlier, "a"))).containsExactly(1.0);
    assertThat(lake.keyInfo().id()).isNotEqualTo(oldKey.id());
    assertThat(lake.keyInfo().wrappingKey()).isNotEqualTo(oldKey.wrappingKey());
    assertThat(lake.keyInfo().depth()).isEqualTo(oldKey.depth());
    assertThatThrownBy(() -> lake.registry().applications().requireInUse("default", oldKey.id()))
        .hasMessageContaining("rotated");
    rotate(Role.CONSUMER);
    assertThatThrownBy(() -> lake.openAll(column(earlier, "a")))
        .isExactlyInstanceOf(IntegrityException.class);

    lake.append(ints("a", "id"), records(1, i -> record(1, 600)));
    assertThat(lake.snapshot().files()).extracting(DataFile::generation).containsExactly(0, 1);
    assertThat(lake.sum("a")).isEqualTo(301.0);
    assertThat(lake.upkeep().rekey()).isEqualTo(1);
    assertThat(lake.snapshot().files())
        .allMatch(file -> file.generation() == 1 && !file.geometry().isBatched());
    assertThat(lake.sum("a")).isEqualTo(301.0);
    assertThat(lake.wiring.producerKeys().current().storage().bytes())
        .isNotEqualTo(oldRoots.storage().bytes());
  }

  @Test
  void aRestoredHomeReadsItsTables() throws IOException {
    Path backup = elsewhere.resolve("backup");
    Backup.write(
        lake.wiring.config(), backup, Passphrase.read(passphrase("correct horse battery")));
    Path restored = Files.createDirectory(elsewhere.resolve("home"));
    Files.move(lake.folder.resolve("lake"), restored.resolve("lake"));
    Passphrase saved = Passphrase.read(passphrase("\uFEFFcorrect horse battery\r\n"));
    assertThat(TestLake.holds(backup, "identity".getBytes(UTF_8))).isFalse();

    Passphrase wrong = Passphrase.read(passphrase("wrong horse battery"));
    assertThatThrownBy(() -> Backup.restore(Settings.of(restored), backup, wrong))
        .isInstanceOf(IntegrityException.class);
    byte[] whole = Files.readAllBytes(backup);
    Path cut = Files.write(elsewhere.resolve("cut"), Arrays.copyOf(whole, whole.length - 1));
    assertThatThrownBy(() -> Backup.restore(Settings.of(restored), cut, saved))
        .hasMessageContaining("Nothing was restored");
    assertThatThrownBy(() -> Backup.restore(Settings.of(lake.folder), backup, saved))
        .hasMessageContaining("never overwritten");
    assertThatThrownBy(() -> Backup.write(lake.wiring.config(), backup, saved))
        .hasMessageContaining("never overwritten");

    Backup.restore(Settings.of(restored), backup, saved);
    Home home = Home.open(restored);
    assertThat(home.producer().read(TABLE)).hasSize(600);
    assertThat(
            home.application("default")
                .open(
                    home.consumer()
                        .sum(
                            column(
                                home.consumer().read(TABLE, List.of("a"), Map.of()).toList(), "a")))
                .value())
        .isEqualTo(300.0);
  }

  @Test
  void wrappedKeysOpenOnlyWithTheirPassphrase() throws IOException {
    Path right = passphrase("correct horse battery");
    Path wrong = passphrase("wrong horse battery");
    lake.wiring.config().state().keyring().rewrap(new Protection.ByPassphrase(right), () -> {});
    assertThat(TestLake.filesUnder(lake.folder.resolve("authority/keyring"))).hasSize(1);
    assertThatThrownBy(() -> Home.open(lake.folder).producer().read(TABLE).count())
        .hasMessageContaining("protected by 'passphrase.file'");
    assertThatThrownBy(
            () ->
                lake.home.with("passphrase.file", wrong.toString()).producer().read(TABLE).count())
        .isInstanceOf(DeniedException.class);
    assertThat(lake.home.with("passphrase.file", right.toString()).producer().read(TABLE))
        .hasSize(600);
    assertThatThrownBy(() -> Passphrase.read(passphrase("short")))
        .hasMessageContaining("at least 12");
  }
}
