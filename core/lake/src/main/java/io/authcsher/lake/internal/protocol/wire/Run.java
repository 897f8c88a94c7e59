package io.authcsher.lake.internal.protocol.wire;

import static io.authcsher.lake.internal.common.codec.Codecs.INT;

import io.authcsher.lake.internal.common.codec.Codec;

/** Consecutive lanes of one stripe. The file is a position in the request's list. */
public record Run(int file, int stripe, int firstLane, int lanes) {
  public static final Codec<Run> CODEC =
      Codec.object(
          (run, out) ->
              out.put("file", INT, run.file)
                  .put("stripe", INT, run.stripe)
                  .put("firstLane", INT, run.firstLane)
                  .put("lanes", INT, run.lanes),
          in ->
              new Run(
                  in.get("file", INT),
                  in.get("stripe", INT),
                  in.get("firstLane", INT),
                  in.get("lanes", INT)));
}
