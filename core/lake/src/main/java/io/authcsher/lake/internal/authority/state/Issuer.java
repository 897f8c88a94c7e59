package io.authcsher.lake.internal.authority.state;

import static io.authcsher.lake.internal.codec.Text.quote;

import io.authcsher.he.PublicKey;
import io.authcsher.he.SecretKey;
import io.authcsher.he.SwitchKey;
import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.DeniedException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.authority.ApplicationDirectory;
import io.authcsher.lake.internal.authority.KeyInfo;
import io.authcsher.lake.internal.authority.KeyPart;
import io.authcsher.lake.internal.authority.Names;
import io.authcsher.lake.internal.authority.Retirements;
import io.authcsher.lake.internal.crypto.Wrapping;
import io.authcsher.lake.internal.plan.Planner;
import io.authcsher.lake.internal.store.Pieces;
import io.authcsher.lake.internal.store.Store;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiConsumer;

/**
 * Makes the HE keys that ruled tables are read under. It keeps a secret only as it has encrypted it
 * for the application, and an application has one such key in use for each ring.
 */
record Issuer(Store store, PublishedKeys published) {
  // The evaluation key of the next ring would take over half a gigabyte.
  private static final int MAX_RING_BITS = 15;

  // An application can end its keys at will, and each new one costs the authority work and space.
  private static final int MAX_KEYS_EVER = 200;

  // One key is made at a time, and a request that waits for its turn ends before its caller gives
  // up.
  private static final Lock MAKING = new ReentrantLock(true);
  private static final int WAIT_SECONDS = 10;

  /** Returns nothing if the caller has to ask again. */
  Optional<KeyInfo> issue(String application, int ringBits) {
    if (ringBits < Planner.MIN_RING_BITS || ringBits > MAX_RING_BITS) {
      throw new InvalidInputException(
          "A ruled table is read with a depth of at most %s. Multiply or compare fewer protected values."
              .formatted(Planner.maxDepth(MAX_RING_BITS)));
    }
    if (!takeTurn()) {
      return Optional.empty();
    }
    try {
      List<KeyInfo> keys = published.of(application);
      return PublishedKeys.issuedAmong(keys, ringBits)
          .or(() -> make(recipientAmong(keys, application), ringBits));
    } finally {
      MAKING.unlock();
    }
  }

  Optional<byte[]> wrappedSecret(String application, UUID key) {
    return store.read(secretOf(application, key), 0, Ledger.MAX_RECORD_BYTES);
  }

  /** Returns the application's own key that a new secret is to be wrapped to. */
  private static KeyInfo recipientAmong(List<KeyInfo> keys, String application) {
    if (anyRetired(keys)) {
      throw new DeniedException(String.valueOf(Retirements.retiredKey(application).getMessage()));
    }
    if (keys.stream().filter(KeyInfo::issued).count() >= MAX_KEYS_EVER) {
      throw new DeniedException(
          "The key authority has made 200 keys for application %s, and makes no more. Enrol it under a new name."
              .formatted(quote(application)));
    }
    return keys.stream()
        .filter(key -> !key.issued() && key.status() == KeyInfo.Status.IN_USE)
        .reduce((older, newer) -> newer)
        .orElseThrow(
            () -> ApplicationDirectory.noKey(application, Planner.maxDepth(Planner.MIN_RING_BITS)));
  }

  private Optional<KeyInfo> make(KeyInfo recipient, int ringBits) {
    List<String> written = new ArrayList<>();
    KeyInfo made =
        generate(
            recipient,
            ringBits,
            (name, bytes) -> {
              store.createFresh(name, bytes);
              written.add(name);
            });
    // Another replica may have made one meanwhile, and the application may have rotated its keys.
    Optional<KeyInfo> inUse =
        published.addIssued(
            made,
            keys ->
                !anyRetired(keys)
                    && keys.stream()
                        .anyMatch(
                            key ->
                                key.id().equals(recipient.id())
                                    && key.status() == KeyInfo.Status.IN_USE));
    if (!published.isIssued(made.application(), made.id())) {
      written.forEach(store::delete);
    }
    return inUse;
  }

  private static KeyInfo generate(
      KeyInfo recipient, int ringBits, BiConsumer<String, byte[]> sink) {
    String application = recipient.application();
    try (SecretKey secret = SecretKey.generate(Planner.contextFor(Planner.maxDepth(ringBits)))) {
      UUID id = secret.keyId();
      BiConsumer<KeyPart, byte[]> publish =
          (part, bytes) ->
              Pieces.write(
                  out -> out.write(bytes),
                  (index, piece) ->
                      sink.accept(
                          PublishedKeys.nameOf(PublishedKeys.ISSUED, application, id, part, index),
                          piece));
      sink.accept(secretOf(application, id), wrap(secret, recipient));
      try (PublicKey key = secret.newPublicKey();
          SwitchKey relinearization = secret.newRelinearizationKey()) {
        publish.accept(KeyPart.PUBLIC, key.toBytes());
        publish.accept(KeyPart.RELINEARIZATION, relinearization.toBytes());
      }
      return new KeyInfo(
          application,
          id,
          ringBits,
          secret.context().limbs(),
          false,
          recipient.wrappingKey(),
          KeyInfo.Status.IN_USE,
          recipient.id());
    }
  }

  private static byte[] wrap(SecretKey secret, KeyInfo recipient) {
    byte[] plain = secret.toBytes();
    try {
      return Wrapping.wrap(recipient.wrappingKey(), plain);
    } catch (IllegalArgumentException | IllegalStateException notAPublicKey) {
      throw new InvalidInputException(
          "Nothing can be encrypted to key %s of application %s. Run 'authcsher keys rotate application' in its home."
              .formatted(recipient.id(), quote(recipient.application())));
    } finally {
      Arrays.fill(plain, (byte) 0);
    }
  }

  /** A rejection is final, so a person and not a query allows the next key. */
  private static boolean anyRetired(List<KeyInfo> keys) {
    return keys.stream().anyMatch(key -> key.status() == KeyInfo.Status.RETIRED);
  }

  private static boolean takeTurn() {
    try {
      return MAKING.tryLock(WAIT_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AuthCsherException("The operation was interrupted. Repeat it.", e);
    }
  }

  private static String secretOf(String application, UUID key) {
    return "%s/%s/%s/secret".formatted(PublishedKeys.ISSUED, Names.require(application), key);
  }
}
