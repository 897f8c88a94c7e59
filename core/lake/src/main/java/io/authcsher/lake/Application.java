package io.authcsher.lake;

import java.util.List;

/** The holder of the HE secret keys, and the only party that sees answers. */
public abstract class Application {
  /** Programs get instances from the library, and do not extend this class. */
  protected Application() {}

  /**
   * Decrypts only after accepting every seal that the value depends on.
   *
   * @throws RejectedException if what the keeper served does not match the tags, now or earlier
   *     under the same key or tags
   * @throws IntegrityException if a seal is missing or not signed
   * @throws InvalidInputException if the value is approximate, and no larger than its error
   */
  public abstract Answer open(Encrypted value);

  /**
   * Returns a block in OpenFHE's own format, once its seals are accepted. It throws as {@link
   * #open} does.
   */
  public abstract OpenFheBlock toOpenFhe(Encrypted block);

  /**
   * Returns the secret key that decrypts what {@link #toOpenFhe} gives, in OpenFHE's own format and
   * in the clear.
   */
  public abstract byte[] secretKeyToOpenFhe(Encrypted block);

  /** Opens all of the values, or none. */
  public abstract List<Answer> open(List<Encrypted> values);
}
