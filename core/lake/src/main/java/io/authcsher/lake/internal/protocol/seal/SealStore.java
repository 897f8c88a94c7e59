package io.authcsher.lake.internal.protocol.seal;

import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.internal.authority.Registry;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.crypto.RandomIds;
import io.authcsher.lake.internal.common.crypto.Secret;
import io.authcsher.lake.internal.common.signing.Signer;
import io.authcsher.lake.internal.common.store.Store;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Seals in a folder or prefix, each in an {@link Envelope}.
 *
 * @param run the random first half of the id of every seal that is written, if they are to be
 *     deleted together
 */
public record SealStore(Store store, Registry registry, @Nullable Long run) {
  private static final int MAX_BYTES = 1 << 30;
  private static final int FIRST_HALF_CHARACTERS = 18;

  public SealStore(Store store, Registry registry) {
    this(store, registry, null);
  }

  public void write(Signer consumer, Seal seal, List<byte[]> sums) {
    store.createFresh(nameOf(seal.id()), enclose(consumer, seal, sums));
  }

  public Seal.Sink sinkFor(Signer consumer) {
    return new Seal.Sink() {
      @Override
      public void write(Seal seal, List<byte[]> sums) {
        SealStore.this.write(consumer, seal, sums);
      }

      @Override
      public UUID newId() {
        UUID random = RandomIds.next();
        return run == null ? random : new UUID(run, random.getLeastSignificantBits());
      }
    };
  }

  /** Deletes the seals of one run of a job, whether or not its result depends on them. */
  public void deleteRun(long ended) {
    String firstHalf = new UUID(ended, 0).toString().substring(0, FIRST_HALF_CHARACTERS);
    store.walk("").stream()
        .map(Store.Item::name)
        .filter(name -> name.startsWith(firstHalf))
        .forEach(store::delete);
  }

  /** Returns the seal as it would be stored, for a result that carries its own. */
  public byte[] enclose(Signer consumer, Seal seal, List<byte[]> sums) {
    return new Envelope(registry)
        .close(
            consumer,
            seal.target().application(),
            seal.target().key(),
            Format.SEAL.encode(Seal.CODEC, seal, sums));
  }

  /** Returns the seal's envelope, which has not been checked. */
  public Optional<byte[]> find(UUID id) {
    return store.read(nameOf(id), 0, MAX_BYTES);
  }

  public Format.Message<Seal> read(String application, Secret wrapping, UUID id) {
    return open(application, wrapping, id, find(id).orElseThrow(() -> missing(id)));
  }

  /** Checks an envelope's signature, and that it holds the seal with that id. */
  public Format.Message<Seal> open(String application, Secret wrapping, UUID id, byte[] envelope) {
    Format.Message<Seal> seal =
        Format.SEAL.decode(
            new Envelope(registry).open(application, wrapping, envelope, how -> unusable(id, how)),
            Seal.CODEC);
    if (!seal.header().id().equals(id)) {
      throw unusable(id, "was replaced with another");
    }
    return seal;
  }

  /**
   * Deletes the seals written before then, whose results can then never be opened. Returns how
   * many.
   */
  public int expire(Instant before) {
    List<Store.Item> expired =
        store.walk("").stream()
            .filter(
                item ->
                    item.name().matches("[0-9a-f-]{36}\\.seal") && item.written().isBefore(before))
            .toList();
    expired.forEach(item -> store.delete(item.name()));
    return expired.size();
  }

  public static IntegrityException missing(UUID id) {
    return unusable(id, "is missing");
  }

  private static String nameOf(UUID id) {
    return id + ".seal";
  }

  private static IntegrityException unusable(UUID id, String how) {
    return new IntegrityException(
        "The seal %s %s, so nothing was decrypted. Give consumer and application the same setting 'seals', or run the job again."
            .formatted(id, how));
  }
}
