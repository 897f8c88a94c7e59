package io.authcsher.lake.internal.authority.state;

import static io.authcsher.lake.internal.common.codec.Codecs.BYTES;
import static io.authcsher.lake.internal.common.codec.Codecs.SECRET;
import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;
import static io.authcsher.lake.internal.common.codec.Codecs.list;
import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.DeniedException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.crypto.ChunkCipher;
import io.authcsher.lake.internal.common.crypto.Secret;
import io.authcsher.lake.internal.common.store.Store;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The master keys that producers' keys are stored under, themselves stored under a {@link
 * Protection}.
 */
public final class Keyring {
  public static final Codec<List<Secret>> MASTERS = list(SECRET).as(List::copyOf, keys -> keys);
  static final String FOLDER = "keyring";

  record Stored(String kind, byte[] lock, byte[] masters) {
    static final Codec<Stored> CODEC =
        Codec.object(
            (stored, out) ->
                out.put("kind", TEXT, stored.kind)
                    .put("lock", BYTES, stored.lock)
                    .put("masters", BYTES, stored.masters),
            in ->
                new Stored(in.get("kind", TEXT), in.get("lock", BYTES), in.get("masters", BYTES)));

    Stored {
      Stream.of(kind, lock, masters).forEach(Objects::requireNonNull);
    }
  }

  private final Store store;
  private final Protection protection;
  private long opened = -1;
  private List<Secret> masters = List.of();

  Keyring(Store store, Protection protection) {
    this.store = store;
    this.protection = protection;
  }

  /** Returns the master keys, oldest first. */
  public synchronized List<Secret> masters() {
    if (masters.isEmpty()) {
      open();
    }
    return masters;
  }

  public boolean isStored() {
    return !store.list(FOLDER).isEmpty();
  }

  /**
   * Reads the keyring again if need be, since another process may have added the key that is
   * wanted.
   */
  synchronized Secret master(int index) {
    if (index >= masters.size()) {
      open();
    }
    if (index >= masters.size()) {
      throw Format.RECORD.damaged();
    }
    return masters.get(index);
  }

  /**
   * Adds a master key as well, so that the old protection opens nothing that is stored from now on.
   *
   * @param adopt makes the new protection the home's, while the old keyring is still there
   */
  public synchronized void rewrap(Protection next, Runnable adopt) {
    open();
    List<String> outdated = store.list(FOLDER);
    write(
        store,
        opened + 1,
        wrap(next, Stream.concat(masters.stream(), Stream.of(Secret.generate())).toList()));
    adopt.run();
    outdated.forEach(name -> store.delete(FOLDER + "/" + name));
  }

  /**
   * Fails if another process has changed the protection, and so never returns a key that was
   * rotated out.
   */
  synchronized int newest() {
    if (masters.isEmpty()
        || !store.list(FOLDER).equals(List.of(Ledger.nameOf("", opened).substring(1)))) {
      open();
    }
    return masters.size() - 1;
  }

  /** Unlocks once, to be sure that the protection allows that too. */
  static Stored wrap(Protection protection, List<Secret> masters) {
    Protection.Lock lock = protection.newLock();
    if (!Arrays.equals(protection.unlock(lock.stored()).bytes(), lock.key().bytes())) {
      throw new AuthCsherException(
          "The new protection does not give back the key that it made. Check the setting %s."
              .formatted(quote(protection.kind())));
    }
    return new Stored(
        protection.kind(),
        lock.stored(),
        new ChunkCipher(lock.key()).encrypt(0, MASTERS.toBytes(masters)));
  }

  static void write(Store store, long number, Stored keyring) {
    if (!new Ledger<>(store, FOLDER, Stored.CODEC).create(number, keyring)) {
      throw new InvalidInputException(
          "Another process changed the key authority's keyring first. Repeat the command.");
    }
  }

  private void open() {
    List<String> names = store.list(FOLDER);
    if (names.isEmpty()) {
      throw new InvalidInputException(
          "This home has no key authority. Set 'authority' to the URL of one, check the setting"
              + " 'state', or restore it from a backup.");
    }
    long number = Long.parseLong(names.get(names.size() - 1));
    Stored stored =
        new Ledger<>(store, FOLDER, Stored.CODEC).at(number).orElseThrow(Format.RECORD::damaged);
    if (!stored.kind().equals(protection.kind())) {
      throw new InvalidInputException(
          "The key authority's keys are protected by %s, and the settings give %s. Correct them, or change the protection with 'authcsher keys rewrap'."
              .formatted(quote(stored.kind()), quote(protection.kind())));
    }
    byte[] plain =
        new ChunkCipher(protection.unlock(stored.lock()))
            .decrypt(0, stored.masters(), 0, stored.masters().length)
            .orElseThrow(
                () ->
                    new DeniedException(
                        "The key authority's keys do not open with this %s. Give the one that they were wrapped with."
                            .formatted(quote(protection.kind()))));
    masters = Format.RECORD.readJson(plain, MASTERS);
    opened = number;
  }
}
