package io.authcsher.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.RejectedException;
import io.authcsher.lake.internal.common.store.LocalStore;
import io.authcsher.lake.internal.common.store.Store;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.scheme.keys.Generation;
import io.authcsher.lake.internal.table.file.ShareFile;
import io.authcsher.lake.internal.table.file.ShareLayout;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.shaded.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import io.authcsher.shaded.amazon.awssdk.regions.Region;
import io.authcsher.shaded.amazon.awssdk.services.kms.KmsClient;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class KeyRecoveryTest {
  Deployment lake;

  @BeforeEach
  void start(@TempDir Path folder) throws Exception {
    lake = new Deployment(folder);
    lake.write("t", 100);
  }

  @AfterEach
  void stop() throws Exception {
    lake.close();
  }

  @Test
  void aBackupRestoredUnderKmsServesTheSameTables() throws Exception {
    Server kms = lake.own(Server.kms(lake.folder.resolve("moto.log")));
    String key;
    try (KmsClient client =
        KmsClient.builder()
            .httpClientBuilder(UrlConnectionHttpClient.builder())
            .endpointOverride(URI.create(kms.url()))
            .region(Region.US_EAST_1)
            .build()) {
      key = client.createKey().keyMetadata().keyId();
    }
    Path backup = lake.folder.resolve("backup");
    Path passphrase = lake.folder.resolve("passphrase");
    lake.succeed("authority", "keys", "backup", backup, "--passphrase-file", passphrase);
    lake.succeed(
        "restored",
        "keys",
        "restore",
        backup,
        "--passphrase-file",
        passphrase,
        "--set",
        "state=" + lake.folder.resolve("state"),
        "--set",
        "passphrase.file=",
        "--set",
        "kms.key=" + key,
        "--set",
        "kms.endpoint=" + kms.url());
    Server restored =
        lake.own(
            Server.start(
                lake.command("restored", "serve", "keys", "--port", 0),
                lake.folder.resolve("restored.log")));
    assertThat(lake.succeed("producer", "get", "t", "--set", "authority=" + restored.url()))
        .hasLineCount(101);
    assertThat(lake.sum(lake.home("consumer").with("authority", restored.url()), "t"))
        .isEqualTo(4950);

    Generation roots = lake.wiring("producer").producerKeys().current();
    for (Store state :
        List.of(lake.s3.store("state"), new LocalStore(lake.folder.resolve("state")))) {
      assertThat(state.walk(""))
          .isNotEmpty()
          .allSatisfy(
              item ->
                  Leaks.assertNoKeys(
                      state.read(item.name(), 0, 1 << 24).orElseThrow(),
                      List.of(roots.mask(), roots.mac(), roots.storage())));
    }
    assertThat(lake.run("restored", "serve", "keys", "--set", "kms.key=" + UUID.randomUUID()).err())
        .contains("KMS would not use");
    assertThat(lake.run("restored", "keys", "rewrap", "--kms-key", "alias/keys").err())
        .contains("is an alias");
    lake.succeed("restored", "keys", "rewrap", "--passphrase-file", passphrase);
    kms.close();
    assertThat(lake.wiring("restored").config().state().keyring().masters()).hasSize(2);
  }

  @Test
  void aRejectionOutlivesEveryProcessUntilTheRunbookIsFollowed() throws Exception {
    lake.write("u", 3);
    Store data = lake.s3.store("lake/t");
    String shares =
        data.walk("data").stream()
            .map(Store.Item::name)
            .filter(name -> name.endsWith(".shares"))
            .findFirst()
            .orElseThrow();
    byte[] intact = data.read(shares, 0, 1 << 20).orElseThrow();
    forgeAShare(lake);
    assertThatThrownBy(() -> lake.sum("t")).isInstanceOf(RejectedException.class);

    lake.authority.kill();
    lake.own(
        Server.start(
            lake.command(
                "authority", "serve", "keys", "--port", URI.create(lake.authority.url()).getPort()),
            lake.folder.resolve("again.log")));
    assertThatThrownBy(() -> lake.sum("u")).isInstanceOf(RejectedException.class);
    assertThat(lake.succeed("authority", "keys", "list")).contains("(retired)");
    lake.succeed("application", "keys", "rotate", "application");
    assertThat(lake.sum("u")).isEqualTo(3);
    assertThatThrownBy(() -> lake.sum("t")).isInstanceOf(RejectedException.class);
    assertThat(lake.run("producer", "retag", "t").status()).isEqualTo(3);
    data.delete(shares);
    data.createFresh(shares, intact);
    lake.succeed("producer", "retag", "t");
    assertThatThrownBy(() -> lake.sum("t")).hasMessageContaining("suspended");
    lake.succeed("producer", "grant", "application", "t");
    assertThat(lake.sum("t")).isEqualTo(4950);

    for (String role : List.of("producer", "keeper", "consumer")) {
      lake.succeed(role, "keys", "rotate", role);
    }
    lake.succeed("producer", "rekey", "t");
    lake.succeed("producer", "vacuum", "t", "--retention", "0s");
    assertThat(lake.sum("t")).isEqualTo(4950);
  }

  /** Forges a share with the keeper's key, so that the file still decrypts. */
  private static void forgeAShare(Deployment in) {
    Wiring keeper = in.wiring("keeper");
    Snapshot table = keeper.anyLog().read(keeper.locate("t"));
    ShareLayout layout = table.files().get(0).layout(table.tableId(), table.schema());
    Store store = in.s3.store("lake/t");
    store.delete(layout.name());
    store.createFresh(
        layout.name(),
        new ShareFile(layout, keeper.keeperKeys().storageKeyOf("producer", 0))
            .encode(
                (stripe, digit, sink) ->
                    IntStream.range(0, stripe.rows())
                        .forEach(row -> sink.accept(row, new long[stripe.width(row)]))));
  }
}
