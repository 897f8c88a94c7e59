package io.authcsher.lake.internal.protocol.wire;

import static io.authcsher.lake.internal.common.codec.Codecs.ID;
import static io.authcsher.lake.internal.common.codec.Codecs.INT;
import static io.authcsher.lake.internal.common.codec.Codecs.list;

import io.authcsher.he.Context;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.scheme.parameters.ExactPlanner;
import io.authcsher.lake.internal.scheme.shares.PackedRows;
import io.authcsher.lake.internal.table.file.DigitId;
import io.authcsher.lake.internal.table.file.ShareLayout;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A request for shares in the slots that the consumer chose, under BGV. The reply has a pair for
 * each row of the arrangement, within a row for each digit, and within a digit for each prime. In
 * each chosen row, the bits of the digits that are compared follow those pairs.
 */
public final class ArrangedRequest implements Request {
  /**
   * The packed shares may take at most this much, since the keeper holds them all while it serves.
   */
  public static final long MAX_HELD_BYTES = 256 << 20;

  public static final int MAX_COMPARED_DIGITS = 64;

  private static final int MAX_DESCRIBED_DIGITS = 1 << 20;
  private static final int MIN_SLOTS = 1 << 14;
  private static final int MAX_SLOTS = 1 << 16;
  // Short fillers need range sums of their own, which cost about as much as this many limbs of
  // pairs.
  private static final int WORTH_SHORT_FILLERS = 32;

  /** One digit under one of the plaintext primes, which are numbered from 0. */
  public record Channel(DigitId digit, int prime) {}

  /** One of the pairs that carry some bits under one prime. */
  public record BitChannel(DigitBits bits, int prime, int pair) {}

  private record Wanted(DigitId digit, int primes) {}

  private record WantedBits(DigitBits bits, int primes) {}

  private record StripeName(int file, int stripe) {}

