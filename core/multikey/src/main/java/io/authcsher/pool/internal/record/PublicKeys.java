package io.authcsher.pool.internal.record;

import io.authcsher.he.Bfv;
import io.authcsher.he.BfvProductKey;
import io.authcsher.lake.internal.codec.Codec;
import io.authcsher.lake.internal.codec.Format;
import java.util.List;

/** A requester's keys for encrypting and for multiplying. */
public record PublicKeys(Bfv encryption, BfvProductKey product) {
  public static final int MAX_BYTES = 1 << 17;

  private record Header() {
    static final Codec<Header> CODEC = Codec.object((header, out) -> {}, in -> new Header());
  }

  public static PublicKeys fromBytes(byte[] bytes) {
    List<byte[]> parts = Format.POOL_PUBLIC_KEY.decodeWithChecksum(bytes, Header.CODEC).parts();
    PublicKeys keys =
        Messages.parse(
            Format.POOL_PUBLIC_KEY,
            () ->
                new PublicKeys(Bfv.fromBytes(parts.get(0)), BfvProductKey.fromBytes(parts.get(1))));
    if (!keys.encryption.hasSpreadMask()) {
      throw Format.POOL_PUBLIC_KEY.damaged();
    }
    return keys;
  }

  public byte[] toBytes() {
    return Format.POOL_PUBLIC_KEY.encodeWithChecksum(
        Header.CODEC, new Header(), List.of(encryption.toBytes(), product.toBytes()));
  }
}
