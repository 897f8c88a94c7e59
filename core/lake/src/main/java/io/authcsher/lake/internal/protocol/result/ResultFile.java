package io.authcsher.lake.internal.protocol.result;

import static io.authcsher.lake.internal.common.codec.Codecs.ID;
import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;
import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.DeniedException;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.authority.KeyInfo;
import io.authcsher.lake.internal.authority.Names;
import io.authcsher.lake.internal.authority.Registry;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.crypto.Secret;
import io.authcsher.lake.internal.common.crypto.Sha256;
import io.authcsher.lake.internal.common.signing.Signer;
import io.authcsher.lake.internal.common.signing.Wrapping;
import io.authcsher.lake.internal.common.store.Store;
import io.authcsher.lake.internal.protocol.seal.Envelope;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;

/**
 * An export: a result in a folder or prefix of its own, with every seal that it needs. The file
 * result.sealed is an {@link Envelope}, and is written last.
 */
public record ResultFile(Store folder, Registry registry) {
  private static final String NAME = "result.sealed";
  private static final String PIECE = ".piece";
  private static final int MAX_BYTES = 1 << 30;

  private record Address(String application, UUID key) {
    Address {
      Names.require(application);
    }
  }

  private static final Codec<Address> ADDRESS =
      Codec.object(
          (address, out) ->
              out.put("application", TEXT, address.application()).put("key", ID, address.key()),
          in -> new Address(in.get("application", TEXT), in.get("key", ID)));

  public void requireUnused() {
    if (folder.exists(NAME)) {
      throw used();
    }
  }

  /** Each piece is encrypted on its own, and named after its hash, which the result signs. */
  public void write(Signer consumer, String application, Contents contents) {
    requireFor(application, contents.head().application());
    SignedResult query = contents.pieces();
    KeyInfo key = registry.applications().cheapestKey(application, 0, false);
    List<String> hashes = new ArrayList<>();
    for (int index = 0; index < query.size(); index++) {
      byte[] wrapped = Wrapping.wrap(key.wrappingKey(), query.pieces().apply(index));
      hashes.add(Sha256.hex(wrapped));
      folder.createFresh(hashes.get(index) + PIECE, wrapped);
    }
    finish(
        consumer,
        new Address(application, key.id()),
        new ResultContent.Pieces(hashes, query.made().toEpochMilli()));
  }

  /**
   * An export of release 0.1.0 holds rows in place of pieces, and does not say what they answer.
   */
  public Received read(String application, Function<UUID, Secret> wrapping) {
    Format.Message<Address> outer =
        Format.RESULT.decodeWithChecksum(
            folder
                .read(NAME, 0, MAX_BYTES)
                .orElseThrow(
                    () ->
                        new InvalidInputException(
                            "There is no signed result in that folder. Give the one that the job"
                                + " exported to.")),
            ADDRESS);
    if (outer.parts().size() != 1) {
      throw Format.RESULT.damaged();
    }
    if (!outer.header().application().equals(application)) {
      throw new DeniedException(
          "The result is for application %s, not %s. Open it there."
              .formatted(quote(outer.header().application()), quote(application)));
    }
    Secret secret = wrapping.apply(outer.header().key());
    Format.Message<ResultContent> inner =
        Format.RESULT.decode(
            new Envelope(registry)
                .open(application, secret, outer.parts().get(0), ResultFile::unusable),
            ResultContent.CODEC);
    if (inner.header() instanceof ResultContent.Pieces pieces) {
      return new SignedResult(
          pieces.hashes().size(),
          index -> readPiece(pieces.hashes().get(index), secret),
          Instant.ofEpochMilli(pieces.timeMillis()),
          () -> {});
    }
    return ((ResultContent.Rows) inner.header()).toResult(inner.parts().iterator());
  }

  private byte[] readPiece(String hash, Secret wrapping) {
    return folder
        .read(hash + PIECE, 0, MAX_BYTES)
        .filter(bytes -> Sha256.hex(bytes).equals(hash))
        .flatMap(bytes -> Wrapping.unwrap(wrapping, bytes))
        .orElseThrow(() -> unusable("has a file that is missing or changed"));
  }

  private void finish(Signer consumer, Address address, ResultContent content) {
    byte[] envelope =
        new Envelope(registry)
            .close(
                consumer,
                address.application(),
                address.key(),
                Format.RESULT.encode(ResultContent.CODEC, content));
    if (!folder.create(
        NAME, Format.RESULT.encodeWithChecksum(ADDRESS, address, List.of(envelope)))) {
      throw used();
    }
  }

  static void requireFor(String recipient, String application) {
    if (!application.equals(recipient)) {
      throw new InvalidInputException(
          "The result is not encrypted for application %s. Read with that name in the option 'application'."
              .formatted(quote(recipient)));
    }
  }

  private static IntegrityException unusable(String how) {
    return new IntegrityException(
        "The result %s, so nothing was decrypted. Copy the whole folder, or run the job again."
            .formatted(how));
  }

  private static InvalidInputException used() {
    return new InvalidInputException("That folder holds a signed result already. Choose another.");
  }
}
