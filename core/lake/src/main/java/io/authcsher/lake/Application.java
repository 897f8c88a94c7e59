package io.authcsher.lake;

import java.util.List;

/** The holder of the HE secret keys, and the only party that sees answers. */
public interface Application {
  /**
   * Decrypts only after accepting every seal that the value depends on.
   *
   * @throws RejectedException if what the keeper served does not match the tags, now or earlier
   *     under the same key or tags
   * @throws IntegrityException if a seal is missing or not signed
   * @throws InvalidInputException if the value is approximate, and no larger than its error
   */
  Answer open(Encrypted value);

  /**
   * Returns a block in OpenFHE's own format, once its seals are accepted. It throws as {@link
   * #open} does.
   */
  OpenFheBlock toOpenFhe(Encrypted block);

  /**
   * Returns the secret key that decrypts what {@link #toOpenFhe} gives, in OpenFHE's own format and
   * in the clear.
   */
  byte[] secretKeyToOpenFhe(Encrypted block);

  /** Opens all of the values, or none. */
  List<Answer> open(List<Encrypted> values);
}
