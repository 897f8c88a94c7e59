package io.authcsher.fuzz;

import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.authority.Operation;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.codec.Json;
import io.authcsher.lake.internal.common.crypto.ChunkCipher;
import io.authcsher.lake.internal.common.crypto.Secret;
import io.authcsher.lake.internal.common.crypto.Sha256;
import io.authcsher.lake.internal.common.signing.Wrapping;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.consumer.ReadOptions;
import io.authcsher.lake.internal.home.Config;
import io.authcsher.lake.internal.home.HomeLayout;
import io.authcsher.lake.internal.protocol.value.BlockValue;
import io.authcsher.lake.internal.protocol.value.Bounds;
import io.authcsher.lake.internal.protocol.value.EncryptedVector;
import io.authcsher.lake.internal.protocol.value.Truth;
import io.authcsher.lake.internal.protocol.value.ValueCodec;
import io.authcsher.lake.internal.scheme.keys.ApplicationKeys;
import io.authcsher.lake.internal.scheme.keys.Identity;
import io.authcsher.lake.internal.scheme.keys.TableKeys;
import io.authcsher.lake.internal.table.file.KeyIndex;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Inputs that once escaped as another exception, or were taken for valid. A row names a path in a
 * valid header, and the JSON to put there.
 */
class FindingsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "schema/columns/1/type/kind, null",
    "schema/columns/0/encoding/min, null",
    "schema/index, 3",
    "epoch/stream, null",
    "added/0/encodings/0/max, null",
    "added/0/encodings/0/max, -6",
    "added/0/encodings/0/scale, -2147483648",
    "added/0/encodings/1, null",
    "added/0/clear/sha256, null",
    "added/0/clear/ranges, null",
    "added/0/clear/bytes, -1",
    "added/0/clear/ranges/1/min, '\"x\"'",
    "added/0/partition/2, '\"x\"'",
  })
  void commit(String path, String json) {
    SignedLog log = new SignedLog();
    log.commit(with(Samples.firstCommit(), path, json));
    assertDamaged(() -> LogFuzzTest.use(log.read()));
  }

  @Test
  void aRangeThatIsUpsideDownRulesOutNoKey() {
    SignedLog log = new SignedLog();
    log.commit(with(Samples.firstCommit(), "added/0/clear/ranges/1/min", "\"10\""));
    assertThat(ReadOptions.parse(Map.of("keys", "7")).candidates(log.read())).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({"fingerprint, null", "bytes, 2147483647", "files, 0"})
  void checkpoint(String path, String json) {
    SignedLog log = new SignedLog();
    log.commit(with(log.checkpointOf(Samples.listing()), "checkpoint/parts/0/" + path, json));
    assertDamaged(log::read);
  }

  @Test
  void aCheckpointsFileThatContradictsItsSchema() {
    SignedLog log = new SignedLog();
    log.commit(log.checkpointOf(with(Samples.listing(), "files/0/encodings", "{}")));
    assertDamaged(log::read);
  }

  @ParameterizedTest
  @ValueSource(strings = {"id", "target", "scheme", "gainBits", "tags", "gainBits/0", "tags/0"})
  void sealWithout(String path) {
    assertDamaged(() -> new Recipient().readSeal(with(Recipient.seal(Samples.SEAL), path, "null")));
  }

  @ParameterizedTest
  @CsvSource({
    "columns, null",
    "columns/0/name, null",
    "rows, null",
    "rows/0, []",
    "rows/0/0, []",
    "rows/0/0/0, '\"x\"'",
    "rows/1/2, []",
  })
  void sealedResult(String path, String json) {
    assertDamaged(
        () -> new Recipient().readResult(with(Samples.result(), path, json), file -> file));
  }

  @ParameterizedTest
  @ValueSource(strings = {"null", "\"AA==\"", "\"AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=\""})
  void encapsulation(String json) {
    byte[] wrapped = Wrapping.wrap(Parties.KEY_INFO.wrappingKey(), new byte[1]);
    assertDamaged(() -> Wrapping.unwrap(Parties.WRAPPING, with(wrapped, "encapsulation", json)));
  }

  @Test
  void droppingEveryChunkDoesNotMakeAnEmptyMessage() {
    Frames empty = Frames.of(Wrapping.wrap(Parties.KEY_INFO.wrappingKey(), new byte[0]));
    assertThat(Wrapping.unwrap(Parties.WRAPPING, empty.toBytes()).orElseThrow()).isEmpty();
    assertDamaged(
        () ->
            Wrapping.unwrap(
                Parties.WRAPPING, new Frames(empty.prefix(), empty.header(), List.of()).toBytes()));
  }

  @ParameterizedTest
  @CsvSource({
    "0, values/approximate/error, 1e308",
    "0, values/approximate/error, -1",
    "1, values/exact/factors/0, 0",
    "1, values/exact/factors/0, null",
    "1, values/exact/scale, 2147483647",
  })
  void value(int sample, String path, String json) {
    assertDamaged(() -> open(with(ApplicationFuzzTest.VALUES.get(sample), path, json)));
  }

  @Test
  void aRecordBeyondTheSlots() {
    BitSet live = new BitSet();
    live.set(Recipient.SECRET.context().slots());
    assertDamaged(() -> open(with(ApplicationFuzzTest.VALUES.get(0), "live", Json.write(live))));
  }

  @Test
  void aUnitThatMakesANumberInfinite() {
    EncryptedVector term =
        new EncryptedVector(
            new Bounds(Double.MAX_VALUE, 0, 1, 1, 1, Truth.of(0, null)),
            List.of(Recipient.SECRET.newPublicKey().encrypt(4).toBytes()));
    assertDamaged(
        () ->
            new Recipient()
                .open(
                    folder,
                    new BlockValue(
                        Recipient.LINEAGE, "records", Recipient.BLOCK.live(), term, null)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"seals", "tags"})
  void verdictNoteWithOnly(String field) throws IOException {
    Files.write(
        folder.resolve(Parties.KEY + ".verdict"),
        Frames.message(Format.VERDICT, Map.of(field, List.of())));
    assertDamaged(() -> new Recipient().open(folder, Recipient.BLOCK));
  }

  @Test
  void keyFilesWithoutTheirKeys() throws IOException {
    byte[] file = Format.KEYS.encodeWithChecksum(TEXT.inField("name"), Parties.NAME, List.of());
    Files.write(folder.resolve("identity"), file);
    Files.write(folder.resolve(Parties.KEY + ".secret"), file);
    assertDamaged(new Identity(folder)::signer);
    assertDamaged(() -> new ApplicationKeys(folder).wrapping(Parties.KEY));
  }

  @ParameterizedTest
  @CsvSource({
    "keyring/, masters, null",
    "keyring/, lock, '\"AA==\"'",
    "parties/, caller, null",
    "parties/, verifyingKeys, []",
    "secrets/, salt, null",
    "secrets/, master, -1",
    "grants/, grants, null",
    "applications/, keys, null",
    "tables/, table, null",
    "heads/, hash, null",
    "retirements/, tags, null",
  })
  void recordOfTheAuthority(String ledger, String path, String json) {
    Parties parties = AuthorityFuzzTest.parties();
    parties
        .store
        .objects()
        .replaceAll(
            (name, bytes) ->
                name.startsWith(ledger)
                    ? Frames.withChecksum(
                        with(Arrays.copyOf(bytes, bytes.length - Sha256.BYTES), path, json))
                    : bytes);
    assertDamaged(() -> AuthorityFuzzTest.callAll(parties));
  }

  @ParameterizedTest
  @CsvSource({"tableKeys, {}", "rootKeys, [{}]"})
  void aReplyWithoutItsKeys(String name, String json) {
    Operation operation =
        Operation.ALL.stream().filter(each -> each.name().equals(name)).findAny().orElseThrow();
    assertThatThrownBy(() -> operation.readReply(json)).isInstanceOf(AuthCsherException.class);
  }

  @ParameterizedTest
  @CsvSource({"0, 0", "16, 1", "16, -1"})
  void indexPage(int bytes, int record) {
    Secret key = Parties.WRAPPING;
    byte[] entry = Arrays.copyOf(ByteBuffer.allocate(16).putInt(12, record).array(), bytes);
    byte[] page = new ChunkCipher(key.derive("index", Parties.KEY)).encrypt(0, entry);
    assertDamaged(
        () ->
            new KeyIndex(new TableKeys(key, key), Parties.KEY, 1)
                .recordsOf("a", at -> Optional.of(page)));
  }

  @Test
  void aPathThatNoEncodingHolds() {
    assertThatThrownBy(() -> Location.parse("/\ud800")).isInstanceOf(InvalidInputException.class);
    assertThatThrownBy(new Location("/\ud800")::path).isInstanceOf(InvalidInputException.class);
  }

  @Test
  void aSettingThatIsNoPath() {
    Config config = new Config(new HomeLayout(folder), Map.of("seals", "a\0"));
    assertThatThrownBy(config::seals).isInstanceOf(InvalidInputException.class);
  }

  private void open(byte[] value) throws IOException {
    new Recipient().open(folder, ValueCodec.read(value));
  }

  private static void assertDamaged(ThrowingCallable parse) {
    assertThatThrownBy(parse)
        .isInstanceOf(IntegrityException.class)
        .hasMessageContaining("damaged");
  }

  private static byte[] with(byte[] message, String path, String json) {
    Frames frames = Frames.of(message);
    JsonElement header = JsonParser.parseString(frames.header());
    String[] steps = path.split("/", -1);
    JsonElement parent = header;
    for (String step : Arrays.copyOf(steps, steps.length - 1)) {
      parent =
          parent instanceof JsonArray array
              ? array.get(Integer.parseInt(step))
              : parent.getAsJsonObject().get(step);
    }
    String last = steps[steps.length - 1];
    if (parent instanceof JsonArray array) {
      array.set(Integer.parseInt(last), JsonParser.parseString(json));
    } else {
      parent.getAsJsonObject().add(last, JsonParser.parseString(json));
    }
    return new Frames(frames.prefix(), header.toString(), frames.parts()).toBytes();
  }
}
