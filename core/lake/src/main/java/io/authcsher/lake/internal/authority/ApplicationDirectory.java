package io.authcsher.lake.internal.authority;

import static io.authcsher.lake.internal.text.Text.quote;
import static io.authcsher.lake.internal.text.Text.quoteAll;

import io.authcsher.he.BootstrapKey;
import io.authcsher.he.Handle;
import io.authcsher.he.MalformedDataException;
import io.authcsher.he.PublicKey;
import io.authcsher.he.SwitchKey;
import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.DeniedException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.codec.Cache;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.store.Pieces;
import io.authcsher.lake.internal.scheme.keys.ApplicationKeys;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The public keys of applications. Keepers and consumers encrypt under no others. */
public final class ApplicationDirectory {
  private static final int CACHED_KEYS = 8;

  // The authority keeps a request for a key waiting for up to ten seconds.
  private static final int MAX_TURNS = 60;
  // An evicted key is not closed, since a task may still be using it. The collector frees it.
  private static final Map<KeyName, Handle> CACHE = new LinkedHashMap<>(CACHED_KEYS, 1, true);

  private record KeyName(String application, UUID id, KeyPart part) {}

  private interface KeyReader {
    Handle read(InputStream in) throws IOException;
  }

  private final Authority authority;
  private final Cache<String, List<KeyInfo>> listed;
  // The cache is shared with other authorities, so this notes the keys that this one has listed.
  private final Set<KeyName> registered = ConcurrentHashMap.newKeySet();

  ApplicationDirectory(Authority authority, Duration maxAge) {
    this.authority = authority;
    this.listed = new Cache<>(maxAge, authority::applicationKeys);
  }

  /** Publishes a key. Only the application itself may call this. */
  public void addKey(
      String application,
      PublicKey key,
      SwitchKey relinearization,
      @Nullable BootstrapKey bootstrapping,
      byte[] wrappingKey) {
    BiConsumer<KeyPart, Pieces.Content> publish =
        (part, content) ->
            Pieces.write(
                content, (index, piece) -> authority.addKeyPiece(key.keyId(), part, index, piece));
    publish.accept(KeyPart.PUBLIC, out -> out.write(key.toBytes()));
    publish.accept(KeyPart.RELINEARIZATION, out -> out.write(relinearization.toBytes()));
    if (bootstrapping != null) {
      publish.accept(KeyPart.BOOTSTRAPPING, bootstrapping::write);
    }
    authority.addKey(
        new KeyInfo(
            application,
            key.keyId(),
            key.context().ringBits(),
            key.context().limbs(),
            bootstrapping != null,
            wrappingKey,
            KeyInfo.Status.IN_USE));
  }

  /**
   * Returns the application with that name, or the only one that passes the test if no name is
   * given.
   */
  public String resolve(@Nullable String application, Predicate<String> candidate) {
    List<String> names =
        authority.parties(Role.APPLICATION).stream()
            .filter(party -> !party.expelled())
            .map(party -> party.caller().name())
            .filter(name -> application != null || candidate.test(name))
            .toList();
    if (application == null ? names.size() != 1 : !names.contains(application)) {
      throw new InvalidInputException(
          "%s Set the option 'application' to one of [%s], or add one with: authcsher init --application NAME"
              .formatted(
                  application == null
                      ? "No application was named."
                      : "There is no application " + quote(application) + ".",
                  quoteAll(names)));
    }
    return application == null ? names.get(0) : application;
  }

  /** Returns the keys in use that the application made itself, cheapest first. */
  public List<KeyInfo> keys(String application) {
    return inUse(application, false);
  }

  /** Returns the keys in use that the key authority made, cheapest first. */
  public List<KeyInfo> issuedKeys(String application) {
    return inUse(application, true);
  }

  /** Has the key authority make the deepest key of a ring. It makes one key at a time. */
  public KeyInfo issue(String application, int ringBits) {
    for (int turn = 0; turn < MAX_TURNS; turn++) {
      KeyInfo key = authority.issueKey(application, ringBits);
      if (key != null) {
        return key;
      }
    }
    throw new AuthCsherException(
        "The key authority has not made the key in ten minutes. Try again, or give it more cores.");
  }

  /** Returns an issued key's secret, encrypted to the application that calls. */
  public Optional<ApplicationKeys.Issued> issuedSecret(String application, UUID id) {
    return Optional.ofNullable(authority.issuedSecret(id))
        .flatMap(
            secret ->
                Optional.ofNullable(info(application, id).wrappedTo())
                    .map(own -> new ApplicationKeys.Issued(own, secret)));
  }

