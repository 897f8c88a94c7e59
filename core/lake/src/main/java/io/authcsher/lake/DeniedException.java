package io.authcsher.lake;

/** Thrown if the caller is not allowed what it asked for. */
public final class DeniedException extends AuthCsherException {
  private static final long serialVersionUID = 1;

  public DeniedException(String message) {
    super(message);
  }
}
