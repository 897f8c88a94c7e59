package io.authcsher.lake.internal.scheme.keys;

import static io.authcsher.lake.internal.text.Text.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.crypto.Secret;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.bouncycastle.crypto.generators.SCrypt;

/** A passphrase, which is read from a file so that no argument, setting or log holds it. */
public final class Passphrase {
  private static final int MIN_LENGTH = 12;
  private static final int MAX_FILE_BYTES = 4096;
  // Each guess takes about 128 MB and a third of a second.
  private static final int COST = 1 << 17;
  private static final int BLOCK_SIZE = 8;

  private final String text;

  private Passphrase(String text) {
    this.text = text;
  }

  /** Reads a passphrase, without what an editor may have added around it. */
  public static Passphrase read(Path file) {
    String text;
    try {
      text =
          Files.size(file) > MAX_FILE_BYTES
              ? ""
              : Files.readString(file).replace("\uFEFF", "").strip();
    } catch (IOException e) {
      throw new InvalidInputException(
          "Could not read the passphrase in %s (%s). It must be a text file in UTF-8."
              .formatted(quote(file), e));
    }
    if (text.length() < MIN_LENGTH) {
      throw new InvalidInputException(
          "The passphrase in %s must have at least 12 characters, and at most 4 KB."
              .formatted(quote(file)));
    }
    return new Passphrase(java.text.Normalizer.normalize(text, java.text.Normalizer.Form.NFC));
  }

  public Secret stretch(byte[] salt) {
    return new Secret(
        SCrypt.generate(text.getBytes(UTF_8), salt, COST, BLOCK_SIZE, 1, Secret.BYTES));
  }
}
