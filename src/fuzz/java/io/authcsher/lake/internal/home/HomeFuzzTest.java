package io.authcsher.lake.internal.home;

import static io.authcsher.fuzz.Fuzzing.check;
import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;
import static io.authcsher.lake.internal.common.codec.Codecs.map;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.fuzz.FuzzTarget;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.crypto.ChunkCipher;
import io.authcsher.lake.internal.common.crypto.Secret;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;

/** A home's settings, and its backup. */
class HomeFuzzTest {
  private static final Secret KEY = new Secret(new byte[Secret.BYTES]);

  @TempDir static Path folder;

  @FuzzTarget
  void archive(byte[] input) {
    check(
        input,
        damage -> {
          byte[] entry =
              damage.message(
                  Format.BACKUP.encode(
                      TEXT.inField("name"), "keys/a.secret", List.of(new byte[3])));
          byte[] archive = archiveOf(entry, Format.BACKUP.encode(map(TEXT), Map.of()));
          Archive.read(
              new ByteArrayInputStream(damage.below(2) == 1 ? damage.bytes(archive) : archive),
              salt -> KEY,
              (name, bytes) ->
                  assertThat(Path.of("home").resolve(name).normalize())
                      .startsWithRaw(Path.of("home")));
        });
  }

  @FuzzTarget
  void settings(byte[] input) {
    check(
        input,
        damage -> {
          String text =
              damage.text(
                  "engine=portable\nlake=s3://bucket/lake\nroots=/a, s3://bucket\nseals=seals\n");
          Files.write(folder.resolve(Settings.FILE), text.getBytes(UTF_8));
          Config config = Config.load(Settings.of(folder));
          assertThat(List.of(config.lake(), config.seals(), config.roots(), config.engine()))
              .doesNotContainNull();
        });
  }

  /**
   * Returns an archive as {@link Archive#write} makes it, but of any entries and without stretching
   * a passphrase.
   */
  private static byte[] archiveOf(byte[]... entries) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    out.write(Format.BACKUP.prefix());
    out.write(new byte[Secret.BYTES]);
    for (int position = 0; position < entries.length; position++) {
      byte[] chunk = new ChunkCipher(KEY).encrypt(position, entries[position]);
      out.writeInt(chunk.length);
      out.write(chunk);
    }
    return bytes.toByteArray();
  }
}
