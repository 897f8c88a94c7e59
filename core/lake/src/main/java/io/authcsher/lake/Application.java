package io.authcsher.lake;

import io.authcsher.lake.internal.application.Opener;
import io.authcsher.lake.internal.value.Twins;
import io.authcsher.lake.internal.value.Value;
import java.util.List;

/** The holder of the HE secret keys, and the only party that sees answers. */
public final class Application {
  private final Opener opener;

  Application(Opener opener) {
    this.opener = opener;
  }

  /**
   * Decrypts only after accepting every seal that the value depends on.
   *
   * @throws RejectedException if what the keeper served does not match the tags, now or earlier
   *     under the same key or tags
   * @throws IntegrityException if a seal is missing or not signed
   * @throws InvalidInputException if the value is approximate, and no larger than its error
   */
  public Answer open(Encrypted value) {
    return open(List.of(value)).get(0);
  }

  /**
   * A block in OpenFHE's own format, once its seals are accepted. It throws as {@link #open} does.
   */
  public OpenFheBlock toOpenFhe(Encrypted block) {
    return opener.toOpenFhe(forOpenFhe(block));
  }

  /**
   * The secret key that decrypts what {@link #toOpenFhe} gives, in OpenFHE's own format and in the
   * clear.
   */
  public byte[] secretKeyToOpenFhe(Encrypted block) {
    return opener.secretKeyToOpenFhe(forOpenFhe(block));
  }

  /** Opens all of them, or none. */
  public List<Answer> open(List<Encrypted> values) {
    return opener.open(values.stream().map(Encrypted::value).toList());
  }

  private static Value forOpenFhe(Encrypted block) {
    return block.value() instanceof Twins twins && twins.approximate() != null
        ? twins.approximate()
        : block.value();
  }
}
