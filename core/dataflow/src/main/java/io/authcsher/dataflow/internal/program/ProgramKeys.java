package io.authcsher.dataflow.internal.program;

import io.authcsher.dataflow.internal.hase.Additive;
import io.authcsher.dataflow.internal.hase.Multiplicative;
import io.authcsher.lake.internal.common.crypto.Secret;
import java.math.BigInteger;
import java.util.Optional;
import java.util.UUID;

/**
 * Holds one program's keys in both schemes, and derives its labels. No label is used for two
 * encryptions.
 */
public final class ProgramKeys {
  private final Secret labels;
  private final Additive additive;
  private final Multiplicative multiplicative;

  public ProgramKeys(Secret owner, UUID program) {
    this.labels = owner.derive("dataflow", program, "labels");
    this.additive = new Additive(owner.derive("dataflow", program, "additive"));
    this.multiplicative = new Multiplicative(owner.derive("dataflow", program, "multiplicative"));
  }

  public BigInteger constant(Scheme scheme, int position) {
    return label(scheme, "constant", position);
  }

  /**
   * Returns the label of an input's element. The source is a ticket, or an encryption of stored
   * parameters.
   */
  public BigInteger input(Scheme scheme, UUID source, int parameter, int index) {
    return label(scheme, "input", source, parameter, index);
  }

  /**
   * Returns the label of a conversion's result. The module follows the path itself, so the call's
   * number fixes the site and every loop counter.
   */
  public BigInteger converted(Scheme scheme, UUID ticket, int attempt, int call) {
    return label(scheme, "converted", ticket, attempt, call);
  }

  public BigInteger result(UUID ticket, int attempt, int index, int length) {
    return label(Scheme.MULTIPLICATIVE, "result", ticket, attempt, index, length);
  }

  public byte[] encrypt(Scheme scheme, NumberType type, long value, BigInteger label) {
    return scheme == Scheme.ADDITIVE
        ? additive.encrypt(value, Additive.digitsFor(type.bits()), label)
        : multiplicative.encrypt(value, label);
  }

  /** Returns the ciphertext that ends a result. Its value is always zero. */
  public byte[] endOfResult(UUID ticket, int attempt, int length) {
    return multiplicative.encryptPublicZero(result(ticket, attempt, length, length));
  }

  public Optional<BigInteger> decrypt(
      Scheme scheme, NumberType type, byte[] ciphertext, BigInteger label) {
    return scheme == Scheme.ADDITIVE
        ? additive.decrypt(ciphertext, Additive.digitsFor(type.bits()), label)
        : multiplicative.decrypt(ciphertext, label);
  }

  private BigInteger label(Scheme scheme, Object... identifier) {
    Secret seed = labels.derive(identifier);
    return scheme == Scheme.ADDITIVE ? Additive.scalar(seed) : Multiplicative.element(seed);
  }
}
