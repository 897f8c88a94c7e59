package io.authcsher.audit.internal.dataset;

import static io.authcsher.lake.internal.common.codec.Codecs.BIG_INTEGER;
import static io.authcsher.lake.internal.common.codec.Codecs.ID;
import static io.authcsher.lake.internal.common.codec.Codecs.INT;
import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;
import static io.authcsher.lake.internal.common.codec.Codecs.list;
import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.audit.internal.scheme.PublicNumbers;
import io.authcsher.audit.internal.scheme.Scheme;
import io.authcsher.audit.internal.scheme.SecretNumbers;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.crypto.RandomIds;
import io.authcsher.lake.internal.common.signing.Signed;
import io.authcsher.lake.internal.home.Place;
import java.math.BigInteger;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Holds all that the owner signs about a dataset. It is written once, and last.
 *
 * @param id the paper's dataset identifier, drawn anew for every write
 * @param name the last part of its location, so that a store cannot pass one dataset off as another
 */
public record Manifest(
    UUID id,
    String name,
    String written,
    PublicNumbers key,
    BigInteger prime,
    Layout layout,
    List<Part> parts) {
  public static final String FILE = "audit.manifest";

  private static final int MAX_BYTES = 256 << 20;

  public static final Codec<Manifest> CODEC =
      Codec.object(
          (manifest, out) ->
              out.put("id", ID, manifest.id)
                  .put("name", TEXT, manifest.name)
                  .put("written", TEXT, manifest.written)
                  .put("key", PublicNumbers.CODEC, manifest.key)
                  .put("prime", BIG_INTEGER, manifest.prime)
                  .put("layout", Layout.CODEC, manifest.layout)
                  .put("parts", list(Part.CODEC), manifest.parts),
          in ->
              new Manifest(
                  in.get("id", ID),
                  in.get("name", TEXT),
                  in.get("written", TEXT),
                  in.get("key", PublicNumbers.CODEC),
                  in.get("prime", BIG_INTEGER),
                  in.get("layout", Layout.CODEC),
                  in.get("parts", list(Part.CODEC))));

  /** Describes a run of records, with the hashes of its two objects. */
  public record Part(UUID id, int rows, String clearHash, String ciphersHash) {
    private static final Codec<Part> CODEC =
        Codec.object(
            (part, out) ->
                out.put("id", ID, part.id)
                    .put("rows", INT, part.rows)
                    .put("clearHash", TEXT, part.clearHash)
                    .put("ciphersHash", TEXT, part.ciphersHash),
            in ->
                new Part(
                    in.get("id", ID),
                    in.get("rows", INT),
                    in.get("clearHash", TEXT),
                    in.get("ciphersHash", TEXT)));

    public Part {
      Stream.of(id, clearHash, ciphersHash).forEach(Objects::requireNonNull);
    }
  }

  public Manifest {
    Stream.of(id, name, written).forEach(Objects::requireNonNull);
    parts = List.copyOf(parts);
    layout.requireFits(key.bits());
    if (prime.signum() < 0
        || prime.bitLength() != Scheme.PRIME_BITS
        || parts.stream().map(Part::id).distinct().count() < parts.size()) {
      throw new IllegalArgumentException("no such dataset");
    }
  }

  /** Returns the manifest of a new dataset, which has no parts yet. */
  public static Manifest start(String name, PublicNumbers key, Layout layout) {
    return new Manifest(
        RandomIds.next(),
        name,
        Instant.now().toString(),
        key,
        BigInteger.probablePrime(Scheme.PRIME_BITS, new SecureRandom()),
        layout,
        List.of());
  }

  /** Reads the manifest for a server, which checks only that it is undamaged. */
  public static Manifest read(Place place) {
    byte[] bytes = bytesAt(place);
    return verified(
        place, bytes, Format.AUDIT_MANIFEST.decode(Signed.unchecked(bytes), CODEC).header().key());
  }

  /**
   * Reads the manifest for a verifier. Nothing in it is parsed unless the owner's key signed it.
   */
  public static Manifest read(Place place, PublicNumbers owner) {
    return verified(place, bytesAt(place), owner);
  }

  private static byte[] bytesAt(Place place) {
    return place
        .store()
        .read(FILE, 0, MAX_BYTES)
        .orElseThrow(
            () ->
                new InvalidInputException(
                    "There is no audit dataset at %s. Check the name, or write it with 'authcsher audit put'."
                        .formatted(quote(place.location()))));
  }

  private static Manifest verified(Place place, byte[] bytes, PublicNumbers owner) {
    Manifest manifest =
        Signed.verify(bytes, signer -> List.of(owner.verifyingKey()))
            .map(signed -> Format.AUDIT_MANIFEST.decode(signed.payload(), CODEC).header())
            .filter(signed -> signed.key().fingerprint().equals(owner.fingerprint()))
            .orElseThrow(
                () ->
                    new IntegrityException(
                        "The dataset is not signed with that key. Check that the key is its"
                            + " owner's, or restore its manifest from a backup."));
    if (!manifest.name().equals(place.name())) {
      throw new IntegrityException(
          "The dataset at %s was written under the name %s. Keep a copy under its own name."
              .formatted(quote(place.location()), quote(manifest.name())));
    }
    return manifest;
  }

  public Manifest with(List<Part> stored) {
    return new Manifest(id, name, written, key, prime, layout, stored);
  }

  public byte[] signedBy(SecretNumbers owner) {
    byte[] bytes = Signed.sign(owner.signer(), Format.AUDIT_MANIFEST.encode(CODEC, this));
    if (bytes.length > MAX_BYTES) {
      throw new InvalidInputException(
          "The dataset has too many parts. Split it, or write from fewer partitions.");
    }
    return bytes;
  }

  public Scheme scheme() {
    return new Scheme(key, id, prime);
  }
}
