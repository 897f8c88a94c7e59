package io.authcsher.lake.internal.common.signing;

import static io.authcsher.lake.internal.common.codec.Codecs.BYTES;
import static io.authcsher.lake.internal.common.codec.Codecs.INT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.crypto.ChunkCipher;
import io.authcsher.lake.internal.common.crypto.Secret;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.bouncycastle.crypto.AsymmetricCipherKeyPair;
import org.bouncycastle.crypto.hpke.HPKE;
import org.bouncycastle.crypto.hpke.HPKEContext;
import org.bouncycastle.crypto.hpke.HPKEContextWithEncapsulation;

/** Encryption to a recipient's X25519 key: HPKE exports a key, and the JDK's AES-GCM uses it. */
public final class Wrapping {
  private static final byte[] INFO = "authcsher/1/wrapped".getBytes(UTF_8);
  private static final int CHUNK_BYTES = 1 << 16;

  private record Header(byte[] encapsulation, int chunks) {
    static final Codec<Header> CODEC =
        Codec.object(
            (header, out) ->
                out.put("encapsulation", BYTES, header.encapsulation)
                    .put("chunks", INT, header.chunks),
            in -> new Header(in.get("encapsulation", BYTES), in.get("chunks", INT)));

    Header {
      requireNonNull(encapsulation);
    }
  }

  private Wrapping() {}

  public static byte[] publicKeyOf(Secret seed) {
    return hpke().serializePublicKey(keyPair(seed).getPublic());
  }

  public static byte[] wrap(byte[] publicKey, byte[] plain) {
    HPKEContextWithEncapsulation context =
        hpke().setupBaseS(hpke().deserializePublicKey(publicKey), INFO);
    int count = Math.max(1, (plain.length + CHUNK_BYTES - 1) / CHUNK_BYTES);
    ChunkCipher cipher = cipher(context, count);
    List<byte[]> chunks = new ArrayList<>();
    for (int from = 0; chunks.size() < count; from += CHUNK_BYTES) {
      int to = Math.min(plain.length, from + CHUNK_BYTES);
      chunks.add(cipher.encrypt(chunks.size(), Arrays.copyOfRange(plain, from, to)));
    }
    return Format.WRAPPED.encode(
        Header.CODEC, new Header(context.getEncapsulation(), count), chunks);
  }

  /** Returns nothing if the message is for another recipient. Callers check its signature first. */
  public static Optional<byte[]> unwrap(Secret seed, byte[] wrapped) {
    Format.Message<Header> message = Format.WRAPPED.decode(wrapped, Header.CODEC);
    if (message.parts().isEmpty()) {
      throw Format.WRAPPED.damaged(); // Without a chunk, no tag would be checked.
    }
    HPKEContext context;
    try {
      context = hpke().setupBaseR(message.header().encapsulation(), keyPair(seed), INFO);
    } catch (IllegalArgumentException | IllegalStateException notAPublicKey) {
      throw Format.WRAPPED.damaged();
    }
    ChunkCipher cipher = cipher(context, message.parts().size());
    ByteArrayOutputStream plain = new ByteArrayOutputStream(wrapped.length);
    for (int i = 0; i < message.parts().size(); i++) {
      byte[] chunk = message.parts().get(i);
      Optional<byte[]> opened = cipher.decrypt(i, chunk, 0, chunk.length);
      if (opened.isEmpty()) {
        return opened;
      }
      plain.writeBytes(opened.get());
    }
    return Optional.of(plain.toByteArray());
  }

  // The key depends on the number of chunks, so none can be dropped from the end.
  private static ChunkCipher cipher(HPKEContext context, int chunks) {
    return new ChunkCipher(
        new Secret(context.export(Integer.toString(chunks).getBytes(UTF_8), Secret.BYTES)));
  }

  private static AsymmetricCipherKeyPair keyPair(Secret seed) {
    return hpke().deriveKeyPair(seed.bytes());
  }

  private static HPKE hpke() {
    return new HPKE(
        HPKE.mode_base, HPKE.kem_X25519_SHA256, HPKE.kdf_HKDF_SHA256, HPKE.aead_EXPORT_ONLY);
  }
}
