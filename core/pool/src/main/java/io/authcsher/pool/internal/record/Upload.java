package io.authcsher.pool.internal.record;

import static io.authcsher.lake.internal.common.codec.Codecs.BYTES;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.authcsher.he.Bfv;
import io.authcsher.he.BfvProductKey;
import io.authcsher.he.Keystream;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.crypto.RandomIds;
import io.authcsher.lake.internal.common.crypto.Sha256;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Holds a record as the server has it, with its re-randomised key if the pool has those. */
public record Upload(UUID id, Bfv ciphertext, @Nullable BfvProductKey key) {
  static final int MAX_BYTES = 1 << 17;

  /**
   * The header ties the record to its pool and its name, with no text that another record has too.
   */
  private static final Codec<byte[]> HEADER = BYTES.inField("binding");

  static Upload encrypt(Bfv plain, PublicKeys requester, boolean withKey) {
    Keystream random = Keystream.secret();
    return new Upload(
        RandomIds.next(),
        plain.refreshed(requester.encryption(), random),
        withKey ? requester.product().refreshed(requester.encryption(), random) : null);
  }

  static Upload fromBytes(byte[] bytes, UUID pool, UUID id, boolean withKey) {
    Format.Message<byte[]> message = Format.POOL_RECORD.decodeWithChecksum(bytes, HEADER);
    if (!Arrays.equals(message.header(), bindingOf(pool, id))) {
      throw new IntegrityException("It was made for another pool, or was renamed.");
    }
    Upload upload =
        Messages.parse(
            Format.POOL_RECORD,
            () ->
                new Upload(
                    id,
                    Bfv.fromBytes(message.parts().get(0)),
                    withKey ? BfvProductKey.fromBytes(message.parts().get(1)) : null));
    if (!upload.ciphertext.hasSpreadRandomHalf()) {
      throw new IntegrityException(
          "It is not properly encrypted, and would count under every key.");
    }
    return upload;
  }

  byte[] toBytes(UUID pool) {
    return Format.POOL_RECORD.encodeWithChecksum(
        HEADER,
        bindingOf(pool, id),
        key == null ? List.of(ciphertext.toBytes()) : List.of(ciphertext.toBytes(), key.toBytes()));
  }

  private static byte[] bindingOf(UUID pool, UUID record) {
    return Sha256.of((pool + "/" + record).getBytes(UTF_8));
  }
}
