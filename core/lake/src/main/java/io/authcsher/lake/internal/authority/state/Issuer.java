package io.authcsher.lake.internal.authority.state;

import static io.authcsher.lake.internal.text.Text.quote;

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
import io.authcsher.lake.internal.common.codec.Threads;
import io.authcsher.lake.internal.common.signing.Wrapping;
import io.authcsher.lake.internal.common.store.Pieces;
import io.authcsher.lake.internal.common.store.Store;
import io.authcsher.lake.internal.scheme.parameters.Planner;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes the HE keys that ruled tables are read under. It keeps a secret only as it has encrypted it
 * for the application, and an application has one such key in use for each ring.
 */
final class Issuer {
  private static final Logger LOG = LoggerFactory.getLogger(Issuer.class);

  // The evaluation key of the next ring would take over a gigabyte.
  private static final int MAX_RING_BITS = 15;

  // An application can end its keys at will, and each new one costs the authority work and space.
  private static final int MAX_KEYS_EVER = 200;

  // Keys are made one at a time and outside any request, since one can outlast a caller's patience.
  private static final Executor MAKER =
      Executors.newSingleThreadExecutor(Threads.daemons("authcsher-issuer"));
  private static final int WAIT_SECONDS = 10;

  private record Order(String application, int ringBits) {}

  private record Made(KeyInfo info, byte[] wrappedSecret, Map<KeyPart, byte[]> parts) {}

  private final Store store;
  private final PublishedKeys published;
  private final Map<Order, CompletableFuture<Void>> orders = new ConcurrentHashMap<>();

  Issuer(Store store) {
    this.store = store;
    this.published = new PublishedKeys(store);
  }

  /** Returns nothing if the caller has to ask again. */
  Optional<KeyInfo> issue(String application, int ringBits) {
    if (ringBits < Planner.MIN_RING_BITS || ringBits > MAX_RING_BITS) {
      throw new InvalidInputException(
          "A ruled table is read with a depth of at most %s. Multiply or compare fewer protected values."
              .formatted(Planner.maxDepth(MAX_RING_BITS)));
    }
    Order order = new Order(application, ringBits);
    if (inUse(order).isEmpty()) {
      await(order);
    }
    return inUse(order);
  }

  /**
   * Waits a while for a key. Its order is kept until a caller has seen it end, so that a failure is
   * never missed.
   */
  private void await(Order order) {
    CompletableFuture<Void> making =
        orders.computeIfAbsent(
            order, absent -> CompletableFuture.runAsync(() -> make(order), MAKER));
    try {
      making.get(WAIT_SECONDS, TimeUnit.SECONDS);
      orders.remove(order, making);
    } catch (TimeoutException stillAtWork) {
      // The caller asks again.
    } catch (ExecutionException e) {
      orders.remove(order, making);
      throw e.getCause() instanceof RuntimeException failure
          ? failure
          : new IllegalStateException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AuthCsherException("The operation was interrupted. Repeat it.", e);
    }
  }

  private Optional<KeyInfo> inUse(Order order) {
    return PublishedKeys.issuedAmong(published.of(order.application()), order.ringBits());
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

  /** At any point another replica may list a key first, or the application may rotate its own. */
  private void make(Order order) {
    if (inUse(order).isPresent()) {
      return;
    }
    KeyInfo recipient = recipientAmong(published.of(order.application()), order.application());
    Made made = generate(recipient, order.ringBits());
    if (inUse(order).isPresent()) {
      return;
    }
    List<String> written = write(made);
    published.addIssued(
        made.info(),
        keys ->
            !anyRetired(keys)
                && keys.stream()
                    .anyMatch(
                        key ->
                            key.id().equals(recipient.id())
                                && key.status() == KeyInfo.Status.IN_USE));
    if (!published.isIssued(order.application(), made.info().id())) {
      discard(written);
    }
  }

  private List<String> write(Made made) {
    String application = made.info().application();
    UUID id = made.info().id();
    List<String> names = new ArrayList<>(List.of(secretOf(application, id)));
    store.createFresh(names.get(0), made.wrappedSecret());
    made.parts()
        .forEach(
            (part, bytes) ->
                Pieces.write(
                    out -> out.write(bytes),
                    (index, piece) -> {
                      String name =
                          PublishedKeys.nameOf(PublishedKeys.ISSUED, application, id, part, index);
                      store.createFresh(name, piece);
                      names.add(name);
                    }));
    return names;
  }

  /**
   * Deletes the pieces of a key that was never listed. A failure to do so costs only their space.
   */
  private void discard(List<String> pieces) {
    try {
      pieces.forEach(store::delete);
    } catch (AuthCsherException e) {
      LOG.warn("An unused key stays beside {}. {}", pieces.get(0), e.getMessage());
    }
  }

  private static Made generate(KeyInfo recipient, int ringBits) {
    try (SecretKey secret = SecretKey.generate(Planner.contextFor(Planner.maxDepth(ringBits)))) {
      byte[] wrapped = wrap(secret, recipient);
      try (PublicKey key = secret.newPublicKey();
          SwitchKey relinearization = secret.newRelinearizationKey()) {
        return new Made(
            new KeyInfo(
                recipient.application(),
                secret.keyId(),
                ringBits,
                secret.context().limbs(),
                false,
                recipient.wrappingKey(),
                KeyInfo.Status.IN_USE,
                recipient.id()),
            wrapped,
            Map.of(
                KeyPart.PUBLIC, key.toBytes(), KeyPart.RELINEARIZATION, relinearization.toBytes()));
      }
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

  /** A rejection is final, so no query may have a retired key replaced. A person must do that. */
  private static boolean anyRetired(List<KeyInfo> keys) {
    return keys.stream().anyMatch(key -> key.status() == KeyInfo.Status.RETIRED);
  }

  private static String secretOf(String application, UUID key) {
    return "%s/%s/%s/secret".formatted(PublishedKeys.ISSUED, Names.require(application), key);
  }
}
