package io.authcsher.pool;

import java.nio.file.Path;

/**
 * A requester makes requests and opens responses with this key. Losing it loses the records that
 * were made for it.
 */
public abstract class PoolKey {
  /** Programs get instances from the library, and do not extend this class. */
  protected PoolKey() {}

  /** Generates a key for 128-bit security. It derives an unrelated secret for each pool. */
  public static PoolKey generate() {
    return LoadedProvider.get().generateKey();
  }

  /** Reads what {@link #save} or the command line wrote, and refuses a file that is damaged. */
  public static PoolKey load(Path file) {
    return LoadedProvider.get().loadKey(file);
  }

  /** Writes a file that only its owner can read. It never overwrites a file. */
  public abstract void save(Path file);

  /**
   * Returns a new public key for that pool alone. All work alike, and their records cannot be
   * linked.
   */
  public abstract PoolPublicKey publicKey(Pool pool);

  /**
   * Opens what a search gave for one of this key's requests. Unlike the other schemes, it does not
   * verify the server's work, so keep the answer from the server and from contributors. A request
   * takes one response, which is noted in a folder beside the key's file.
   *
   * @throws IntegrityException if it is damaged, answers another key's request, or is not the first
   *     response to be opened for its request
   * @throws ForeignRecordsException if {@link Scenario#DETECT} found a foreign record
   */
  public abstract PoolAnswer open(byte[] response);
}
