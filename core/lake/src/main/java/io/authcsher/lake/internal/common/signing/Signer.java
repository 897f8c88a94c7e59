package io.authcsher.lake.internal.common.signing;

import static io.authcsher.lake.internal.common.codec.Codecs.SECRET;
import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;
import static java.util.Objects.requireNonNull;

import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.crypto.Secret;
import org.bouncycastle.crypto.params.Ed25519PrivateKeyParameters;
import org.bouncycastle.math.ec.rfc8032.Ed25519;

/** A named Ed25519 key. */
public record Signer(String name, Secret key) {
  public static final Codec<Signer> CODEC =
      Codec.object(
          (signer, out) -> out.put("name", TEXT, signer.name).put("key", SECRET, signer.key),
          in -> new Signer(in.get("name", TEXT), in.get("key", SECRET)));

  public Signer {
    requireNonNull(name);
    requireNonNull(key);
  }

  public static Signer generate(String name) {
    return new Signer(name, Secret.generate());
  }

  public byte[] verifyingKey() {
    return new Ed25519PrivateKeyParameters(key.bytes()).generatePublicKey().getEncoded();
  }

  public byte[] sign(byte[] message) {
    byte[] signature = new byte[Ed25519.SIGNATURE_SIZE];
    Ed25519.sign(key.bytes(), 0, message, 0, message.length, signature, 0);
    return signature;
  }

  public static boolean isVerifyingKey(byte[] key) {
    return key.length == Ed25519.PUBLIC_KEY_SIZE && Ed25519.validatePublicKeyFull(key, 0);
  }

  public static boolean verifies(byte[] verifyingKey, byte[] message, byte[] signature) {
    return signature.length == Ed25519.SIGNATURE_SIZE
        && verifyingKey.length == Ed25519.PUBLIC_KEY_SIZE
        && Ed25519.verify(signature, 0, verifyingKey, 0, message, 0, message.length);
  }
}
