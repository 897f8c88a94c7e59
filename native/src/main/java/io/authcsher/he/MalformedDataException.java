package io.authcsher.he;

/** Some bytes are not the key or ciphertext that they were given as. */
public final class MalformedDataException extends HeException {
  private static final long serialVersionUID = 1;

  MalformedDataException(String message) {
    super(message);
  }
}
