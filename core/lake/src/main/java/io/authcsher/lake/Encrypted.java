package io.authcsher.lake;

/** A block's column or an aggregate, which only its {@link Application} can open. */
public interface Encrypted {
  /** Reads {@link #toBytes}, which is also what a Spark column holds. */
  static Encrypted fromBytes(byte[] bytes) {
    return LoadedProvider.get().readEncrypted(bytes);
  }

  /**
   * Returns the value's bytes. They are not signed, so keep them where the keeper cannot change
   * them.
   */
  byte[] toBytes();
}
