package io.authcsher.lake.internal.application;

import static io.authcsher.lake.internal.common.codec.Codecs.ID;
import static io.authcsher.lake.internal.common.codec.Codecs.set;
import static io.authcsher.lake.internal.text.Text.quote;
import static io.authcsher.lake.internal.text.Text.quoteAll;
import static java.util.Objects.requireNonNull;

import io.authcsher.he.HeException;
import io.authcsher.he.SecretKey;
import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.RejectedException;
import io.authcsher.lake.internal.authority.Claim;
import io.authcsher.lake.internal.authority.Retirements;
import io.authcsher.lake.internal.authority.Tags;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.crypto.Secret;
import io.authcsher.lake.internal.common.store.LocalStore;
import io.authcsher.lake.internal.common.store.Store;
import io.authcsher.lake.internal.protocol.seal.Seal;
import io.authcsher.lake.internal.protocol.seal.SealStore;
import io.authcsher.lake.internal.scheme.keys.ApplicationKeys;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Judges seals so that a keeper learns at most one rejection under a key. An application gives one
 * verdict at a time, across processes. It notes the case on disk first, with copies of its seals,
 * so that a rejection is not forgotten in a crash, or when the authority cannot be told.
 */
final class Verdicts {
  // A file lock keeps out other processes only.
  private static final Object PROCESS_LOCK = new Object();
  private static final String NOTE = ".verdict";
  private static final String COPY = ".judged";

  private record Case(Set<UUID> seals, Set<Tags> tags) {}

  private static final Codec<Case> CASE =
      Codec.object(
          (pending, out) ->
              out.put("seals", set(ID), pending.seals())
                  .put("tags", set(Tags.CODEC), pending.tags()),
          in -> new Case(in.get("seals", set(ID)), in.get("tags", set(Tags.CODEC))));

  private final String application;
  private final ApplicationKeys keys;
  private final Retirements retirements;
  private final SealStore seals;
  private final Store notes;

  Verdicts(String application, ApplicationKeys keys, Retirements retirements, SealStore seals) {
    this.application = application;
    this.keys = keys;
    this.retirements = retirements;
    this.seals = seals;
    this.notes = new LocalStore(keys.folder());
  }

