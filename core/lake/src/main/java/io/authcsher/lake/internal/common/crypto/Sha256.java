package io.authcsher.lake.internal.common.crypto;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;

public final class Sha256 {
  public static final int BYTES = 32;

  private Sha256() {}

  public static byte[] of(byte[] bytes) {
    return newDigest().digest(bytes);
  }

  public static MessageDigest newDigest() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  public static String hex(byte[] bytes) {
    return HexFormat.of().formatHex(of(bytes));
  }
}
