package io.authcsher.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.he.Bfv;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.crypto.Sha256;
import io.authcsher.lake.internal.common.store.Store;
import io.authcsher.pool.internal.api.PlacedPool;
import io.authcsher.pool.internal.message.Response;
import io.authcsher.pool.internal.record.StoredPool;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Shows what a server gets by making up responses, if it sees the answers to them. */
class CheatingServerTest {
  private static final Path FIRST_RELEASE = Path.of("../../compatibility/v1/home");
  private static final PoolQuery QUERY =
      PoolQuery.distance(new byte[2]).withScenario(Scenario.KEY_PER_REQUEST);
  private static final int STOLEN = 128;

  @TempDir Path folder;

  Pool poolWithARecord(String name) {
    Pool pool = Pool.at(name, folder, Map.of()).create(PoolLayout.templates(16));
    pool.contributeTemplates(PoolKey.generate().publicKey(pool), List.of(new byte[2]));
    return pool;
  }

  Pool downgraded(String name) {
    Pool pool = poolWithARecord(name);
    Store store = PlacedPool.placeOf(pool).store();
    byte[] manifest = store.read("pool.manifest", 0, 1 << 10).orElseThrow();
    byte[] body = Arrays.copyOf(manifest, manifest.length - Sha256.BYTES);
    body[Format.PREFIX_BYTES - 1] = 1;
    store.delete("pool.manifest");
    store.createFresh(
        "pool.manifest", ByteBuffer.wrap(manifest).put(body).put(Sha256.of(body)).array());
    assertThat(StoredPool.open(PlacedPool.placeOf(pool)).keyPerPool()).isFalse();
    return pool;
  }

  PoolKey keyOfTheFirstRelease() throws IOException {
    return PoolKey.load(
        Files.copy(FIRST_RELEASE.resolve("pool/default.key"), folder.resolve("old.key")));
  }

  /** Each made-up record has a padding of zeros, and one word of the secret as its distance. */
  static byte[] probing(byte[] honest) {
    Response response = Response.fromBytes(honest);
    int length = response.results().get(0).length;
    int result = length - (Bfv.SIZE + 1) * Integer.BYTES;
    List<byte[]> probes =
        IntStream.range(0, STOLEN)
            .mapToObj(
                word ->
                    ByteBuffer.allocate(length)
                        .putLong(result - Long.BYTES, word)
                        .putInt(result + word * Integer.BYTES, 1 << (32 - Bfv.PRODUCT_BITS))
                        .array())
            .toList();
    return new Response(response.header(), response.note(), probes).toBytes();
  }

  static List<Integer> stolenFrom(PoolKey key, Pool pool) {
    PoolAnswer answer = key.open(probing(pool.search(pool.ask(key, QUERY))));
    List<Integer> words = List.copyOf(((PoolAnswer.Distance) answer).byRecord().values());
    assertThat(words).hasSize(STOLEN).containsOnly(0, 1, (1 << Bfv.PRODUCT_BITS) - 1);
    return words;
  }

  @Test
  void theSecretThatOnePoolGivesAwayIsNoOtherPools() throws IOException {
    Pool one = poolWithARecord("one");
    Pool other = poolWithARecord("other");

    for (PoolKey key : List.of(PoolKey.generate(), keyOfTheFirstRelease())) {
      assertThat(stolenFrom(key, one))
          .isEqualTo(stolenFrom(key, one))
          .isNotEqualTo(stolenFrom(key, other));
    }
  }

  @Test
  void aManifestOfTheFirstReleaseGetsNoSharedSecretFromANewKey() {
    PoolKey key = PoolKey.generate();
    List<List<Integer>> secrets =
        Stream.of("one", "other").map(name -> stolenFrom(key, downgraded(name))).toList();

    assertThat(secrets).doesNotHaveDuplicates();
  }

  @Test
  void aRequestTakesOneResponseInEveryProcessThatLoadsTheKey() throws IOException {
    Pool pool = poolWithARecord("pool");
    PoolKey key = PoolKey.generate();
    byte[] beforeSaving = pool.search(pool.ask(key, QUERY));
    byte[] afterSaving = pool.search(pool.ask(key, QUERY));
    PoolAnswer answer = key.open(beforeSaving);
    assertThatThrownBy(() -> key.open(probing(beforeSaving)))
        .hasMessageContaining("Another response");
    Path file = folder.resolve("keys/pool.key");
    key.save(file);
    key.open(afterSaving);

    for (Path name : List.of(file, Files.createSymbolicLink(folder.resolve("link"), file))) {
      for (byte[] response : List.of(beforeSaving, afterSaving)) {
        assertThatThrownBy(() -> PoolKey.load(name).open(probing(response)))
            .isInstanceOf(IntegrityException.class)
            .hasMessageContaining("Another response");
        assertThat(PoolKey.load(name).open(response)).isEqualTo(answer);
      }
    }
  }

  @Test
  void aResponseThatFailsUsesUpItsRequestButAStrangersDoesNot() {
    Pool pool = poolWithARecord("pool");
    PoolKey key = PoolKey.generate();
    byte[] honest = pool.search(pool.ask(key, QUERY));
    Response parts = Response.fromBytes(honest);
    byte[] withoutNote = new Response(parts.header(), new byte[99], parts.results()).toBytes();
    byte[] cut = new Response(parts.header(), parts.note(), List.of(new byte[1])).toBytes();

    assertThatThrownBy(() -> key.open(withoutNote)).hasMessageContaining("of another key");
    assertThatThrownBy(() -> key.open(cut)).hasMessageContaining("damaged");
    assertThatThrownBy(() -> key.open(honest)).hasMessageContaining("Another response");
  }
}
