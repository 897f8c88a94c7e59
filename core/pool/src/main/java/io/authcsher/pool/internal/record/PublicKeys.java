package io.authcsher.pool.internal.record;

import static io.authcsher.lake.internal.common.codec.Codecs.ID;

import io.authcsher.he.Bfv;
import io.authcsher.he.BfvProductKey;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.codec.Format;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Holds a requester's keys for encrypting and for multiplying.
 *
 * @param pool null for keys of 0.1.0, which served every pool
 */
public record PublicKeys(@Nullable UUID pool, Bfv encryption, BfvProductKey product) {
  public static final int MAX_BYTES = 1 << 17;

  private record Header(@Nullable UUID pool) {
    static final Codec<Header> CODEC =
        Codec.object(
            (header, out) -> out.optional("pool", ID, header.pool),
            in -> new Header(in.optional("pool", ID)));
  }

  public static PublicKeys fromBytes(byte[] bytes) {
    Format.Message<Header> message = Format.POOL_PUBLIC_KEY.decodeWithChecksum(bytes, Header.CODEC);
    List<byte[]> parts = message.parts();
    PublicKeys keys =
        Messages.parse(
            Format.POOL_PUBLIC_KEY,
            () ->
                new PublicKeys(
                    message.header().pool(),
                    Bfv.fromBytes(parts.get(0)),
                    BfvProductKey.fromBytes(parts.get(1))));
    if (!keys.encryption.hasSpreadRandomHalf()) {
      throw Format.POOL_PUBLIC_KEY.damaged();
    }
    return keys;
  }

  public byte[] toBytes() {
    return Format.POOL_PUBLIC_KEY.encodeWithChecksum(
        Header.CODEC, new Header(pool), List.of(encryption.toBytes(), product.toBytes()));
  }
}
