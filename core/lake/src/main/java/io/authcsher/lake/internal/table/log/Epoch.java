package io.authcsher.lake.internal.table.log;

import static io.authcsher.lake.internal.common.codec.Codecs.LONG;
import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;
import static java.util.Objects.requireNonNull;

import io.authcsher.lake.internal.common.codec.Codec;

/** One batch of a stream. A table takes each stream's batches once, in rising order. */
public record Epoch(String stream, long number) {
  static final Codec<Epoch> CODEC =
      Codec.object(
          (epoch, out) -> out.put("stream", TEXT, epoch.stream).put("number", LONG, epoch.number),
          in -> new Epoch(in.get("stream", TEXT), in.get("number", LONG)));

  public Epoch {
    requireNonNull(stream);
  }

  /** Streams go by their producer too, or one could pass another's batches off as repeats. */
  public String keyFor(String producer) {
    return producer + "/" + stream;
  }
}
