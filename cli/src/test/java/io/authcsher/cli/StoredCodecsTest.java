package io.authcsher.cli;

import static io.authcsher.lake.internal.common.codec.Codecs.BYTES;
import static io.authcsher.lake.internal.common.codec.Codecs.ID;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import io.authcsher.cli.companion.DataflowFiles;
import io.authcsher.dataflow.internal.owner.OwnerKey;
import io.authcsher.dataflow.internal.server.Arguments;
import io.authcsher.dataflow.internal.server.Outcome;
import io.authcsher.dataflow.internal.server.ProgramFile;
import io.authcsher.lake.internal.authority.state.Keyring;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.crypto.ChunkCipher;
import io.authcsher.lake.internal.common.crypto.Secret;
import io.authcsher.lake.internal.common.crypto.Sha256;
import io.authcsher.lake.internal.common.signing.Signed;
import io.authcsher.lake.internal.scheme.keys.Generation;
import io.authcsher.lake.internal.scheme.keys.Passphrase;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each codec writes what it reads of the first release's files back as the same bytes. */
class StoredCodecsTest {
  private static final Path FIXTURES = Path.of("../compatibility/v1");

  enum Frame {
    PLAIN,
    CHECKSUM,
    IN_SIGNED
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          **/_log/0*                   | SIGNED           | PLAIN     | lake.internal.common.signing.Signed$Header#CODEC
          **.checkpoint                | CHECKPOINT       | PLAIN     | lake.internal.table.log.Checkpoint#LISTING
          **.seal                      | WRAPPED          | IN_SIGNED | lake.internal.common.signing.Wrapping$Header#CODEC
          **/identity                  | KEYS             | CHECKSUM  | lake.internal.common.signing.Signer#CODEC
          **.secret                    | KEYS             | CHECKSUM  | lake.internal.scheme.keys.ApplicationKeys#HEADER
          **/public-keys/**            | KEYS             | CHECKSUM  | lake.internal.common.store.Pieces$Header#CODEC
          **/authority/applications/** | RECORD           | CHECKSUM  | lake.internal.authority.state.PublishedKeys$Listed#CODEC
          **/grants/**                 | RECORD           | CHECKSUM  | lake.internal.authority.state.GrantStore#STANDING
          **/heads/**                  | RECORD           | CHECKSUM  | lake.internal.authority.Head#CODEC
          **/keyring/*                 | RECORD           | CHECKSUM  | lake.internal.authority.state.Keyring$Stored#CODEC
          **/parties/**                | RECORD           | CHECKSUM  | lake.internal.authority.Party#CODEC
          **/retirements/*             | RECORD           | CHECKSUM  | lake.internal.authority.Retirement#CODEC
          **/secrets/**                | RECORD           | CHECKSUM  | lake.internal.authority.state.Vault$Stored#CODEC
          **/tables/**                 | RECORD           | CHECKSUM  | lake.internal.authority.state.Heads#CLAIM
          home/audit/*.key             | KEYS             | CHECKSUM  | audit.internal.scheme.SecretNumbers#CODEC
          owner.pub                    | AUDIT_PUBLIC_KEY | CHECKSUM  | audit.internal.scheme.PublicNumbers#CODEC
          **/audit.manifest            | AUDIT_MANIFEST   | IN_SIGNED | audit.internal.dataset.Manifest#CODEC
          **.clear                     | AUDIT_CLEAR      | PLAIN     | audit.internal.dataset.Parts#CLEAR
          **.ciphers                   | AUDIT_CIPHERS    | PLAIN     | lake.internal.common.codec.Codecs#ID
          *.receipt                    | AUDIT_RECEIPT    | CHECKSUM  | audit.internal.dataset.ReceiptFile$Header#CODEC
          home/dataflow/*.key          | KEYS             | CHECKSUM  | dataflow.internal.owner.OwnerKey#CODEC
          *.program                    | DATAFLOW_PROGRAM | CHECKSUM  | dataflow.internal.program.Signature#CODEC
          *.{inputs,results}           | DATAFLOW_BATCH   | CHECKSUM  | lake.internal.common.codec.Codecs#TEXT
          home/pool/*.key              | KEYS             | CHECKSUM  | pool.internal.requester.Seed#CODEC
          requester.pub                | POOL_PUBLIC_KEY  | CHECKSUM  | pool.internal.record.PublicKeys$Header#CODEC
          **/pool.manifest             | POOL_MANIFEST    | CHECKSUM  | pool.internal.record.StoredPool$Manifest#CODEC
          **.record                    | POOL_RECORD      | CHECKSUM  | pool.internal.record.Upload#HEADER
          *.request                    | POOL_REQUEST     | CHECKSUM  | pool.internal.message.Question#CODEC
          *.response                   | POOL_RESPONSE    | CHECKSUM  | pool.internal.message.Response$Header#CODEC
          """)
  void files(String glob, Format format, Frame frame, String codec) throws IOException {
    for (byte[] file : fixtures(glob)) {
      byte[] stored = frame == Frame.IN_SIGNED ? Signed.unchecked(file) : file;
      assertThat(rewritten(stored, format, frame, codecNamed(codec)))
          .isEqualTo(format == Format.POOL_MANIFEST ? inVersionTwo(stored) : stored);
    }
  }

  /** Today's commits have more fields. */
  @Test
  void aCommitKeepsEveryFieldThatItHad() throws IOException {
    Codec<?> codec = codecNamed("lake.internal.table.log.Commit#CODEC");
    for (byte[] file : fixtures("**/_log/0*")) {
      byte[] stored = Signed.unchecked(file);
      assertWithin(
          headerOf(stored), headerOf(rewritten(stored, Format.COMMIT, Frame.PLAIN, codec)));
    }
  }

  private static JsonElement headerOf(byte[] message) {
    int start = Format.PREFIX_BYTES + Integer.BYTES;
    return JsonParser.parseString(new String(message, start, message.length - start, UTF_8));
  }

  private static void assertWithin(JsonElement old, JsonElement now) {
    if (old.isJsonObject()) {
      old.getAsJsonObject()
          .asMap()
          .forEach((name, value) -> assertWithin(value, now.getAsJsonObject().get(name)));
    } else if (old.isJsonArray()) {
      assertThat(now.getAsJsonArray())
          .zipSatisfy(old.getAsJsonArray(), (item, before) -> assertWithin(before, item));
    } else {
      assertThat(now).isEqualTo(old);
    }
  }

  @Test
  void theKeysThatTheAuthorityEncrypts() throws IOException {
    record Locked(byte[] lock, byte[] masters) {}
    record Vaulted(UUID salt, byte[] keys) {}
    Locked keyring =
        Format.RECORD
            .decodeWithChecksum(
                fixtures("home/authority/keyring/*").get(0),
                Codec.readOnly(in -> new Locked(in.get("lock", BYTES), in.get("masters", BYTES))))
            .header();
    String masters =
        decrypt(
            Passphrase.read(FIXTURES.resolve("passphrase")).stretch(keyring.lock()),
            keyring.masters());
    assertRewrites(Keyring.MASTERS, masters);

    Vaulted secrets =
        Format.RECORD
            .decodeWithChecksum(
                fixtures("**/secrets/other/*").get(0),
                Codec.readOnly(in -> new Vaulted(in.get("salt", ID), in.get("keys", BYTES))))
            .header();
    Secret master = Keyring.MASTERS.fromText(masters).get(0);
    assertRewrites(
        Generation.CODEC,
        decrypt(master.derive("vault", "other", 0, secrets.salt()), secrets.keys()));
  }

  @Test
  void theMessagesWithinDataflowFiles() throws IOException {
    byte[] conversionData = ProgramFile.read(fixtures("*.program").get(0)).conversionData();
    assertRewrites(
        codecNamed("dataflow.internal.program.ConversionData#CODEC"),
        decrypted("conversion-data", conversionData).stripTrailing());

    assertThat(DataflowFiles.readInputs(FIXTURES.resolve("used.inputs")).rows())
        .isNotEmpty()
        .allSatisfy(
            row -> {
              Arguments arguments = Arguments.read(row);
              assertThat(arguments.toBytes()).isEqualTo(row);
              assertRewrites(
                  codecNamed("dataflow.internal.program.Ticket#CODEC"),
                  decrypted("ticket", arguments.header().ticket()));
            });
    assertThat(DataflowFiles.readResults(FIXTURES.resolve("used.results")))
        .isNotEmpty()
        .allSatisfy(result -> assertThat(Outcome.read(result).toBytes()).isEqualTo(result));
  }

  /** A pool's manifest is written in its newest version, which has the same fields. */
  private static byte[] inVersionTwo(byte[] message) {
    byte[] body = Arrays.copyOf(message, message.length - Sha256.BYTES);
    body[Format.PREFIX_BYTES - 1] = 2;
    return ByteBuffer.allocate(message.length).put(body).put(Sha256.of(body)).array();
  }

  private static <T> byte[] rewritten(byte[] stored, Format format, Frame frame, Codec<T> codec) {
    if (frame == Frame.CHECKSUM) {
      Format.Message<T> message = format.decodeWithChecksum(stored, codec);
      return format.encodeWithChecksum(codec, message.header(), message.parts());
    }
    Format.Message<T> message = format.decode(stored, codec);
    return format.encode(codec, message.header(), message.parts());
  }

  private static <T> void assertRewrites(Codec<T> codec, String json) {
    assertThat(codec.toText(codec.fromText(json))).isEqualTo(json);
  }

  private static String decrypted(String kind, byte[] envelope) {
    Secret owner = OwnerKey.load(FIXTURES.resolve("home/dataflow/default.key")).dataflow();
    Format.Message<UUID> message = Format.DATAFLOW_ENVELOPE.decode(envelope, ID);
    return decrypt(owner.derive("dataflow", kind, message.header()), message.parts().get(0));
  }

  private static String decrypt(Secret key, byte[] chunk) {
    return new String(new ChunkCipher(key).decrypt(0, chunk, 0, chunk.length).orElseThrow(), UTF_8);
  }

  private static List<byte[]> fixtures(String glob) throws IOException {
    PathMatcher matcher = FIXTURES.getFileSystem().getPathMatcher("glob:" + glob);
    List<byte[]> files = new ArrayList<>();
    try (Stream<Path> all = Files.walk(FIXTURES)) {
      for (Path file : all.filter(Files::isRegularFile).toList()) {
        if (matcher.matches(FIXTURES.relativize(file))) {
          files.add(Files.readAllBytes(file));
        }
      }
    }
    assertThat(files).as(glob).isNotEmpty();
    return files;
  }

  /** Most codecs are private to the class that stores the file, and should stay so. */
  private static Codec<?> codecNamed(String name) {
    String[] classAndField = name.split("#", 2);
    try {
      Field field =
          Class.forName("io.authcsher." + classAndField[0]).getDeclaredField(classAndField[1]);
      field.setAccessible(true);
      return (Codec<?>) field.get(null);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("There is no codec " + name, e);
    }
  }
}