  /** Takes a way to find each seal's envelope. */
  void requireAccepted(SecretKey key, Set<UUID> ids, Function<UUID, Optional<byte[]>> envelopes) {
    synchronized (PROCESS_LOCK) {
      try (FileChannel lock =
          FileChannel.open(
              keys.folder().resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
        lock.lock();
        try {
          named(NOTE).forEach(this::resume);
          retirements.requireInUse(application, key.keyId());
          named(COPY).forEach(notes::delete);
          Case pending = new Case(ids, copy(key, ids, envelopes));
          // A keeper that has seen a verdict on these tags may know enough to forge them.
          retirements.requireInUse(application, pending.tags());
          notes.create(noteOf(key), Format.VERDICT.encode(CASE, pending));
          judge(key, pending);
        } finally {
          if (named(NOTE).isEmpty()) {
            named(COPY).forEach(notes::delete);
          }
        }
      } catch (IOException e) {
        throw new AuthCsherException(
            "Could not lock %s (%s). The application's folder must be writable."
                .formatted(quote(keys.folder()), e),
            e);
      }
    }
  }

  /**
   * Copies every seal, so that one that is missing or unsigned shows before any verdict. Returns
   * the tags that they cover.
   */
  private Set<Tags> copy(SecretKey key, Set<UUID> ids, Function<UUID, Optional<byte[]>> envelopes) {
    Secret wrapping = keys.wrapping(key.keyId());
    Set<Tags> tags = new TreeSet<>(Comparator.comparing(Tags::toString));
    for (UUID id : ids) {
      Format.Message<Seal> seal =
          seals.open(
              application,
              wrapping,
              id,
              envelopes.apply(id).orElseThrow(() -> SealStore.missing(id)));
      if (!seal.header().target().key().equals(key.keyId())) {
        throw Format.VALUE.damaged();
      }
      notes.createFresh(
          id + COPY, Format.SEAL.encodeWithChecksum(Seal.CODEC, seal.header(), seal.parts()));
      tags.addAll(seal.header().tags());
    }
    return tags;
  }

  private void judge(SecretKey key, Case pending) {
    Optional<Seal> failed;
    try {
      failed = firstFailure(key, pending);
    } catch (AuthCsherException | HeException noVerdict) {
      notes.delete(noteOf(key));
      throw noVerdict;
    }
    conclude(key, pending, failed.isEmpty(), failed);
  }

  /**
   * Resumes an unfinished case under whichever key, since its tags must be retired even if that key
   * is never used again.
   */
  private void resume(String note) {
    try (SecretKey key = keys.secretKey(UUID.fromString(note.replace(NOTE, "")))) {
      resume(
          key,
          Format.VERDICT
              .decode(notes.read(note, 0, Integer.MAX_VALUE).orElseThrow(), CASE)
              .header());
    }
  }

  /**
   * Finishes an interrupted case. It may have been rejected already, so a missing seal counts as a
   * failure.
   */
  private void resume(SecretKey key, Case unfinished) {
    Optional<Seal> failed = Optional.empty();
    boolean accepted;
    try {
      failed = firstFailure(key, unfinished);
      accepted = failed.isEmpty();
    } catch (IntegrityException gone) {
      accepted = false;
    }
    conclude(key, unfinished, accepted && !retirements.isRetired(application, key.keyId()), failed);
  }

  private Optional<Seal> firstFailure(SecretKey key, Case pending) {
    return pending.seals().stream()
        .map(id -> sealOf(key, id))
        .filter(seal -> !SealCheck.accepts(key, seal))
        .map(Format.Message::header)
        .findFirst();
  }

  /** A note from release 0.1.0 has no copies beside it. */
  private Format.Message<Seal> sealOf(SecretKey key, UUID id) {
    return copyOf(id).orElseGet(() -> seals.read(application, keys.wrapping(key.keyId()), id));
  }

  private Optional<Format.Message<Seal>> copyOf(UUID id) {
    return notes
        .read(id + COPY, 0, Integer.MAX_VALUE)
        .map(copy -> Format.SEAL.decodeWithChecksum(copy, Seal.CODEC));
  }

  /** Returns claims that together cover the case's tags. Many seals cover the same ones. */
  private Stream<byte[]> claimsOf(Case judged) {
    Set<Tags> covered = new HashSet<>();
    return judged.seals().stream()
        .flatMap(id -> readableCopyOf(id).stream())
        .filter(seal -> seal.claim() != null && covered.addAll(seal.tags()))
        .map(seal -> requireNonNull(seal.claim()));
  }

  private Optional<Seal> readableCopyOf(UUID id) {
    try {
      return copyOf(id).map(Format.Message::header);
    } catch (IntegrityException damaged) {
      // The rejection must still be reported. These tags then end for this application alone.
      return Optional.empty();
    }
  }

  /**
   * Retires the tags of every seal, since a keeper would learn from any that stayed in use that its
   * probe of them had passed.
   */
  private void conclude(SecretKey key, Case judged, boolean accepted, Optional<Seal> failed) {
    if (!accepted) {
      retirements.retire(key.keyId(), judged.tags(), claimsOf(judged));
    }
    notes.delete(noteOf(key));
    if (!accepted) {
      throw new RejectedException(
          "The answer was rejected: what the keeper served does not match the tags. Either the keeper cheated, or a producer stored wrong tags.%s The key of application %s and the tags that were read are now retired. Run 'authcsher keys rotate application %s', and have each producer run 'authcsher retag' and renew its grant. 'authcsher trace' then finds whose files fail."
              .formatted(
                  failed.map(Verdicts::suspects).orElse(""), quote(application), application));
    }
  }

  /**
   * Names the files that the failed seal covers. That is safe, since only the first failure is
   * told, and its key and tags are retired.
   */
  private static String suspects(Seal failed) {
    if (failed.claim() == null) {
      return "";
    }
    return " The check that failed covers %s of producer %s."
        .formatted(
            failed.tags().size() == 1
                ? "file " + failed.tags().iterator().next().file()
                : failed.tags().size() + " files",
            quoteAll(new TreeSet<>(Claim.read(failed.claim()).tags().keySet())));
  }

  private List<String> named(String ending) {
    return notes.list(".").stream().filter(name -> name.endsWith(ending)).toList();
  }

  private static String noteOf(SecretKey key) {
    return key.keyId() + NOTE;
  }
}
