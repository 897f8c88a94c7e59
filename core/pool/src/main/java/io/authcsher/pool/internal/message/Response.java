package io.authcsher.pool.internal.message;

import static io.authcsher.lake.internal.common.codec.Codecs.ID;
import static io.authcsher.lake.internal.common.codec.Codecs.INT;
import static java.util.Objects.requireNonNull;

import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.pool.internal.record.Messages;
import io.authcsher.pool.internal.record.StoredPool;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;

/** Holds a search's results, with the request's note. */
public record Response(Header header, byte[] note, List<byte[]> results) {
  public static final int MAX_BYTES = 1 << 28;

  /** The padding's length and the sums' widths follow from how many records were listed. */
  public record Header(UUID request, int records) {
    private static final Codec<Header> CODEC =
        Codec.object(
            (header, out) ->
                out.put("request", ID, header.request).put("records", INT, header.records),
            in -> new Header(in.get("request", ID), in.get("records", INT)));

    public Header {
      requireNonNull(request);
      Objects.checkIndex(records, StoredPool.MAX_RECORDS + 1);
    }
  }

  public static Response fromBytes(byte[] bytes) {
    Format.Message<Header> message = Format.POOL_RESPONSE.decodeWithChecksum(bytes, Header.CODEC);
    List<byte[]> parts = message.parts();
    return Messages.parse(
        Format.POOL_RESPONSE,
        () -> new Response(message.header(), parts.get(0), parts.subList(1, parts.size())));
  }

  public byte[] toBytes() {
    return Format.POOL_RESPONSE.encodeWithChecksum(
        Header.CODEC, header, Stream.concat(Stream.of(note), results.stream()).toList());
  }
}
