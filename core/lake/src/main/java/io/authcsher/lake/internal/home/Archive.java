package io.authcsher.lake.internal.home;

import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;

import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.crypto.ChunkCipher;
import io.authcsher.lake.internal.common.crypto.Secret;
import io.authcsher.lake.internal.scheme.keys.Passphrase;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Named entries in one file under a passphrase. None can be changed, moved or dropped unnoticed.
 */
final class Archive {
  private static final int MAX_CHUNK_BYTES = 96 << 20;

  private record Header(@Nullable String name) {
    static final Codec<Header> CODEC =
        Codec.object(
            (header, out) -> out.optional("name", TEXT, header.name),
            in -> new Header(in.optional("name", TEXT)));
  }

  private Archive() {}

  /** Gives the content a sink for its entries. */
  static void write(
      OutputStream file,
      Passphrase passphrase,
      java.util.function.Consumer<BiConsumer<String, byte[]>> content)
      throws IOException {
    DataOutputStream out = new DataOutputStream(new BufferedOutputStream(file));
    byte[] salt = Secret.generate().bytes();
    ChunkCipher cipher = new ChunkCipher(passphrase.stretch(salt));
    out.write(Format.BACKUP.prefix());
    out.write(salt);
    AtomicLong position = new AtomicLong();
    BiConsumer<Header, byte[]> put =
        (header, bytes) -> {
          byte[] chunk =
              cipher.encrypt(
                  position.getAndIncrement(),
                  Format.BACKUP.encode(Header.CODEC, header, List.of(bytes)));
          try {
            out.writeInt(chunk.length);
            out.write(chunk);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        };
    content.accept((name, bytes) -> put.accept(new Header(name), bytes));
    put.accept(new Header(null), new byte[0]); // This marks the end.
    out.flush();
  }

  static void read(
      InputStream file, Function<byte[], Secret> keyOfSalt, BiConsumer<String, byte[]> sink)
      throws IOException {
    DataInputStream in = new DataInputStream(new BufferedInputStream(file));
    Format.BACKUP.requirePrefix(in.readNBytes(Format.PREFIX_BYTES));
    try {
      ChunkCipher cipher = new ChunkCipher(keyOfSalt.apply(in.readNBytes(Secret.BYTES)));
      for (long position = 0; ; position++) {
        int length = in.readInt();
        byte[] chunk = in.readNBytes(length < 0 || length > MAX_CHUNK_BYTES ? 0 : length);
        Format.Message<Header> entry =
            Format.BACKUP.decode(
                cipher.decrypt(position, chunk, 0, chunk.length).orElseThrow(Archive::unreadable),
                Header.CODEC);
        String name = entry.header().name();
        if (name == null) {
          return;
        }
        if (entry.parts().size() != 1
            || Arrays.stream(name.split("/", -1))
                .anyMatch(part -> !part.matches("[\\w-][\\w.-]*"))) {
          throw unreadable();
        }
        sink.accept(name, entry.parts().get(0));
      }
    } catch (EOFException e) {
      throw unreadable();
    }
  }

  private static IntegrityException unreadable() {
    return new IntegrityException(
        "The backup does not open: the passphrase is another, or the file is damaged or cut short."
            + " Nothing was restored.");
  }
}
