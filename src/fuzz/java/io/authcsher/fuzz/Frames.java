package io.authcsher.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.codec.Json;
import io.authcsher.lake.internal.common.crypto.Sha256;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** A message of {@link Format} taken apart, so that any text can be its header. */
record Frames(byte[] prefix, String header, List<byte[]> parts) {
  static Frames of(byte[] valid) {
    ByteBuffer in = ByteBuffer.wrap(valid).position(Format.PREFIX_BYTES);
    List<byte[]> parts = new ArrayList<>();
    while (in.hasRemaining()) {
      byte[] part = new byte[in.getInt()];
      in.get(part);
      parts.add(part);
    }
    return new Frames(
        Arrays.copyOf(valid, Format.PREFIX_BYTES), new String(parts.remove(0), UTF_8), parts);
  }

  /** Returns a message with any header at all, whether or not its format's codec would write it. */
  static byte[] message(Format format, Map<String, ?> header, byte[]... parts) {
    return new Frames(format.prefix(), Json.write(header), List.of(parts)).toBytes();
  }

  static byte[] withChecksum(byte[] body) {
    return ByteBuffer.allocate(body.length + Sha256.BYTES).put(body).put(Sha256.of(body)).array();
  }

  byte[] toBytes() {
    List<byte[]> all = new ArrayList<>(parts);
    all.add(0, header.getBytes(UTF_8));
    int size = all.stream().mapToInt(part -> Integer.BYTES + part.length).sum();
    ByteBuffer out = ByteBuffer.allocate(prefix.length + size).put(prefix);
    all.forEach(part -> out.putInt(part.length).put(part));
    return out.array();
  }
}
