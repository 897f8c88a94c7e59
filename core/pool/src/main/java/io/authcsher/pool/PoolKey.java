package io.authcsher.pool;

import io.authcsher.pool.internal.message.Response;
import io.authcsher.pool.internal.record.StoredPool;
import io.authcsher.pool.internal.requester.Requester;
import java.nio.file.Path;

/** A requester's key, which asks and opens. Losing it loses the records that were made for it. */
public final class PoolKey {
  final Requester requester;

  private PoolKey(Requester requester) {
    this.requester = requester;
  }

  /** For 128-bit security. It derives an unrelated secret for each pool. */
  public static PoolKey generate() {
    return new PoolKey(Requester.generate());
  }

  /** Reads what {@link #save} or the command line wrote, and refuses a file that is damaged. */
  public static PoolKey load(Path file) {
    return new PoolKey(Requester.load(file));
  }

  /** For its owner's eyes only. It never overwrites a file. */
  public void save(Path file) {
    requester.save(file);
  }

  /**
   * Returns a new public key for that pool alone. All work alike, and their records cannot be
   * linked.
   */
  public PoolPublicKey publicKey(Pool pool) {
    return new PoolPublicKey(requester.newPublicKeys(StoredPool.open(pool.place)));
  }

  /**
   * Opens what a search gave for one of this key's requests. Unlike the other schemes, it does not
   * verify the server's work, so keep the answer from the server and from contributors. A request
   * takes one response, which is noted in a folder beside the key's file.
   *
   * @throws IntegrityException if it is damaged, answers another key's request, or is not the first
   *     response to be opened for its request
   * @throws ForeignRecordsException if {@link Scenario#DETECT} found a foreign record
   */
  public PoolAnswer open(byte[] response) {
    return requester.open(Response.fromBytes(response));
  }
}
