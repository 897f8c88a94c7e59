package io.authcsher.dataflow.internal.trusted;

import static io.authcsher.lake.internal.common.codec.Codecs.BYTES;
import static io.authcsher.lake.internal.common.codec.Codecs.INT;
import static io.authcsher.lake.internal.common.codec.Codecs.list;

import io.authcsher.lake.internal.common.codec.Codec;
import java.util.List;

/**
 * Carries a run's next question. It names no operation, since the module knows where the run is.
 *
 * @param number counts the run's calls from zero
 * @param shown the ciphertexts of the operands that the run has not shown before
 */
public record Call(byte[] ticket, int attempt, int number, List<byte[]> shown) {
  static final Codec<Call> CODEC =
      Codec.object(
          (call, out) ->
              out.put("ticket", BYTES, call.ticket)
                  .put("attempt", INT, call.attempt)
                  .put("number", INT, call.number)
                  .put("shown", list(BYTES), call.shown),
          in ->
              new Call(
                  in.get("ticket", BYTES),
                  in.get("attempt", INT),
                  in.get("number", INT),
                  in.get("shown", list(BYTES))));
}
