package io.authcsher.pool;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Holds records that are each encrypted for one requester, with nothing in them that tells for
 * which. Requests and responses are bytes, to be carried in any way.
 */
public abstract class Pool {
  /** Programs get instances from the library, and do not extend this class. */
  protected Pool() {}

  /** Returns the pool at a folder, an S3 prefix, or a bare name in the default home's lake. */
  public static Pool at(String location) {
    return at(location, LoadedProvider.get().defaultHome(), Map.of());
  }

  /**
   * Returns the pool at a location, with the settings of a home if that exists. The map overrides
   * settings such as {@code s3.endpoint}.
   */
  public static Pool at(String location, Path home, Map<String, String> settings) {
    return LoadedProvider.get().poolAt(location, home, settings);
  }

  /** Starts an empty pool where nothing is stored yet, and returns this. */
  public abstract Pool create(PoolLayout layout);

  /** Returns the layout that the pool was created with. */
  public abstract PoolLayout layout();

  /** Checks every template before it stores any, and returns the records' ids in order. */
  public abstract List<UUID> contributeTemplates(PoolPublicKey requester, List<byte[]> templates);

  /**
   * Checks every record before it stores any, and returns their ids in order.
   *
   * @param records each has a number for each column, in the layout's order
   */
  public abstract List<UUID> contributeNumbers(
      PoolPublicKey requester, List<? extends List<? extends Number>> records);

  /** Deletes a record, and returns false if it was not there. */
  public abstract boolean withdraw(UUID record);

  /** Encrypts a query. No two requests share a key part, so the server cannot link them. */
  public abstract byte[] ask(PoolKey key, PoolQuery query);

  /**
   * Answers a request on all cores. This is the server's work, and takes no secret. {@link
   * PoolKey#open} reads the response, and cannot tell whether this was done honestly.
   */
  public abstract byte[] search(byte[] request);
}
