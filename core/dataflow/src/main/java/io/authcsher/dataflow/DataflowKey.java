package io.authcsher.dataflow;

import io.authcsher.dataflow.internal.owner.OwnerKey;
import io.authcsher.lake.internal.scheme.keys.KeyFiles;
import java.nio.file.Path;
import java.util.List;

/**
 * The owner compiles programs and opens their results with this key. Only the owner's client and
 * trusted module may have it.
 */
public final class DataflowKey {
  final OwnerKey key;

  private DataflowKey(OwnerKey key) {
    this.key = key;
  }

  /** Generates a key. Losing it loses every input and result of its programs. */
  public static DataflowKey generate() {
    return new DataflowKey(
        new OwnerKey(io.authcsher.lake.internal.common.crypto.Secret.generate()));
  }

  /** Reads what {@link #save} or the command line wrote, and refuses a file that is damaged. */
  public static DataflowKey load(Path file) {
    return new DataflowKey(OwnerKey.load(file));
  }

  /** Writes a file that only its owner can read. It never overwrites a file. */
  public void save(Path file) {
    KeyFiles.create(file, OwnerKey.CODEC, key, List.of());
  }
}
