package io.authcsher.lake.internal.common.signing;

import static io.authcsher.lake.internal.common.codec.Codecs.BYTES;
import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.crypto.Sha256;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A payload whose signature has been checked, with the name of its signer. */
public record Signed(String signer, byte[] payload) {
  private record Header(String signer, byte[] signature) {
    static final Codec<Header> CODEC =
        Codec.object(
            (header, out) ->
                out.put("signer", TEXT, header.signer).put("signature", BYTES, header.signature),
            in -> new Header(in.get("signer", TEXT), in.get("signature", BYTES)));

    Header {
      requireNonNull(signer);
      requireNonNull(signature);
    }
  }

  public static byte[] sign(Signer signer, byte[] payload) {
    Header header = new Header(signer.name(), signer.sign(statement(signer.name(), payload)));
    return Format.SIGNED.encode(Header.CODEC, header, List.of(payload));
  }

  /** Returns nothing unless it was signed with a key that the lookup has for the signer's name. */
  public static Optional<Signed> verify(
      byte[] bytes, Function<String, List<byte[]>> verifyingKeys) {
    Format.Message<Header> message = messageOf(bytes);
    Header header = message.header();
    byte[] payload = message.parts().get(0);
    return verifyingKeys.apply(header.signer()).stream()
        .filter(
            key -> Signer.verifies(key, statement(header.signer(), payload), header.signature()))
        .findAny()
        .map(key -> new Signed(header.signer(), payload));
  }

  /**
   * Returns the payload without checking it, for a caller that must learn from it which key
   * verifies it.
   */
  public static byte[] unchecked(byte[] bytes) {
    return messageOf(bytes).parts().get(0);
  }

  private static Format.Message<Header> messageOf(byte[] bytes) {
    Format.Message<Header> message = Format.SIGNED.decode(bytes, Header.CODEC);
    if (message.parts().size() != 1) {
      throw Format.SIGNED.damaged();
    }
    return message;
  }

  private static byte[] statement(String signer, byte[] payload) {
    return ("authcsher/1/signed/" + signer + "/" + Sha256.hex(payload)).getBytes(UTF_8);
  }
}
