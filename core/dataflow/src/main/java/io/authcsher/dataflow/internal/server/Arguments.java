package io.authcsher.dataflow.internal.server;

import static io.authcsher.lake.internal.common.codec.Codecs.BYTES;
import static io.authcsher.lake.internal.common.codec.Codecs.ID;
import static io.authcsher.lake.internal.common.codec.Codecs.INT;
import static io.authcsher.lake.internal.common.codec.Codecs.LONGS;
import static io.authcsher.lake.internal.common.codec.Codecs.list;

import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.codec.Format;
import java.util.List;
import java.util.UUID;

/**
 * Holds one row's arguments, or the stored ones that rows share.
 *
 * @param ciphertexts those of the protected parameters, one after another
 */
public record Arguments(Header header, List<byte[]> ciphertexts) {
  /**
   * Holds what the server may know of the arguments.
   *
   * @param values for each parameter, a public one's values or a protected one's length alone
   * @param ticket encrypted for the module
   */
  public record Header(
      UUID id, UUID program, UUID stored, List<long[]> values, byte[] ticket, int attempts) {
    private static final Codec<Header> CODEC =
        Codec.object(
            (header, out) ->
                out.put("id", ID, header.id)
                    .put("program", ID, header.program)
                    .put("stored", ID, header.stored)
                    .put("values", list(LONGS), header.values)
                    .put("ticket", BYTES, header.ticket)
                    .put("attempts", INT, header.attempts),
            in ->
                new Header(
                    in.get("id", ID),
                    in.get("program", ID),
                    in.get("stored", ID),
                    in.get("values", list(LONGS)),
                    in.get("ticket", BYTES),
                    in.get("attempts", INT)));
  }

  public static Arguments read(byte[] bytes) {
    Format.Message<Header> message = Format.DATAFLOW_INPUT.decodeWithChecksum(bytes, Header.CODEC);
    return new Arguments(message.header(), message.parts());
  }

  public byte[] toBytes() {
    return Format.DATAFLOW_INPUT.encodeWithChecksum(Header.CODEC, header, ciphertexts);
  }
}
