package io.authcsher.fuzz;

import io.authcsher.he.IntegerScheme;
import io.authcsher.he.Primes;
import io.authcsher.lake.Origin;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.authority.Claim;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.authority.Tags;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.crypto.Sha256;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.protocol.piece.CountLock;
import io.authcsher.lake.internal.protocol.piece.GroupWriter;
import io.authcsher.lake.internal.protocol.piece.KeyBytes;
import io.authcsher.lake.internal.protocol.piece.Listing;
import io.authcsher.lake.internal.protocol.piece.Piece;
import io.authcsher.lake.internal.protocol.seal.Seal;
import io.authcsher.lake.internal.protocol.value.Total;
import io.authcsher.lake.internal.protocol.value.ValueCodec;
import io.authcsher.lake.internal.protocol.wire.ArrangedRequest;
import io.authcsher.lake.internal.protocol.wire.Arrangement;
import io.authcsher.lake.internal.protocol.wire.DigitBits;
import io.authcsher.lake.internal.protocol.wire.PassRequest;
import io.authcsher.lake.internal.protocol.wire.Run;
import io.authcsher.lake.internal.protocol.wire.StoredRows;
import io.authcsher.lake.internal.protocol.wire.Target;
import io.authcsher.lake.internal.scheme.shares.TagScheme;
import io.authcsher.lake.internal.table.encoding.Encoding;
import io.authcsher.lake.internal.table.encoding.ValueRange;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.file.DigitId;
import io.authcsher.lake.internal.table.file.ShareLayout;
import io.authcsher.lake.internal.table.log.Checkpoint;
import io.authcsher.lake.internal.table.log.Commit;
import io.authcsher.lake.internal.table.log.Epoch;
import io.authcsher.lake.internal.table.schema.Geometry;
import io.authcsher.lake.internal.table.schema.Schema;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Valid headers, each with all of its optional fields in use. */
final class Samples {
  static final Location TABLE = new Location("/lake/table");
  static final UUID TABLE_ID = new UUID(0, 2);
  static final Encoding ENCODING =
      new Encoding(2, BigInteger.valueOf(-5), BigInteger.TWO.pow(40), true);
  static final Schema SCHEMA =
      Schema.CODEC.fromText(
          """
          {"columns": [
             {"name": "amount", "type": {"kind": "DECIMAL", "precision": 18, "scale": 2},
              "role": "PROTECTED", "encoding": %s, "added": false},
             {"name": "id", "type": {"kind": "LONG", "precision": 0, "scale": 0},
              "role": "CLEAR", "added": false},
             {"name": "day", "type": {"kind": "DATE", "precision": 0, "scale": 0},
              "role": "PARTITION", "added": false}],
           "geometry": {"depth": 128, "lanes": 8192}, "index": 1, "oneSided": true}
          """
              .formatted(Encoding.CODEC.toText(ENCODING)));
  static final Target TARGET = new Target(Parties.NAME, Parties.KEY, 5, 0);
  static final Set<Tags> TAGS = Set.of(new Tags(new UUID(1, 0), 0));
  static final Seal SEAL =
      new Seal(new UUID(0, 3), TARGET, 10, TAGS, new Seal.BySlot(TagScheme.UNBATCHED, List.of(20)));

  private Samples() {}

  static DataFile file(int number, Geometry geometry) {
    return new DataFile(
        new UUID(1, number),
        Parties.NAME,
        0,
        3,
        1000,
        geometry,
        0,
        Map.of(0, ENCODING),
        Map.of(2, "2030-01-31"),
        new DataFile.ClearPart(
            100, Sha256.hex(new byte[0]), Map.of(1, new ValueRange("1", "9", false)), List.of()),
        new byte[48]);
  }

  static byte[] firstCommit() {
    return Format.COMMIT.encode(
        Commit.CODEC,
        new Commit(
            TABLE.text(),
            TABLE_ID,
            0,
            null,
            0,
            null,
            SCHEMA,
            List.of(file(0, Geometry.DEFAULT)),
            List.of(),
            new Epoch("stream", 1),
            null,
            null));
  }

  /** Returns the one file of the first commit, as a part of a checkpoint. */
  static byte[] listing() {
    return Format.CHECKPOINT.encode(Checkpoint.LISTING, List.of(file(0, Geometry.DEFAULT)));
  }

