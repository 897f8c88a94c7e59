package io.authcsher.lake.internal.home;

import static io.authcsher.lake.TestLake.ints;
import static io.authcsher.lake.TestLake.record;
import static io.authcsher.lake.TestLake.records;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.Home;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.TestLake;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.common.crypto.Secret;
import io.authcsher.lake.internal.scheme.keys.Generation;
import io.authcsher.lake.internal.scheme.keys.TableKeys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HomeTest {
  TestLake lake;

  @BeforeEach
  void runTheProtocol(@TempDir Path folder) {
    lake = new TestLake(folder);
    lake.append(ints("a"), records(3, i -> record(i)));
    lake.openAll(TestLake.column(lake.blocks(List.of("a")), "a"));
  }

  @Test
  void eachKeyIsOnlyWithThePartiesThatMayHaveIt() {
    Generation roots = lake.wiring.producerKeys().current();
    TableKeys table = roots.forTable(lake.snapshot().tableId());
    assertThat(List.of(roots.mask(), roots.mac(), roots.storage(), table.mask(), table.mac()))
        .allSatisfy(key -> assertThat(holders(key.bytes())).isEmpty());
    for (Role role : Role.values()) {
      Secret signing = lake.wiring.config().home().identity(lake.wiring.party(role)).signer().key();
      assertThat(holders(signing.bytes())).containsExactly(role + "s/default");
    }
    assertThat(holders(lake.applicationKeys().wrapping(lake.keyInfo().id()).bytes()))
        .containsExactly("applications/default");
    assertThat(holders(lake.applicationKeys().secretKey(lake.keyInfo().id()).toBytes()))
        .containsExactly("applications/default");
  }

  @Test
  void keysAreNeverOverwrittenOrMadeImplicitly(@TempDir Path empty) throws IOException {
    assertThatThrownBy(() -> Home.init(lake.folder)).hasMessageContaining("never overwritten");
    assertThatThrownBy(() -> Home.open(empty)).hasMessageContaining("authcsher init");
    assertThat(empty).isEmptyDirectory();
    assertThat(
            PosixFilePermissions.toString(
                Files.getPosixFilePermissions(lake.folder.resolve("producers/default/identity"))))
        .isEqualTo("rw-------");
  }

  @Test
  void aMissingOrDamagedKeyIsNamed() throws IOException {
    TestLake.flipByte(lake.folder.resolve("producers/default/identity"), 50);
    assertThatThrownBy(() -> Home.open(lake.folder).producer().read("t"))
        .isInstanceOf(IntegrityException.class)
        .hasMessageContaining("producers/default/identity");
    Files.delete(lake.folder.resolve("consumers/default/identity"));
    assertThatThrownBy(lake.home::consumer)
        .hasMessageContainingAll("keys of no consumer", "restore");
    assertThatThrownBy(() -> lake.home.application("nobody"))
        .hasMessageContaining("no application 'nobody'");
  }

  @Test
  void badSettingsAreNamed() {
    assertThatThrownBy(() -> lake.home.with("kepper", "x"))
        .hasMessageContaining("Unknown setting 'kepper'");
    assertThatThrownBy(() -> lake.home.with("engine", "gpu").consumer())
        .hasMessageContaining("'portable'");
    assertThatThrownBy(() -> lake.home.with("keeper", "http://keeper.invalid").consumer())
        .hasMessageContaining("https://");
  }

  @Test
  void aHomeCanBeMoved(@TempDir Path elsewhere) throws IOException {
    Path moved = Files.move(lake.folder, elsewhere.resolve("home"));
    assertThat(Home.open(moved).producer().read("t")).hasSize(3);
  }

  private List<String> holders(byte[] key) {
    return TestLake.filesUnder(lake.folder).stream()
        .filter(
            file ->
                TestLake.holds(file, key) || TestLake.holds(file, Base64.getEncoder().encode(key)))
        .map(file -> lake.folder.relativize(file.getParent()).toString())
        .toList();
  }
}
