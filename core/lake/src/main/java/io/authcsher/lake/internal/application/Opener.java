package io.authcsher.lake.internal.application;

import static io.authcsher.lake.internal.text.Text.quote;
import static java.util.Objects.requireNonNull;

import io.authcsher.he.Ciphertext;
import io.authcsher.he.MalformedDataException;
import io.authcsher.he.OpenFheFormat;
import io.authcsher.he.SecretKey;
import io.authcsher.lake.Answer;
import io.authcsher.lake.DeniedException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.OpenFheBlock;
import io.authcsher.lake.internal.application.v1.Finished;
import io.authcsher.lake.internal.application.v1.Finishing;
import io.authcsher.lake.internal.authority.Retirements;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.store.Store;
import io.authcsher.lake.internal.protocol.piece.Listing;
import io.authcsher.lake.internal.protocol.result.Contents;
import io.authcsher.lake.internal.protocol.result.Received;
import io.authcsher.lake.internal.protocol.result.ResultFile;
import io.authcsher.lake.internal.protocol.result.ResultRows;
import io.authcsher.lake.internal.protocol.result.RowPieces;
import io.authcsher.lake.internal.protocol.result.SignedResult;
import io.authcsher.lake.internal.protocol.seal.SealStore;
import io.authcsher.lake.internal.protocol.value.BlockValue;
import io.authcsher.lake.internal.protocol.value.EncryptedVector;
import io.authcsher.lake.internal.protocol.value.Lineage;
import io.authcsher.lake.internal.protocol.value.Value;
import io.authcsher.lake.internal.scheme.keys.ApplicationKeys;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Consumer;
import java.util.function.Function;

/** The application's side: the only way to plaintext, which passes through every seal. */
public final class Opener {
  private final String name;
  private final ApplicationKeys keys;
  private final SealStore seals;
  private final Verdicts verdicts;
  // A result can bring its own seals, so those that were received are searched before the store.
  private final Deque<Function<UUID, Optional<byte[]>>> sources = new ConcurrentLinkedDeque<>();

  public Opener(String name, ApplicationKeys keys, Retirements retirements, SealStore seals) {
    this.name = name;
    this.keys = keys;
    this.seals = seals;
    sources.add(seals::find);
    this.verdicts = new Verdicts(name, keys, retirements, seals);
  }

  /**
   * Returns a result that a consumer left there, still encrypted but with its signature checked.
   */
  public Received receive(Store folder) {
    Received result = new ResultFile(folder, seals.registry()).read(name, keys::wrapping);
    sources.addFirst(new SealStore(folder, seals.registry())::find);
    return result;
  }

  public String name() {
    return name;
  }

  /** Checks that the pieces are all that a consumer signed for this application, and no others. */
  public Contents verify(SignedResult pieces) {
    Contents contents = Contents.of(pieces, seals.registry());
    requireOwn(contents.head().application());
    return contents;
  }

  /** Returns the rows of column functions. Their values open for as long as the pieces are kept. */
  public ResultRows rowsOf(Contents contents) {
    sources.addFirst(contents::envelope);
    return RowPieces.read(contents);
  }

  /**
   * Accepts every seal that any of the query's sums depends on, and only then decrypts. The rows
   * can be read for as long as the pieces are kept.
   */
  public OpenedQuery open(Contents contents) {
    List<Listing> listings = contents.head().inputs();
    Map<UUID, Set<UUID>> sealsByKey = new LinkedHashMap<>();
    contents
        .needed()
        .forEach(
            (input, ids) -> {
              UUID key = input >= 0 && input < listings.size() ? listings.get(input).key() : null;
              if (key == null) {
                throw Format.PIECE.damaged();
              }
              sealsByKey.computeIfAbsent(key, absent -> new LinkedHashSet<>()).addAll(ids);
            });
    OpenedQuery opened = new OpenedQuery(contents);
    try {
      opened.listGroups();
      return withAcceptedKeys(sealsByKey, contents::envelope, opened::decrypted);
    } catch (RuntimeException failure) {
      opened.close();
      throw failure;
    }
  }

