package io.authcsher.lake.internal.protocol.wire;

import io.authcsher.he.Context;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.protocol.wire.ArrangedHeader.StripeName;
import io.authcsher.lake.internal.protocol.wire.ArrangedHeader.Wanted;
import io.authcsher.lake.internal.protocol.wire.ArrangedHeader.WantedBits;
import io.authcsher.lake.internal.scheme.parameters.ExactPlanner;
import io.authcsher.lake.internal.scheme.shares.PackedRows;
import io.authcsher.lake.internal.table.file.DigitId;
import io.authcsher.lake.internal.table.file.ShareLayout;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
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

  // Short fillers need range sums of their own, which cost about as much as this many limbs of
  // pairs.
  private static final int WORTH_SHORT_FILLERS = 32;

  /** One digit under one of the plaintext primes, which are numbered from 0. */
  public record Channel(DigitId digit, int prime) {}

  /** One of the pairs that carry some bits under one prime. */
  public record BitChannel(DigitBits bits, int prime, int pair) {}

  private final ArrangedHeader header;
  private final Arrangement arrangement;
  private final List<Channel> channels;
  private final List<BitChannel> bitChannels = new ArrayList<>();
  private byte @Nullable [] bytes;

  private ArrangedRequest(ArrangedHeader header, Arrangement arrangement) {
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
        new ArrangedHeader(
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
    Format.Message<ArrangedHeader> message;
    try {
      message = Format.ARRANGED_REQUEST.decode(bytes, ArrangedHeader.CODEC);
    } catch (IntegrityException e) {
      throw Request.invalid("it is damaged, or from another release");
    }
    ArrangedHeader header = message.header();
    ArrangedChecks.requireWellFormed(header);
    ArrangedRequest request =
        new ArrangedRequest(
            header,
            new Arrangement(
                header.storedRows(),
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
    return new ArrangedRequest(header.from(pair), arrangement);
  }

  @Override
  public synchronized byte[] toBytes() {
    if (bytes == null) {
      bytes =
          Format.ARRANGED_REQUEST.encode(
              ArrangedHeader.CODEC,
              header,
              arrangement.chosen().stream().map(ArrangedRequest::bytesOf).toList());
    }
    return bytes;
  }

  @Override
  public void requireServable(int slots) {
    ArrangedChecks.requireServable(this, header, slots);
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
