package io.authcsher.lake.internal.scheme.keys;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.internal.common.signing.Signer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;

/** The signing key in a party's folder, by which the others know it. */
public record Identity(Path folder) {
  private static final String CURRENT = "identity";
  private static final String NEXT = "identity.next";

  public boolean exists() {
    return Files.exists(folder.resolve(CURRENT));
  }

  public Signer create(String name) {
    Signer signer = Signer.generate(name);
    KeyFiles.create(folder.resolve(CURRENT), Signer.CODEC, signer, List.of());
    return signer;
  }

  /** Reads the key each time, so that a running party follows a rotation. */
  public Signer signer() {
    return KeyFiles.read(folder.resolve(CURRENT), Signer.CODEC).header();
  }

  /**
   * Returns the key to rotate to. It is on disk before the authority hears of it, and stays the
   * same until adopted.
   */
  public Signer next() {
    if (!Files.exists(folder.resolve(NEXT))) {
      KeyFiles.create(
          folder.resolve(NEXT), Signer.CODEC, Signer.generate(signer().name()), List.of());
    }
    return KeyFiles.read(folder.resolve(NEXT), Signer.CODEC).header();
  }

  public void adoptNext() {
    try {
      Files.move(folder.resolve(NEXT), folder.resolve(CURRENT), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new AuthCsherException(
          "Could not replace the key in %s (%s). Check its permissions, and rotate again."
              .formatted(quote(folder), e),
          e);
    }
  }
}