  /** Finishes the result of a query that release 0.1.0 compiled. */
  public Finished finish(ResultRows result) {
    return Finishing.read(requireNonNull(result.finishing())).finish(result, open(result.values()));
  }

  /**
   * Finishes such a result into rows of clear values. With bounds, a column NAME_error follows each
   * one that was computed under encryption.
   */
  public ResultRows finishedRows(ResultRows result, boolean withBounds, Consumer<String> warnings) {
    Finished answer = finish(result);
    answer.warning().ifPresent(warnings);
    return new ResultRows(
        answer.fields(withBounds).stream()
            .map(field -> new ResultRows.Heading(field.name(), field.type(), false))
            .toList(),
        answer.records(withBounds, Finished.Cell::value),
        result.made(),
        null);
  }

  /** Returns all of the answers, or none. */
  public List<Answer> open(List<Value> values) {
    return withAcceptedKeys(values, secrets -> new Decryption(secrets).of(values));
  }

  public OpenFheBlock toOpenFhe(Value value) {
    if (!(value instanceof BlockValue block) || block.lineage().exact()) {
      throw new InvalidInputException(
          "Only approximate blocks go to OpenFHE, which could not decrypt an aggregate or an exact"
              + " value. Open those instead.");
    }
    return withAcceptedKeys(
        List.of(block),
        secrets -> {
          SecretKey key = requireNonNull(secrets.get(block.lineage().key()));
          EncryptedVector presence = block.presence();
          return new OpenFheBlock(
              OpenFheFormat.context(key.context()),
              serialized(key, block.values()),
              presence == null ? null : serialized(key, presence),
              block.values().bounds().unit(),
              block.live().stream().boxed().toList());
        });
  }

  public byte[] secretKeyToOpenFhe(Value value) {
    return withAcceptedKeys(
        List.of(value),
        secrets ->
            secrets.values().stream()
                .map(OpenFheFormat::secretKey)
                .findFirst()
                .orElseThrow(
                    () ->
                        new InvalidInputException(
                            "An aggregate of no rows has no key. Give a block.")));
  }

  private static byte[] serialized(SecretKey key, EncryptedVector vector) {
    try (Ciphertext ciphertext = Ciphertext.read(key, vector.ciphertexts().get(0))) {
      return OpenFheFormat.ciphertext(ciphertext);
    }
  }

  private <T> T withAcceptedKeys(List<Value> values, Function<Map<UUID, SecretKey>, T> action) {
    Map<UUID, Set<UUID>> sealsByKey = new LinkedHashMap<>();
    for (Value value : values) {
      Lineage lineage = value.lineage();
      if (lineage != null) {
        requireOwn(lineage.application());
        sealsByKey
            .computeIfAbsent(lineage.key(), key -> new LinkedHashSet<>())
            .addAll(lineage.seals());
      }
    }
    return withAcceptedKeys(
        sealsByKey,
        id -> sources.stream().flatMap(source -> source.apply(id).stream()).findFirst(),
        action);
  }

  private <T> T withAcceptedKeys(
      Map<UUID, Set<UUID>> sealsByKey,
      Function<UUID, Optional<byte[]>> envelopes,
      Function<Map<UUID, SecretKey>, T> action) {
    Map<UUID, SecretKey> secrets = new HashMap<>();
    try {
      sealsByKey.keySet().forEach(key -> secrets.put(key, keys.secretKey(key)));
      sealsByKey.forEach(
          (key, ids) -> verdicts.requireAccepted(requireNonNull(secrets.get(key)), ids, envelopes));
      return action.apply(secrets);
    } catch (MalformedDataException e) {
      throw Format.VALUE.damaged();
    } finally {
      secrets.values().forEach(SecretKey::close);
    }
  }

  private void requireOwn(String application) {
    if (!application.equals(name)) {
      throw new DeniedException(
          "The result is encrypted for application %s, not %s. Open it there, or read with the option 'application'."
              .formatted(quote(application), quote(name)));
    }
  }
}
