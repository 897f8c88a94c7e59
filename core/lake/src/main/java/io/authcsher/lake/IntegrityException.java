package io.authcsher.lake;

/** Thrown if something stored or served is missing, damaged or not what its author signed. */
public sealed class IntegrityException extends AuthCsherException permits RejectedException {
  private static final long serialVersionUID = 1;

  public IntegrityException(String message) {
    super(message);
  }
}