  private List<KeyInfo> inUse(String application, boolean issued) {
    return listed.get(application, stale -> false).stream()
        .filter(key -> key.status() == KeyInfo.Status.IN_USE && key.issued() == issued)
        .sorted(
            Comparator.comparing(KeyInfo::ringBits)
                .thenComparing(KeyInfo::limbs, Comparator.reverseOrder())
                .thenComparing(KeyInfo::id))
        .toList();
  }

  public KeyInfo cheapestKey(String application, int depth, boolean bootstraps) {
    Predicate<KeyInfo> suffices = key -> key.depth() >= depth && (key.bootstraps() || !bootstraps);
    return keys(application).stream()
        .filter(suffices)
        .findFirst()
        .orElseThrow(
            () -> {
              if (listed.get(application).stream()
                  .anyMatch(
                      suffices.and(
                          key -> key.status() == KeyInfo.Status.RETIRED && !key.issued()))) {
                return Retirements.retiredKey(application);
              }
              return bootstraps
                  ? new InvalidInputException(
                      "Application %s has no key that can bootstrap. Add one with: authcsher init --application %s --bootstrap"
                          .formatted(quote(application), application))
                  : noKey(application, depth);
            });
  }

  public static InvalidInputException noKey(String application, int depth) {
    return new InvalidInputException(
        "Application %s has no key of depth %s. Add one in its home with: authcsher init --application %s --depth %s"
            .formatted(quote(application), depth, application, depth));
  }

  public void requireNoneRetired(String application) {
    if (listed.get(application).stream().anyMatch(key -> key.status() == KeyInfo.Status.RETIRED)) {
      throw Retirements.retiredKey(application);
    }
  }

  public KeyInfo info(String application, UUID id) {
    Function<List<KeyInfo>, Optional<KeyInfo>> find =
        keys -> keys.stream().filter(key -> key.id().equals(id)).findFirst();
    return find.apply(listed.get(application, keys -> find.apply(keys).isPresent()))
        .orElseThrow(
            () ->
                new InvalidInputException(
                    "The key authority has no public key %s of application %s. Use the authority that the application is enrolled with."
                        .formatted(id, quote(application))));
  }

  /** Refuses a key that is out of use. A keeper calls this before it encrypts. */
  public void requireInUse(String application, UUID id) {
    KeyInfo.Status status = info(application, id).status();
    if (status == KeyInfo.Status.RETIRED) {
      throw Retirements.retiredKey(application);
    }
    if (status == KeyInfo.Status.SUPERSEDED) {
      throw new DeniedException(
          "Application %s has rotated the key that this read was planned with. Run the job again."
              .formatted(quote(application)));
    }
  }

  /** Returns a key that the whole process shares, so the caller must not close it. */
  public PublicKey publicKey(String application, UUID id) {
    return (PublicKey)
        cached(
            new KeyName(application, id, KeyPart.PUBLIC), in -> PublicKey.read(in.readAllBytes()));
  }

  /** Returns a key that the whole process shares, so the caller must not close it. */
  public SwitchKey relinearizationKey(String application, UUID id) {
    return (SwitchKey)
        cached(
            new KeyName(application, id, KeyPart.RELINEARIZATION),
            in -> SwitchKey.read(in.readAllBytes()));
  }

  /** Returns a key that the whole process shares, so the caller must not close it. */
  public BootstrapKey bootstrappingKey(String application, UUID id) {
    if (!info(application, id).bootstraps()) {
      throw new InvalidInputException(
          "The value's key cannot bootstrap. Read with the option 'bootstrap' set to true.");
    }
    return (BootstrapKey)
        cached(new KeyName(application, id, KeyPart.BOOTSTRAPPING), BootstrapKey::read);
  }

  private Handle cached(KeyName name, KeyReader reader) {
    if (!registered.contains(name)) {
      info(name.application(), name.id());
      registered.add(name);
    }
    synchronized (CACHE) {
      Handle key = CACHE.get(name);
      if (key == null) {
        key = load(name, reader);
        CACHE.put(name, key);
        if (CACHE.size() > CACHED_KEYS) {
          CACHE.remove(CACHE.keySet().iterator().next());
        }
      }
      return key;
    }
  }

  private Handle load(KeyName name, KeyReader reader) {
    try (InputStream in =
        Pieces.open(
            index -> authority.keyPiece(name.application(), name.id(), name.part(), index))) {
      return reader.read(in);
    } catch (IOException | MalformedDataException e) {
      throw Format.KEYS.damaged();
    }
  }
}
