package io.authcsher.audit;

import io.authcsher.audit.internal.scheme.PublicNumbers;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.internal.common.codec.Format;
import java.util.List;

/**
 * A verifier needs only this key. Get it from the owner, and never from whoever stores the dataset.
 */
public final class AuditPublicKey {

  final PublicNumbers numbers;

  AuditPublicKey(PublicNumbers numbers) {
    this.numbers = numbers;
  }

  /** Throws an {@link IntegrityException} if the bytes are damaged, or are something else. */
  public static AuditPublicKey fromBytes(byte[] bytes) {
    if (bytes.length > PublicNumbers.MAX_BYTES) {
      throw Format.AUDIT_PUBLIC_KEY.damaged();
    }
    return new AuditPublicKey(
        Format.AUDIT_PUBLIC_KEY.decodeWithChecksum(bytes, PublicNumbers.CODEC).header());
  }

  public byte[] toBytes() {
    return Format.AUDIT_PUBLIC_KEY.encodeWithChecksum(PublicNumbers.CODEC, numbers, List.of());
  }

  /** Returns a SHA-256 hash in hexadecimal, for comparing keys over another channel. */
  public String fingerprint() {
    return numbers.fingerprint();
  }
}