  private record Header(
      Location table,
      Target target,
      List<ShareLayout> files,
      List<StripeName> stripes,
      int slots,
      int fillerLimbs,
      List<Wanted> digits,
      List<WantedBits> bits,
      int firstPair,
      UUID nonce) {}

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
  private static final Codec<Header> HEADER =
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
              new Header(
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

  private final Header header;
  private final Arrangement arrangement;
  private final List<Channel> channels;
  private final List<BitChannel> bitChannels = new ArrayList<>();
  private byte @Nullable [] bytes;

  private ArrangedRequest(Header header, Arrangement arrangement) {
    this.header = header;
    this.arrangement = arrangement;
    this.channels =
        header.digits().stream()
            .flatMap(
                wanted ->
                    IntStream.range(0, wanted.primes())
                        .mapToObj(prime -> new Channel(wanted.digit(), prime)))
            .toList();
    for (WantedBits wanted : header.bits()) {
      for (int prime = 0; prime < wanted.primes(); prime++) {
        for (int pair = 0; pair < wanted.bits().pairs(); pair++) {
          bitChannels.add(new BitChannel(wanted.bits(), prime, pair));
        }
      }
    }
  }

  /**
   * Returns a request for the whole pass.
   *
   * @param target the key and limbs, under the first prime
   * @param primes for each digit, in the order of the reply, how many of the first primes it needs
   * @param bits the same for the bits of the digits that are compared
   */
  public static ArrangedRequest of(
      Location table,
      Target target,
      List<ShareLayout> files,
      Arrangement arrangement,
      Map<DigitId, Integer> primes,
      Map<DigitBits, Integer> bits) {
    return new ArrangedRequest(
        new Header(
            table,
            target,
            files,
            arrangement.stored().sources().stream()
                .map(source -> new StripeName(source.file(), source.stripe().index()))
                .toList(),
            arrangement.slots(),
            fillerLimbsOf(target, arrangement, primes.size()),
            primes.entrySet().stream()
                .map(digit -> new Wanted(digit.getKey(), digit.getValue()))
                .toList(),
            bits.entrySet().stream()
                .map(each -> new WantedBits(each.getKey(), each.getValue()))
                .toList(),
            0,
            UUID.randomUUID()),
        arrangement);
  }

  public static ArrangedRequest read(byte[] bytes) {
    Format.Message<Header> message;
    try {
      message = Format.ARRANGED_REQUEST.decode(bytes, HEADER);
    } catch (IntegrityException e) {
      throw Request.invalid("it is damaged, or from another release");
    }
    Header header = message.header();
    if (header.slots() < MIN_SLOTS || header.slots() > MAX_SLOTS) {
      throw Request.invalid("no ring has that many slots");
    }
    if (header.fillerLimbs() != header.target().limbs()
        && header.fillerLimbs() != ExactPlanner.LEAST_LIMBS) {
      throw Request.invalid("its fillers have neither all limbs nor the fewest");
    }
    int primes = header.target().primes().count();
    if (header.digits().isEmpty()
        || header.digits().size() > MAX_DIGITS
        || !header.digits().stream()
            .allMatch(digit -> digit.primes() >= 1 && digit.primes() <= primes)) {
      throw Request.invalid(
          "it needs 1 to %s digits, each under 1 to %s primes".formatted(MAX_DIGITS, primes));
    }
    if (header.bits().size() > MAX_COMPARED_DIGITS
        || !header.bits().stream().allMatch(bits -> hasDigitsOf(bits, header))) {
      throw Request.invalid(
          "it wants the bits of over %s digits, or of one that it does not read"
              .formatted(MAX_COMPARED_DIGITS));
    }
    StoredRows stored =
        new StoredRows(
            header.stripes().stream().map(name -> sourceOf(name, header.files())).toList());
    ArrangedRequest request =
        new ArrangedRequest(
            header,
            new Arrangement(
                stored,
                header.slots(),
                message.parts().stream().map(ArrangedRequest::placesOf).toList()));
    request.bytes = bytes;
    return request;
  }

  public Arrangement arrangement() {
    return arrangement;
  }

  /** Returns the pairs that every row starts with, in their order. */
  public List<Channel> channels() {
    return channels;
  }

  /** Returns the pairs that follow those in a chosen row. */
  public List<BitChannel> bitChannels() {
    return bitChannels;
  }

  @Override
  public Position positionOf(int pair) {
    int chosen = arrangement.chosen().size();
    int width = channels.size() + bitChannels.size();
    int filler = pair - chosen * width;
    return filler < 0
        ? new Position(pair / width, pair % width)
        : new Position(chosen + filler / channels.size(), filler % channels.size());
  }

  /** Returns the limbs of the ciphertexts in filler rows, which are only checked. */
  public int fillerLimbs() {
    return header.fillerLimbs();
  }

  @Override
  public Target targetOf(int pair) {
    Position position = positionOf(pair);
    int beyond = position.channel() - channels.size();
    Target whole =
        target()
            .under(
                beyond < 0
                    ? channels.get(position.channel()).prime()
                    : bitChannels.get(beyond).prime());
    return position.row() < arrangement.chosen().size() ? whole : whole.withLimbs(fillerLimbs());
  }

  @Override
  public long replyBytes(Context context) {
    long left = (long) pairs() - firstPair();
    long fillers =
        Math.min(left, (long) (arrangement.rows() - arrangement.chosen().size()) * channels.size());
    return (left - fillers) * pairBytes(0, context)
        + 2 * fillers * context.wireBytes(fillerLimbs());
  }

  /** Returns the size of the packed shares of all its digits and stripes. */
  public long heldBytes() {
    Set<DigitId> wanted = Set.copyOf(digits());
    long held = 0;
    for (StoredRows.Source source : arrangement.stored().sources()) {
      for (ShareLayout.Digit digit : files().get(source.file()).digits()) {
        if (wanted.contains(digit.id())) {
          held += StoredRows.packedBytes(source.stripe(), digit.bits());
        }
      }
    }
    return held + (long) PackedRows.BYTES_PER_ROW * wanted.size() * arrangement.stored().rows();
  }

  @Override
  public Location table() {
    return header.table();
  }

  @Override
  public Target target() {
    return header.target();
  }

  @Override
  public List<ShareLayout> files() {
    return header.files();
  }

  @Override
  public List<DigitId> digits() {
    return header.digits().stream().map(Wanted::digit).toList();
  }

  @Override
  public int firstPair() {
    return header.firstPair();
  }

  @Override
  public int pairs() {
    return arrangement.rows() * channels.size() + arrangement.chosen().size() * bitChannels.size();
  }

  @Override
  public ArrangedRequest from(int pair) {
    return new ArrangedRequest(
        new Header(
            header.table(),
            header.target(),
            header.files(),
            header.stripes(),
            header.slots(),
            header.fillerLimbs(),
            header.digits(),
            header.bits(),
            pair,
            UUID.randomUUID()),
        arrangement);
  }

  @Override
  public synchronized byte[] toBytes() {
    if (bytes == null) {
      bytes =
          Format.ARRANGED_REQUEST.encode(
              HEADER, header, arrangement.chosen().stream().map(ArrangedRequest::bytesOf).toList());
    }
    return bytes;
  }

  @Override
  public void requireServable(int slots) {
    if (!target().equals(target().under(0)) || slots != arrangement.slots()) {
      throw Request.invalid("it does not fit the key, or does not name the first prime");
    }
    if (files().stream().map(ShareLayout::file).distinct().count() != files().size()
        || files().size() > header.stripes().size()
        || Set.copyOf(digits()).size() != header.digits().size()) {
      throw Request.invalid("it names a file or a digit twice, or a file that it does not read");
    }
    if (header.stripes().stream().mapToLong(name -> files().get(name.file()).digits().size()).sum()
        > MAX_DESCRIBED_DIGITS) {
      throw Request.invalid("its stripes have too many digits");
    }
    Set<DigitId> stored =
        header.stripes().stream()
            .flatMap(name -> files().get(name.file()).digits().stream())
            .map(ShareLayout.Digit::id)
            .collect(Collectors.toSet());
    if (!stored.containsAll(digits())) {
      throw Request.invalid("it names a digit that none of its stripes has");
    }
    Map<DigitId, Integer> widths = new HashMap<>();
    header
        .bits()
        .forEach(
            wanted ->
                wanted
                    .bits()
                    .digits()
                    .forEach(id -> widths.merge(id, wanted.bits().width(), Math::min)));
    if (files().stream()
        .flatMap(file -> file.digits().stream())
        .anyMatch(digit -> digit.bits() > widths.getOrDefault(digit.id(), digit.bits()))) {
      throw Request.invalid("it wants fewer bits of a digit than a file has");
    }
    if (heldBytes() > MAX_HELD_BYTES) {
      throw Request.invalid("its shares take over 256 MB");
    }
    if (firstPair() < 0 || firstPair() >= pairs()) {
      throw Request.invalid("its first pair is not in the pass");
    }
  }

  @Override
  public InputStream sendTo(Keeper keeper) throws IOException {
    return keeper.arrangedPass(this);
  }

  private static int fillerLimbsOf(Target target, Arrangement arrangement, int digits) {
    long pairs = (long) (arrangement.rows() - arrangement.chosen().size()) * digits;
    return pairs * (target.limbs() - ExactPlanner.LEAST_LIMBS) >= WORTH_SHORT_FILLERS
        ? ExactPlanner.LEAST_LIMBS
        : target.limbs();
  }

  private static boolean hasDigitsOf(WantedBits wanted, Header header) {
    return wanted.primes() >= 1
        && wanted.bits().digits().stream()
            .allMatch(
                id ->
                    header.digits().stream()
                        .anyMatch(
                            read -> read.digit().equals(id) && read.primes() >= wanted.primes()));
  }

  private static StoredRows.Source sourceOf(StripeName name, List<ShareLayout> files) {
    if (name.file() < 0
        || name.file() >= files.size()
        || name.stripe() < 0
        || name.stripe() >= files.get(name.file()).stripeCount()) {
      throw Request.invalid("a stripe lies outside its file");
    }
    return new StoredRows.Source(name.file(), files.get(name.file()).stripe(name.stripe()));
  }

  private static byte[] bytesOf(int[] places) {
    ByteBuffer bytes = ByteBuffer.allocate(places.length * Integer.BYTES);
    bytes.asIntBuffer().put(places);
    return bytes.array();
  }

  private static int[] placesOf(byte[] row) {
    if (row.length % Integer.BYTES != 0) {
      throw Request.invalid("a row is cut short");
    }
    int[] places = new int[row.length / Integer.BYTES];
    ByteBuffer.wrap(row).asIntBuffer().get(places);
    return places;
  }
}
