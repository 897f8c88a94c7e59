package io.authcsher.lake.internal.authority.state;

import static io.authcsher.lake.internal.common.codec.Codecs.list;
import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.DeniedException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.authority.KeyInfo;
import io.authcsher.lake.internal.authority.KeyPart;
import io.authcsher.lake.internal.authority.Names;
import io.authcsher.lake.internal.authority.Retirement;
import io.authcsher.lake.internal.authority.Tags;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.store.Pieces;
import io.authcsher.lake.internal.common.store.Store;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Applications' public keys, and the rejections that have ended some. */
record PublishedKeys(Store store) {
  // An application writes only to the first, so nothing that it uploads is part of an issued key.
  private static final String OWN = "public-keys";
  static final String ISSUED = "issued-keys";

  private static final int MAX_KEYS_IN_USE = 64;
  private static final int MAX_PIECES = 1024;
  private static final int WRAPPING_KEY_BYTES = 32;

  private record Listed(List<KeyInfo> keys) {
    static final Codec<Listed> CODEC =
        list(KeyInfo.CODEC).inField("keys").as(Listed::new, Listed::keys);

    Listed {
      keys = List.copyOf(keys);
    }
  }

  List<KeyInfo> of(String application) {
    return ledger(application).latest().map(Listed::keys).orElse(List.of());
  }

  Optional<byte[]> piece(String application, UUID key, KeyPart part, int index) {
    return read(nameOf(isIssued(application, key) ? ISSUED : OWN, application, key, part, index));
  }

  void addPiece(String application, UUID key, KeyPart part, int index, byte[] piece) {
    String name = nameOf(OWN, application, key, part, index);
    if (isIssued(application, key)
        || (!store.create(name, piece) && !Arrays.equals(read(name).orElseThrow(), piece))) {
      throw new InvalidInputException("A registered key cannot be changed. Add a new one.");
    }
  }

  void add(KeyInfo key) {
    if (key.issued() || isIssued(key.application(), key.id())) {
      throw new DeniedException(
          "Only the key authority issues keys. Add one of the application's own with 'authcsher"
              + " init --application'.");
    }
    if (key.wrappingKey().length != WRAPPING_KEY_BYTES
        || key.status() != KeyInfo.Status.IN_USE
        || key.depth() < 0
        || piece(key.application(), key.id(), KeyPart.PUBLIC, 0).isEmpty()) {
      throw new InvalidInputException(
          "The key is incomplete. Add it with 'authcsher init --application'.");
    }
    ledger(key.application())
        .update(
            known -> {
              List<KeyInfo> keys = new ArrayList<>(known.map(Listed::keys).orElse(List.of()));
              if (keys.stream().filter(other -> other.status() == KeyInfo.Status.IN_USE).count()
                  >= MAX_KEYS_IN_USE) {
                throw new InvalidInputException(
                    "An application has at most 64 keys in use. Read with one of those.");
              }
              if (keys.stream().noneMatch(other -> other.id().equals(key.id()))) {
                keys.add(key);
              }
              return new Listed(keys);
            });
  }

  /**
   * Lists a key that the authority made, unless one of its ring is in use or the application's keys
   * no longer allow it.
   */
  void addIssued(KeyInfo key, Predicate<List<KeyInfo>> isAllowed) {
    ledger(key.application())
        .update(
            known -> {
              List<KeyInfo> keys = new ArrayList<>(known.map(Listed::keys).orElse(List.of()));
              if (issuedAmong(keys, key.ringBits()).isEmpty()
                  && keys.stream().noneMatch(other -> other.id().equals(key.id()))
                  && isAllowed.test(keys)) {
                keys.add(key);
              }
              return new Listed(keys);
            });
  }

  static Optional<KeyInfo> issuedAmong(List<KeyInfo> keys, int ringBits) {
    return keys.stream()
        .filter(key -> key.issued() && key.ringBits() == ringBits)
        .filter(key -> key.status() == KeyInfo.Status.IN_USE)
        .findFirst();
  }

  boolean isIssued(String application, UUID id) {
    return of(application).stream().anyMatch(key -> key.id().equals(id) && key.issued());
  }

  /**
   * Takes a key out of use, with the issued keys that are wrapped to it, since whoever stole it
   * could open their secrets.
   */
  void supersede(String application, UUID id) {
    change(
        application,
        key ->
            key.id().equals(id)
                || (id.equals(key.wrappedTo()) && key.status() == KeyInfo.Status.IN_USE),
        key -> key.with(KeyInfo.Status.SUPERSEDED));
  }

  /**
   * A key and the tags of a request end in one record, so no crash can retire one without the
   * other. Given the tags that this key's rejection has ended for all applications, the function
   * returns the next ones.
   */
  void retire(
      String application, UUID id, Set<Tags> tags, Instant now, UnaryOperator<Set<Tags>> prove) {
    if (of(application).stream().noneMatch(key -> key.id().equals(id))) {
      throw new DeniedException(
          "Application %s has no key %s, and can retire only its own."
              .formatted(quote(application), id));
    }
    if (tags.stream().anyMatch(Objects::isNull)) {
      throw new InvalidInputException(
          "The request for retire is malformed. Use the same release for all parties.");
    }

    // A request may be a repeat, or a further part of a large report.
    List<Retirement> earlier =
        from(0)
            .filter(part -> part.application().equals(application) && part.key().equals(id))
            .toList();
    Set<Tags> ended = new HashSet<>();
    earlier.forEach(part -> ended.addAll(part.tags()));
    Set<Tags> proven = prove.apply(ended);
    Set<Tags> unproven = new HashSet<>(tags);
    unproven.removeAll(ended);
    unproven.removeAll(proven);
    earlier.forEach(part -> unproven.removeAll(part.unproven()));
    if (earlier.isEmpty() || !proven.isEmpty() || !unproven.isEmpty()) {
      retirements()
          .update(last -> new Retirement(application, id, proven, unproven, now.toEpochMilli()));
    }
    change(
        application,
        key -> key.id().equals(id),
        key -> key.status() == KeyInfo.Status.IN_USE ? key.with(KeyInfo.Status.RETIRED) : key);
  }

  /** Reads retirements one at a time, since each can be large. */
  List<Retirement> retirements(int skipped) {
    return from(skipped).limit(1).toList();
  }

  private Stream<Retirement> from(int skipped) {
    return LongStream.iterate(skipped, number -> number + 1)
        .mapToObj(retirements()::at)
        .takeWhile(Optional::isPresent)
        .map(Optional::orElseThrow);
  }

  private void change(String application, Predicate<KeyInfo> which, UnaryOperator<KeyInfo> change) {
    ledger(application)
        .update(
            known ->
                new Listed(
                    known.stream()
                        .flatMap(listed -> listed.keys().stream())
                        .map(key -> which.test(key) ? change.apply(key) : key)
                        .toList()));
  }

  private Optional<byte[]> read(String piece) {
    return store.read(piece, 0, 2 * Pieces.PIECE_BYTES);
  }

  static String nameOf(String folder, String application, UUID key, KeyPart part, int index) {
    if (index < 0 || index >= MAX_PIECES) {
      throw new InvalidInputException("A key has at most 1024 pieces.");
    }
    return "%s/%s/%s/%s-%s"
        .formatted(folder, Names.require(application), key, part.storedName(), index);
  }

  private Ledger<Retirement> retirements() {
    return new Ledger<>(store, "retirements", Retirement.CODEC);
  }

  private Ledger<Listed> ledger(String application) {
    return new Ledger<>(store, "applications/" + Names.require(application), Listed.CODEC);
  }
}
