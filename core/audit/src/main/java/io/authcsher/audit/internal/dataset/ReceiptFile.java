package io.authcsher.audit.internal.dataset;

import static io.authcsher.lake.internal.common.codec.Codecs.ID;
import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;
import static io.authcsher.lake.internal.common.codec.Codecs.list;

import io.authcsher.audit.internal.query.StatedQuery;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.codec.Format;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;

/** A stored receipt says what it claims to answer, and has a cipher for each group. */
public record ReceiptFile(Header header, List<byte[]> sums) {
  public static final int MAX_BYTES = 64 << 20;

  private static final int MAX_HEADER_BYTES = 1 << 20;

  private static final Codec<StatedQuery> QUERY =
      Codec.object(
          (query, out) ->
              out.put("where", TEXT, query.where())
                  .put("groupBy", list(TEXT), query.groupBy())
                  .put("weight", TEXT, query.weight()),
          in ->
              new StatedQuery(
                  in.get("where", TEXT), in.get("groupBy", list(TEXT)), in.get("weight", TEXT)));

  /**
   * The header holds only a hash of the groups' keys, since a verifier finds the keys in the
   * dataset.
   */
  public record Header(UUID dataset, StatedQuery query, String groups) {
    private static final Codec<Header> CODEC =
        Codec.object(
            (header, out) ->
                out.put("dataset", ID, header.dataset)
                    .put("query", QUERY, header.query)
                    .put("groups", TEXT, header.groups),
            in ->
                new Header(in.get("dataset", ID), in.get("query", QUERY), in.get("groups", TEXT)));

    public Header {
      Stream.of(dataset, query, groups).forEach(Objects::requireNonNull);
    }
  }

  public static ReceiptFile read(byte[] bytes) {
    if (bytes.length > MAX_BYTES) {
      throw new InvalidInputException("A receipt has at most 64 MB. Check that the file is one.");
    }
    if (bytes.length < Format.PREFIX_BYTES + Integer.BYTES
        || ByteBuffer.wrap(bytes).getInt(Format.PREFIX_BYTES) > MAX_HEADER_BYTES) {
      throw Format.AUDIT_RECEIPT.damaged();
    }
    Format.Message<Header> message = Format.AUDIT_RECEIPT.decodeWithChecksum(bytes, Header.CODEC);

    return new ReceiptFile(message.header(), message.parts());
  }

  public byte[] toBytes() {
    return Format.AUDIT_RECEIPT.encodeWithChecksum(Header.CODEC, header, sums);
  }
}