  static Checkpoint.Part partOf(byte[] listing) {
    return new Checkpoint.Part(
        new UUID(0, 4), listing.length, Sha256.hex(listing), new UUID(1, 0), 1, "");
  }

  static byte[] secondCommit(String parent, Checkpoint.Part part) {
    return Format.COMMIT.encode(
        Commit.CODEC,
        new Commit(
            TABLE.text(),
            TABLE_ID,
            1,
            parent,
            0,
            null,
            null,
            List.of(file(1, new Geometry(1, 64))),
            List.of(),
            null,
            new Checkpoint(0, SCHEMA, Map.of("stream", 1L), List.of(part)),
            new Commit.Vacuum(0, List.of("data/party/old.shares"))));
  }

  /** Returns a second commit that renames and widens a column, and adds two and drops one. */
  static byte[] schemaChange(String parent) {
    String text =
        """
        "type": {"kind": "STRING", "precision": 0, "scale": 0}, "role": "PROTECTED", "added": true,
        "encoding": %s, "policy": {"bounds": "declared", "rounds": false, "refusesNulls": true},
        "levels": {"buckets": false, "values": ["cold ", "flu  "], "compact": true},
        "traits": {"required": false, "width": 5, "padded": true, "default": "'flu'", "comment": "c"}
        """
            .formatted(
                Encoding.CODEC.toText(new Encoding(0, BigInteger.ZERO, BigInteger.ONE, true)));
    String added =
        ",{\"name\": \"old\", %1$s}, {\"name\": \"illness\", %1$s}],\"ids\":[4,0,1,2]"
            .formatted(text);
    Schema schema =
        Schema.CODEC.fromText(
            Schema.CODEC
                .toText(SCHEMA)
                .replace("\"name\":\"amount\"", "\"name\":\"price\"")
                .replace("\"precision\":18", "\"precision\":20")
                .replace("\"properties\":{}", "\"properties\":{\"comment\":\"c\"}")
                .replace("],\"ids\":[0,1,2]", added));
    return Format.COMMIT.encode(
        Commit.CODEC,
        new Commit(
            TABLE.text(),
            TABLE_ID,
            1,
            parent,
            0,
            "alter",
            schema,
            List.of(),
            List.of(),
            null,
            null,
            null));
  }

  static PassRequest pass(Geometry geometry, int files) {
    return new PassRequest(
        TABLE,
        TARGET,
        IntStream.range(0, files)
            .mapToObj(i -> file(i, geometry).layout(TABLE_ID, SCHEMA))
            .toList(),
        IntStream.range(0, files).mapToObj(i -> new Run(i, 0, 1, 10)).toList(),
        List.of(new DigitId(0, 0), new DigitId(0, Encoding.PRESENCE)),
        1,
        new UUID(0, 5));
  }

  static ArrangedRequest arrangedPass() {
    ShareLayout layout = file(0, Geometry.DEFAULT).layout(TABLE_ID, SCHEMA);
    StoredRows stored = new StoredRows(List.of(new StoredRows.Source(0, layout.stripe(0))));
    return ArrangedRequest.of(
        TABLE,
        TARGET.under(0),
        List.of(layout),
        new Arrangement(
            stored,
            1 << 14,
            List.of(new int[] {0, Arrangement.EMPTY, 0}, new int[] {StoredRows.place(1, 2)})),
        Map.of(new DigitId(0, 0), 2),
        Map.of(new DigitBits(new DigitId(0, 0), null, 32), 1));
  }

  /** Returns a signed result of one group with one sum. */
  static List<byte[]> pieces() {
    UUID batch = new UUID(0, 6);
    KeyBytes key = new KeyBytes();
    key.put("north", ValueType.STRING);
    key.put(BigDecimal.TEN, ValueType.decimal(30, 2));
    GroupWriter groups = new GroupWriter(0);
    groups.addGroup(key.view(), new long[] {5}, 0, 1);
    groups.addRun(batch, 0, 2);
    Listing listing =
        new Listing(
            List.of(ValueType.STRING, ValueType.decimal(30, 2)),
            List.of(new Listing.Sum(2, 1, 1, true, 0.5)),
            Parties.KEY,
            Primes.STANDARD,
            9,
            true,
            List.of(
                new Listing.Cohort(
                    List.of(0),
                    List.of(),
                    new Listing.Threshold(0, BigDecimal.ONE, BigDecimal.TEN))));
    return Stream.of(
            head(listing),
            new Piece.Sums(0, batch, 0, 2, 0, Set.of(), List.of(2L), List.of(Recipient.ZERO)),
            groups.toPiece(0))
        .map(Piece::toBytes)
        .toList();
  }

