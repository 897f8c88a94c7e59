package io.authcsher.lake;

/**
 * Thrown if what the keeper served does not match the tags. The keeper then cheated, or a producer
 * stored wrong ones. The rejection is final: the application's key and the tags that were checked
 * are retired.
 */
public final class RejectedException extends IntegrityException {
  private static final long serialVersionUID = 1;

  public RejectedException(String message) {
    super(message);
  }
}
