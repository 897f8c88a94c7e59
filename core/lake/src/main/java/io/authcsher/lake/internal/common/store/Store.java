package io.authcsher.lake.internal.common.store;

import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.IntegrityException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Immutable objects under one location. The markers that some tools leave for folders are not
 * objects. Failures to reach it throw {@link AuthCsherException}.
 */
public interface Store {
  /**
   * Writes an object whole and durably, or not at all. Returns false if the name was already taken.
   */
  boolean create(String name, byte[] bytes);

  /**
   * Returns at most length bytes from the offset, or fewer if the object ends first. Returns
   * nothing if the object is absent.
   */
  Optional<byte[]> read(String name, long offset, int length);

  /** Returns the names of the objects in a folder, without the folder. */
  List<String> list(String folder);

  /** An object, with its name from the store's root. */
  record Item(String name, long bytes, Instant written) {}

  /**
   * Returns everything under a folder, or under the root for "", with what crashed writers left.
   */
  List<Item> walk(String folder);

  /**
   * Returns the names from the root of at most so many objects, at any depth and in any order. It
   * stops looking once it has them, and returns fewer only if there are no more.
   */
  List<String> sample(int most);

  /** Returns true if the name of an object in the folder starts like that. */
  boolean hasPrefix(String folder, String start);

  /** Deleting what is absent is no error. */
  void delete(String name);

  /** Writes an object under a name that was drawn at random, and so cannot be taken. */
  default void createFresh(String name, byte[] bytes) {
    if (!create(name, bytes)) {
      throw new IntegrityException(
          "The store claims to hold an object with a new random name already. Check that it"
              + " supports conditional writes.");
    }
  }

  default boolean exists(String name) {
    return read(name, 0, 1).isPresent();
  }
}
