package io.authcsher.audit;

import io.authcsher.audit.internal.scheme.PublicNumbers;
import io.authcsher.audit.internal.scheme.SecretNumbers;
import io.authcsher.lake.internal.scheme.keys.KeyFiles;
import java.nio.file.Path;
import java.util.List;

/** The owner signs datasets and opens their sums with this key. Losing it loses the data. */
public final class AuditKey {

  final SecretNumbers numbers;

  private AuditKey(SecretNumbers numbers) {
    this.numbers = numbers;
  }

  /**
   * Generates a key of 3072 bits, for 128-bit security. It takes seconds, and at times a minute.
   */
  public static AuditKey generate() {
    return generate(PublicNumbers.DEFAULT_BITS);
  }

  /** Generates a key of 3072 or 2048 bits. */
  public static AuditKey generate(int bits) {
    return new AuditKey(SecretNumbers.generate(bits));
  }

  /** Reads what {@link #save} or the command line wrote, and refuses a file that is damaged. */
  public static AuditKey load(Path file) {
    return new AuditKey(SecretNumbers.load(file));
  }

  /** Writes a file that only its owner can read. It never overwrites a file. */
  public void save(Path file) {
    KeyFiles.create(file, SecretNumbers.CODEC, numbers, List.of());
  }

  /** Returns the key for verifiers, who cannot decrypt with it. */
  public AuditPublicKey publicKey() {
    return new AuditPublicKey(numbers.known());
  }
}
