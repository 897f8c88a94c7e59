package io.authcsher.lake.internal.table.file;

import static io.authcsher.lake.internal.common.codec.Codecs.ID;
import static io.authcsher.lake.internal.common.codec.Codecs.INT;
import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;
import static io.authcsher.lake.internal.common.codec.Codecs.list;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.authcsher.lake.internal.authority.Names;
import io.authcsher.lake.internal.authority.Tags;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.crypto.ChunkCipher;
import io.authcsher.lake.internal.common.crypto.Secret;
import io.authcsher.lake.internal.common.crypto.Sha256;
import io.authcsher.lake.internal.scheme.shares.Stripe;
import io.authcsher.lake.internal.table.encoding.Encoding;
import io.authcsher.lake.internal.table.schema.Geometry;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Holds all that is needed to find a row in a share file. The file's key derives from it, so a
 * keeper can take it from a caller: under any other layout no chunk decrypts.
 */
public record ShareLayout(
    UUID table,
    UUID file,
    String producer,
    int generation,
    int tagEpoch,
    int records,
    Geometry geometry,
    List<Digit> digits) {
  public static final int MAX_RECORDS = 1 << 22;

  public static final Codec<ShareLayout> CODEC =
      Codec.object(
          (layout, out) ->
              out.put("table", ID, layout.table)
                  .put("file", ID, layout.file)
                  .put("producer", TEXT, layout.producer)
                  .put("generation", INT, layout.generation)
                  .put("tagEpoch", INT, layout.tagEpoch)
                  .put("records", INT, layout.records)
                  .put("geometry", Geometry.CODEC, layout.geometry)
                  .put("digits", list(Digit.CODEC), layout.digits),
          in ->
              new ShareLayout(
                  in.get("table", ID),
                  in.get("file", ID),
                  in.get("producer", TEXT),
                  in.get("generation", INT),
                  in.get("tagEpoch", INT),
                  in.get("records", INT),
                  in.get("geometry", Geometry.CODEC),
                  in.get("digits", list(Digit.CODEC))));

  public record Digit(DigitId id, String columnName, int bits) {
    static final Codec<Digit> CODEC =
        Codec.object(
            (digit, out) ->
                out.put("id", DigitId.CODEC, digit.id)
                    .put("columnName", TEXT, digit.columnName)
                    .put("bits", INT, digit.bits),
            in ->
                new Digit(
                    in.get("id", DigitId.CODEC), in.get("columnName", TEXT), in.get("bits", INT)));

    public Digit {
      requireNonNull(id);
      requireNonNull(columnName);
      if (bits < 1 || bits > Encoding.DIGIT_BITS) {
        throw new IllegalArgumentException("a digit has 1 to 32 bits");
      }
    }
  }

  public ShareLayout {
    Stream.of(table, file, producer, geometry).forEach(Objects::requireNonNull);
    digits = List.copyOf(digits);
    Names.require(producer);
    if (records < 1 || records > MAX_RECORDS) {
      throw new IllegalArgumentException("a file has 1 to 2^22 records");
    }
  }

  public String name() {
    return DataFile.name(producer, new Tags(file, tagEpoch), ".shares");
  }

  public int stripeCount() {
    return geometry.stripeCount(records);
  }

  public Stripe stripe(int index) {
    return geometry.stripe(index, records);
  }

  /** Returns nothing if this file's encodings do not have that digit. */
  public Optional<Digit> digit(DigitId id) {
    return digits.stream().filter(digit -> digit.id().equals(id)).findFirst();
  }

  public long bytes() {
    int last = stripeCount() - 1;
    return offset(last, digits.size());
  }

  /** Returns where the rows of a digit start. Files are in order of stripe, digit and row. */
  long offset(int stripe, int digitPosition) {
    long fullStripes = stripe == 0 ? 0 : stripe * digitBytes(stripe(0), digits.size());
    return Format.PREFIX_BYTES + fullStripes + digitBytes(stripe(stripe), digitPosition);
  }

  ChunkCipher cipher(Secret storageKey) {
    StringBuilder text = new StringBuilder();
    for (Digit digit : digits) {
      text.append(digit.id().column())
          .append(',')
          .append(digit.id().digit())
          .append(',')
          .append(digit.bits())
          .append(',');
      text.append(HexFormat.of().formatHex(digit.columnName().getBytes(UTF_8))).append(';');
    }
    String digitsHash = Sha256.hex(text.toString().getBytes(UTF_8));
    return new ChunkCipher(
        storageKey.derive(
            "shares",
            table,
            file,
            tagEpoch,
            records,
            geometry.depth(),
            geometry.lanes(),
            digitsHash));
  }

  /** Returns the stored size of the rows from one up to another. */
  static int rowBytes(Stripe stripe, int digitBits, int from, int to) {
    int total = 0;
    for (int row = from; row < to; row++) {
      total +=
          BitPacking.bytes(stripe.width(row), stripe.bits(row, digitBits) + 1)
              + ChunkCipher.TAG_BYTES;
    }
    return total;
  }

  private long digitBytes(Stripe stripe, int count) {
    long[] byBits = new long[Encoding.DIGIT_BITS + 1];
    long total = 0;
    for (Digit digit : digits.subList(0, count)) {
      if (byBits[digit.bits()] == 0) {
        byBits[digit.bits()] = rowBytes(stripe, digit.bits(), 0, stripe.rows());
      }
      total += byBits[digit.bits()];
    }
    return total;
  }
}
