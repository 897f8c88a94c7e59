package io.authcsher.pool.internal.record;

import static io.authcsher.lake.internal.common.codec.Codecs.ID;
import static io.authcsher.lake.internal.text.Text.quote;
import static java.util.Objects.requireNonNull;

import io.authcsher.he.Bfv;
import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.crypto.RandomIds;
import io.authcsher.lake.internal.common.store.Store;
import io.authcsher.lake.internal.home.Place;
import io.authcsher.pool.PoolLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.ListIterator;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Stores a pool as a manifest and an object for each record, so that contributors need no
 * coordination.
 */
public final class StoredPool {
  public static final int MAX_RECORDS = 1 << 20;

  private static final String MANIFEST = "pool.manifest";
  private static final int MAX_MANIFEST_BYTES = 1 << 18;
  private static final String FOLDER = "records";
  private static final Pattern NAME =
      Pattern.compile("([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\\.record");

  private record Manifest(UUID id, PoolLayout layout) {
    static final Codec<Manifest> CODEC =
        Codec.object(
            (manifest, out) ->
                out.put("id", ID, manifest.id).put("layout", PoolCodecs.LAYOUT, manifest.layout),
            in -> new Manifest(in.get("id", ID), in.get("layout", PoolCodecs.LAYOUT)));

    Manifest {
      requireNonNull(id);
      requireNonNull(layout);
    }
  }

  private final Store store;
  private final Manifest manifest;
  private final boolean keyPerPool;

  private StoredPool(Store store, Format.Message<Manifest> manifest) {
    this.store = store;
    this.manifest = manifest.header();
    this.keyPerPool = manifest.version() > 1;
  }

  public static void create(Place place, PoolLayout layout) {
    byte[] bytes =
        Format.POOL_MANIFEST.encodeWithChecksum(
            Manifest.CODEC, new Manifest(RandomIds.next(), layout), List.of());
    if (!place.store().walk("").isEmpty() || !place.store().create(MANIFEST, bytes)) {
      throw new InvalidInputException(
          "Something is stored at %s already. Choose an empty place for a new pool."
              .formatted(quote(place.location().text())));
    }
  }

  public static StoredPool open(Place place) {
    byte[] bytes =
        place
            .store()
            .read(MANIFEST, 0, MAX_MANIFEST_BYTES)
            .orElseThrow(
                () ->
                    new InvalidInputException(
                        "There is no pool at %s. Check the name, or make one with 'authcsher pool create'."
                            .formatted(quote(place.location().text()))));
    return new StoredPool(
        place.store(), Format.POOL_MANIFEST.decodeWithChecksum(bytes, Manifest.CODEC));
  }

  public UUID id() {
    return manifest.id();
  }

  /** Returns false for a pool of 0.1.0, whose records may be under a key that pools share. */
  public boolean keyPerPool() {
    return keyPerPool;
  }

  public PoolLayout layout() {
    return manifest.layout();
  }

  /**
   * Encrypts and stores the records. If it fails midway, it takes back what it stored, as far as
   * the store lets it.
   *
   * @param journal gets each id before its record is stored, in case the process is killed
   */
  public <T> List<UUID> add(
      PublicKeys requester, List<T> records, Function<T, Bfv> encoder, Consumer<UUID> journal) {
    if (requester.pool() == null ? keyPerPool : !id().equals(requester.pool())) {
      throw new InvalidInputException(
          "That public key was not made for this pool, so its requester could not read the records."
              + " Ask the requester for one from 'authcsher pool init --pool'.");
    }
    if (records.size() > MAX_RECORDS) {
      throw tooLarge();
    }
    ListIterator<T> unchecked = records.listIterator();
    try {
      while (unchecked.hasNext()) {
        Bfv unused = encoder.apply(unchecked.next());
      }
    } catch (InvalidInputException e) {
      throw new InvalidInputException(
          "Record %s was refused, so none was stored. %s"
              .formatted(unchecked.nextIndex(), e.getMessage()));
    }
    List<UUID> ids = new ArrayList<>();
    try {
      for (T record : records) {
        Upload upload = Upload.encrypt(encoder.apply(record), requester, layout().recordKeys());
        ids.add(upload.id());
        journal.accept(upload.id());
        store.createFresh(nameOf(upload.id()), upload.toBytes(id()));
      }
      return ids;
    } catch (RuntimeException failure) {
      takeBack(ids, failure);
      throw failure;
    }
  }

  public boolean remove(UUID record) {
    boolean present = store.exists(nameOf(record));
    store.delete(nameOf(record));
    return present;
  }

  public List<UUID> list() {
    List<UUID> records =
        store.list(FOLDER).stream()
            .map(NAME::matcher)
            .filter(Matcher::matches)
            .map(name -> UUID.fromString(name.group(1)))
            .toList();
    if (records.size() > MAX_RECORDS) {
      throw tooLarge();
    }
    return records;
  }

  /** Returns the record, or nothing if it has been withdrawn. */
  public Optional<Upload> read(UUID record) {
    try {
      return store
          .read(nameOf(record), 0, Upload.MAX_BYTES)
          .map(bytes -> Upload.fromBytes(bytes, id(), record, layout().recordKeys()));
    } catch (IntegrityException e) {
      throw new IntegrityException(
          "Record %s of the pool cannot be used. %s To search without it, run 'authcsher pool withdraw'."
              .formatted(record, e.getMessage()));
    }
  }

  private void takeBack(List<UUID> ids, RuntimeException cause) {
    for (int i = 0; i < ids.size(); i++) {
      try {
        store.delete(nameOf(ids.get(i)));
      } catch (AuthCsherException e) {
        throw new AuthCsherException(
            "%s Before you contribute again, withdraw these records, which may remain: %s"
                .formatted(cause.getMessage(), ids.subList(i, ids.size())),
            cause);
      }
    }
  }

  private static String nameOf(UUID record) {
    return FOLDER + "/" + record + ".record";
  }

  private static InvalidInputException tooLarge() {
    return new InvalidInputException(
        "A pool holds at most %s records. Spread them over several pools, and withdraw any excess."
            .formatted(MAX_RECORDS));
  }
}
