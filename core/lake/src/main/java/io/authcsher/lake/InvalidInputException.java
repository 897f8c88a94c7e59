package io.authcsher.lake;

/** Thrown for data, options or settings that the caller must change. Nothing was committed. */
public final class InvalidInputException extends AuthCsherException {
  private static final long serialVersionUID = 1;

  public InvalidInputException(String message) {
    super(message);
  }
}
