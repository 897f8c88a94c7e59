package io.authcsher.lake;

/** A block's column or an aggregate, which only its {@link Application} can open. */
public abstract class Encrypted {
  /** Programs get instances from the library, and do not extend this class. */
  protected Encrypted() {}

  /** Reads {@link #toBytes}, which is also what a Spark column holds. */
  public static Encrypted fromBytes(byte[] bytes) {
    return LoadedProvider.get().readEncrypted(bytes);
  }

  /**
   * Returns the value's bytes. They are not signed, so keep them where the keeper cannot change
   * them.
   */
  public abstract byte[] toBytes();
}
