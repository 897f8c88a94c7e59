package io.authcsher.lake.internal.common.store;

import static io.authcsher.lake.internal.common.codec.Codecs.BOOLEAN;
import static io.authcsher.lake.internal.common.codec.Codecs.INT;

import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.codec.Format;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.util.Enumeration;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An object of any size, as numbered pieces that each have a checksum. */
public final class Pieces {
  public static final int PIECE_BYTES = 8 << 20;

  private record Header(int index, boolean last) {
    static final Codec<Header> CODEC =
        Codec.object(
            (header, out) -> out.put("index", INT, header.index).put("last", BOOLEAN, header.last),
            in -> new Header(in.get("index", INT), in.get("last", BOOLEAN)));
  }

  private Pieces() {}

  public interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  public static void write(Content content, BiConsumer<Integer, byte[]> sink) {
    Writer writer = new Writer(sink);
    try {
      content.writeTo(writer);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    writer.store(true);
  }

  @SuppressWarnings("JdkObsolete") // SequenceInputStream takes only an Enumeration.
  public static InputStream open(IntFunction<byte @Nullable []> source) {
    Iterator<InputStream> pieces =
        Stream.iterate(
                read(source, 0),
                Objects::nonNull,
                piece -> piece.header().last() ? null : read(source, piece.header().index() + 1))
            .<InputStream>map(piece -> new ByteArrayInputStream(piece.parts().get(0)))
            .iterator();
    return new SequenceInputStream(
        new Enumeration<>() {
          @Override
          public boolean hasMoreElements() {
            return pieces.hasNext();
          }

          @Override
          public InputStream nextElement() {
            return pieces.next();
          }
        });
  }

  private static Format.Message<Header> read(IntFunction<byte @Nullable []> source, int index) {
    return Optional.ofNullable(source.apply(index))
        .map(bytes -> Format.KEYS.decodeWithChecksum(bytes, Header.CODEC))
        .filter(piece -> piece.header().index() == index && piece.parts().size() == 1)
        .orElseThrow(Format.KEYS::damaged);
  }

  private static final class Writer extends OutputStream {
    private final ByteArrayOutputStream piece = new ByteArrayOutputStream();
    private final BiConsumer<Integer, byte[]> sink;
    private int index;

    Writer(BiConsumer<Integer, byte[]> sink) {
      this.sink = sink;
    }

    @Override
    public void write(int oneByte) {
      write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      for (int done = 0; done < length; ) {
        if (piece.size() == PIECE_BYTES) {
          store(false);
        }
        int count = Math.min(length - done, PIECE_BYTES - piece.size());
        piece.write(bytes, offset + done, count);
        done += count;
      }
    }

    void store(boolean last) {
      sink.accept(
          index,
          Format.KEYS.encodeWithChecksum(
              Header.CODEC, new Header(index, last), List.of(piece.toByteArray())));
      index++;
      piece.reset();
    }
  }
}
