package io.authcsher.lake.internal.authority;

import static io.authcsher.lake.internal.common.codec.Codecs.ID;
import static io.authcsher.lake.internal.common.codec.Codecs.INT;
import static java.util.Objects.requireNonNull;

import io.authcsher.lake.internal.common.codec.Codec;
import java.util.UUID;

/** The tags of one file in one epoch. */
public record Tags(UUID file, int epoch) {
  public static final Codec<Tags> CODEC =
      Codec.object(
          (tags, out) -> out.put("file", ID, tags.file).put("epoch", INT, tags.epoch),
          in -> new Tags(in.get("file", ID), in.get("epoch", INT)));

  public Tags {
    requireNonNull(file);
  }

  @Override
  public String toString() {
    return file + "-" + epoch;
  }
}
