package io.authcsher.lake.internal.common.crypto;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.SecureRandom;
import java.util.StringJoiner;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.generators.HKDFBytesGenerator;
import org.bouncycastle.crypto.params.HKDFParameters;

/** A 256-bit key that does not print itself. */
public final class Secret {
  public static final int BYTES = 32;
  private static final SecureRandom RANDOM = new SecureRandom();

  private final byte[] bytes;

  public Secret(byte[] bytes) {
    if (bytes.length != BYTES) {
      throw new IllegalArgumentException("a key has 32 bytes");
    }
    this.bytes = bytes.clone();
  }

  public static Secret generate() {
    byte[] bytes = new byte[BYTES];
    RANDOM.nextBytes(bytes);
    return new Secret(bytes);
  }

  /** Derives a key by HKDF-Expand with SHA-256. No label may hold a slash, which separates them. */
  public Secret derive(Object... labels) {
    StringJoiner info = new StringJoiner("/").add("authcsher").add("1");
    for (Object label : labels) {
      info.add(label.toString());
    }
    HKDFBytesGenerator hkdf = new HKDFBytesGenerator(new SHA256Digest());
    hkdf.init(HKDFParameters.skipExtractParameters(bytes, info.toString().getBytes(UTF_8)));
    byte[] derived = new byte[BYTES];
    hkdf.generateBytes(derived, 0, BYTES);
    return new Secret(derived);
  }

  public byte[] bytes() {
    return bytes.clone();
  }

  @Override
  public String toString() {
    return "Secret";
  }
}