  /**
   * Returns a result of one group whose sum a rule has locked. It has no ciphertext, so it opens
   * fast.
   */
  static List<byte[]> lockedPieces() {
    KeyBytes key = new KeyBytes();
    key.put(LocalDate.EPOCH, ValueType.of(ValueType.Kind.DATE));
    long[] totals = new long[1 + CountLock.LABEL_WIDTH];
    GroupWriter groups = new GroupWriter(0);
    groups.addGroup(key.view(), totals, 0, totals.length);
    Listing listing =
        new Listing(
            List.of(ValueType.of(ValueType.Kind.DATE)),
            Collections.nCopies(totals.length, new Listing.Sum(0, 0, 1, false, 0)),
            null,
            Primes.STANDARD,
            9,
            true,
            List.of(new Listing.Cohort(List.of(0), List.of(1), null)));
    CountLock lock = new CountLock();
    byte[] secret = CountLock.noKey();
    byte[] stretch =
        ByteBuffer.allocate(4 * Integer.BYTES + 2 * CountLock.KEY_BYTES)
            .putInt(0)
            .putInt(1)
            .putInt(1)
            .putInt(1)
            .put(lock.checkOf(secret))
            .put(
                CountLock.flipped(
                    secret, lock.coverOf(CountLock.noKey(), new long[CountLock.LABEL_WIDTH])))
            .array();
    return Stream.of(head(listing), groups.toPiece(0), new Piece.Locks(0, 0, 0, stretch))
        .map(Piece::toBytes)
        .toList();
  }

  /** Returns a result of column functions. */
  static List<byte[]> rowPieces() {
    return Stream.of(head(), new Piece.Rows(1, result())).map(Piece::toBytes).toList();
  }

  private static Piece.Head head(Listing... inputs) {
    Origin.Source source = new Origin.Source("t", 0, Map.of(Parties.NAME, List.of("amount")));
    return new Piece.Head(
        Parties.NAME,
        new Origin(new UUID(0, 7), Parties.NAME, Instant.EPOCH, "SELECT 1", List.of(source)),
        1,
        List.of(inputs),
        new byte[1]);
  }

  /** Returns the pieces, of which the first is the head, and a tail that signs them as they are. */
  static List<byte[]> signed(List<byte[]> pieces) {
    List<String> hashes = pieces.stream().map(Sha256::hex).toList();
    byte[] tail =
        new Piece.Tail(0, hashes.get(0), hashes, 7).signedBy(Parties.signer(Role.CONSUMER));
    return Stream.concat(pieces.stream(), Stream.of(tail)).toList();
  }

  static Seal arrangedSeal() {
    List<IntegerScheme> primes = List.of(Primes.STANDARD.get(0));
    return new Seal(
        SEAL.id(), TARGET, 10, TAGS, new Seal.InnerProducts(primes, primes, 1), claim());
  }

  static byte[] claim() {
    return new Claim(Parties.NAME, Parties.KEY, TABLE_ID, Map.of(Parties.NAME, TAGS))
        .signedBy(Parties.signer(Role.CONSUMER));
  }

  /** Returns a result whose one part is its one encrypted cell. */
  static byte[] result() {
    String content =
        """
        {"columns": [{"name": "day", "type": {"kind": "DATE", "precision": 0, "scale": 0}, "list": false},
                     {"name": "ids", "type": {"kind": "LONG", "precision": 0, "scale": 0}, "list": true},
                     {"name": "sum", "list": false}],
         "rows": [[["2030-01-31"], ["1", null], []], [null, [], null]],
         "timeMillis": 1, "finishing": "{}"}
        """;
    return new Frames(Format.RESULT.prefix(), content, List.of(ValueCodec.write(Total.EMPTY)))
        .toBytes();
  }
}
