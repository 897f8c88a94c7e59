package io.authcsher.dataflow.internal.trusted;

import static io.authcsher.lake.internal.common.codec.Codecs.BOOLEAN;
import static io.authcsher.lake.internal.common.codec.Codecs.BYTES;
import static io.authcsher.lake.internal.common.codec.Codecs.list;

import io.authcsher.lake.internal.common.codec.Codec;
import java.util.List;

/** Holds a comparison's outcome, or fresh ciphertexts. Every refusal is the same. */
public record Reply(boolean accepted, boolean outcome, List<byte[]> ciphertexts) {
  public static final Reply REFUSED = new Reply(false, false, List.of());

  public static final Codec<Reply> CODEC =
      Codec.object(
          (reply, out) ->
              out.put("accepted", BOOLEAN, reply.accepted)
                  .put("outcome", BOOLEAN, reply.outcome)
                  .put("ciphertexts", list(BYTES), reply.ciphertexts),
          in ->
              new Reply(
                  in.get("accepted", BOOLEAN),
                  in.get("outcome", BOOLEAN),
                  in.get("ciphertexts", list(BYTES))));
}
