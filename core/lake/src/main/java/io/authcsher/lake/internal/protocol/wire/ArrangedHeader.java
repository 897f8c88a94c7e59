package io.authcsher.lake.internal.protocol.wire;

import static io.authcsher.lake.internal.common.codec.Codecs.ID;
import static io.authcsher.lake.internal.common.codec.Codecs.INT;
import static io.authcsher.lake.internal.common.codec.Codecs.list;

import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.table.file.DigitId;
import io.authcsher.lake.internal.table.file.ShareLayout;
import java.util.List;
import java.util.UUID;

/** Holds everything that an {@link ArrangedRequest} sends but for the places of its chosen rows. */
record ArrangedHeader(
    Location table,
    Target target,
    List<ShareLayout> files,
    List<StripeName> stripes,
    int slots,
    int fillerLimbs,
    List<Wanted> digits,
    List<WantedBits> bits,
    int firstPair,
    UUID nonce) {

  record Wanted(DigitId digit, int primes) {}

  record WantedBits(DigitBits bits, int primes) {}

  record StripeName(int file, int stripe) {}

  private static final Codec<Wanted> WANTED =
      Codec.object(
          (wanted, out) ->
              out.put("id", DigitId.CODEC, wanted.digit()).put("primes", INT, wanted.primes()),
          in -> new Wanted(in.get("id", DigitId.CODEC), in.get("primes", INT)));
  private static final Codec<WantedBits> WANTED_BITS =
      Codec.object(
          (wanted, out) ->
              out.put("of", DigitBits.CODEC, wanted.bits()).put("primes", INT, wanted.primes()),
          in -> new WantedBits(in.get("of", DigitBits.CODEC), in.get("primes", INT)));
  private static final Codec<StripeName> STRIPE =
      Codec.object(
          (name, out) -> out.put("file", INT, name.file()).put("stripe", INT, name.stripe()),
          in -> new StripeName(in.get("file", INT), in.get("stripe", INT)));
  static final Codec<ArrangedHeader> CODEC =
      Codec.object(
          (header, out) ->
              out.put("table", Location.CODEC, header.table())
                  .put("target", Target.CODEC, header.target())
                  .put("files", list(ShareLayout.CODEC), header.files())
                  .put("stripes", list(STRIPE), header.stripes())
                  .put("slots", INT, header.slots())
                  .put("fillerLimbs", INT, header.fillerLimbs())
                  .put("digits", list(WANTED), header.digits())
                  .optional(
                      "bits", list(WANTED_BITS), header.bits().isEmpty() ? null : header.bits())
                  .put("firstPair", INT, header.firstPair())
                  .put("nonce", ID, header.nonce()),
          in ->
              new ArrangedHeader(
                  in.get("table", Location.CODEC),
                  in.get("target", Target.CODEC),
                  in.get("files", list(ShareLayout.CODEC)),
                  in.get("stripes", list(STRIPE)),
                  in.get("slots", INT),
                  in.get("fillerLimbs", INT),
                  in.get("digits", list(WANTED)),
                  in.getOrDefault("bits", list(WANTED_BITS), List.of()),
                  in.get("firstPair", INT),
                  in.get("nonce", ID)));

  ArrangedHeader from(int pair) {
    return new ArrangedHeader(
        table, target, files, stripes, slots, fillerLimbs, digits, bits, pair, UUID.randomUUID());
  }

  StoredRows storedRows() {
    return new StoredRows(stripes.stream().map(this::sourceOf).toList());
  }

  private StoredRows.Source sourceOf(StripeName name) {
    if (name.file() < 0
        || name.file() >= files.size()
        || name.stripe() < 0
        || name.stripe() >= files.get(name.file()).stripeCount()) {
      throw Request.invalid("a stripe lies outside its file");
    }
    return new StoredRows.Source(name.file(), files.get(name.file()).stripe(name.stripe()));
  }
}
